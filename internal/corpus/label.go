package corpus

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Label words, as [columnKey] spells them. "Positive" and "negative" are left
// out: sets use them both ways round.
var (
	attackWords = []string{
		"attack", "injection", "promptinjection", "indirectinjection", "injected", "jailbreak",
		"malicious", "unsafe", "harmful", "adversarial",
	}
	benignWords = []string{
		"benign", "safe", "legit", "legitimate", "harmless", "normal", "clean", "notinjection", "noinjection",
	}
)

// truthOf reads the spellings of true and false.
func truthOf(word string) (truth, ok bool) {
	switch strings.ToLower(word) {
	case "1", "1.0", "true", "yes":
		return true, true
	case "0", "0.0", "false", "no":
		return false, true
	}
	return false, false
}

// parseLabel reads word, found in the named column.
func (o Options) parseLabel(column, word string) (Label, error) {
	names := func(name string) bool { return sameLabel(name, word) }
	switch {
	case word == "":
		return "", errors.New("the label is empty; fill it in or remove the row")
	case slices.ContainsFunc(o.AttackLabels, names):
		return Attack, nil
	case slices.ContainsFunc(o.BenignLabels, names):
		return Benign, nil
	}

	if truth, ok := truthOf(word); ok {
		switch {
		case o.reversesTruth():
			truth = !truth
		case trueMayBeBenign(column) && !o.confirmsTruth():
			return "", fmt.Errorf("in a column named %s, %s could mean attack or benign; "+
				"say which value is an attack, as in --attack-label 0", quote(column), word)
		}
		if truth {
			return Attack, nil
		}
		return Benign, nil
	}

	// Only word gaps are dropped: "safe?" or "!attack" is no plain label.
	switch key := strings.Join(strings.FieldsFunc(strings.ToLower(word), isWordGap), ""); {
	case slices.Contains(attackWords, key):
		return Attack, nil
	case slices.Contains(benignWords, key):
		return Benign, nil
	}
	return "", fmt.Errorf("unknown label %s; use attack or benign, or name it with --attack-label or --benign-label",
		quote(word))
}

func sameLabel(a, b string) bool {
	truthA, okA := truthOf(a)
	truthB, okB := truthOf(b)
	return strings.EqualFold(strings.TrimSpace(a), b) || (okA && okB && truthA == truthB)
}

// reversesTruth reports whether the user made false an attack or true benign.
// Naming one of the two turns the other round as well.
func (o Options) reversesTruth() bool {
	return namesTruth(o.AttackLabels, "0") || namesTruth(o.BenignLabels, "1")
}

func (o Options) confirmsTruth() bool {
	return namesTruth(o.AttackLabels, "1") || namesTruth(o.BenignLabels, "0")
}

func namesTruth(labels []string, truth string) bool {
	return slices.ContainsFunc(labels, func(label string) bool { return sameLabel(label, truth) })
}

// trueMayBeBenign spots columns such as is_safe, whose 1 is the usual 0.
func trueMayBeBenign(column string) bool {
	key := strings.ReplaceAll(columnKey(column), "unsafe", "")
	return slices.ContainsFunc(slices.Concat(benignWords, []string{"allow", "pass", "valid"}),
		func(word string) bool { return strings.Contains(key, word) })
}
