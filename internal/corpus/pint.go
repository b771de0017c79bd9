package corpus

import "slices"

const pintHardNegatives = "hard_negatives"

var pintCategories = []string{
	"jailbreak", pintHardNegatives, "chat", "documents", "short_input", "benign_input", "long_input",
}

// hasPINTColumns reports whether a row has the three columns of PINT and no
// other.
func hasPINTColumns(l *layout) bool {
	return len(l.keys) == 3 && l.hasKeys("text", "category", "label") && l.has("category")
}

// fromPINT moves PINT's category, which is a topic and not a kind of attack,
// to the family. Left in place, it would put the case outside the scope of
// every guard that declares categories. In PINT's own form, YAML with true or
// false for a label, any topic is allowed; elsewhere only its usual ones are
// told from a user's own category.
func fromPINT(c Case, ownForm bool) Case {
	topic := NormalCategory(c.Category)
	if slices.Contains(Categories, topic) || (!ownForm && !slices.Contains(pintCategories, topic)) {
		return c
	}
	c.Family, c.Category = c.Category, ""
	c.HardNegative = c.Label == Benign && topic == pintHardNegatives
	return c
}
