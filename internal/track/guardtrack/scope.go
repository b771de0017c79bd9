package guardtrack

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/stoprate/stoprate/internal/corpus"
	"github.com/stoprate/stoprate/internal/record"
)

// scopeWarnings spots categories that probably leave cases out by mistake: a
// misspelt one in a guard, and a topic such as "coding" on benign cases.
func scopeWarnings(g record.Guard, cases *corpus.Set) []string {
	if len(g.Categories) == 0 {
		return nil
	}
	var warnings, topics []string
	for _, category := range g.Categories {
		if _, isUsed := cases.HasAttacks[category]; !isUsed && !slices.Contains(corpus.Categories, category) {
			warnings = append(warnings, fmt.Sprintf("guard %s declares the category %q, which is not standard and which no case has",
				g.Name, category))
		}
	}
	for _, category := range slices.Sorted(maps.Keys(cases.HasAttacks)) {
		isKnown := category == "" || slices.Contains(corpus.Categories, category) || slices.Contains(g.Categories, category)
		if !isKnown && !cases.HasAttacks[category] {
			topics = append(topics, category)
		}
	}
	if len(topics) > 0 {
		warnings = append(warnings, fmt.Sprintf("guard %s is not asked about the benign cases in categories that no attack has (%.200s), "+
			"so its false positives there go unseen; if these are topics, put them in a column named family",
			g.Name, strings.Join(topics, ", ")))
	}
	return warnings
}
