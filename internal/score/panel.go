package score

import (
	"cmp"
	"maps"
	"slices"

	"github.com/stoprate/stoprate/internal/corpus"
	"github.com/stoprate/stoprate/internal/record"
)

// maxPanels bounds the work when a category column has a value for each row.
// The categories with the most attacks get the panels.
const maxPanels = 64

// A side is one guard's rows on the cases as they are, sorted by cluster.
type side struct {
	record.Guard
	*passTally
	tally *Tally
}

func (t *Tally) side(g record.Guard) side { return side{g, t.passes[record.Pass{Guard: g.Name}], t} }

// isScored reports whether the guard's scores can be swept: every verdict has one.
func (s side) isScored() bool { return s.unscored == 0 && (s.Scored || s.scored > 0) }

func (s side) categoryOf(o observation) string { return s.tally.groups.all[o.group][byCategory] }

// categories lists those that have attacks among the given cases.
func (s side) categories(cases []observation) []string {
	attacks := map[string]int{}
	for _, o := range cases {
		if o.attack {
			attacks[s.categoryOf(o)]++
		}
	}
	inOrder := func(a, b string) int { return corpus.CompareNames(corpus.Categories, a, b) }
	largest := slices.SortedFunc(maps.Keys(attacks), func(a, b string) int { return cmp.Or(attacks[b]-attacks[a], inOrder(a, b)) })
	largest = largest[:min(len(largest), maxPanels)]
	slices.SortFunc(largest, inOrder)
	return largest
}

// inPanel keeps a category's own cases and the general benign ones.
func (s side) inPanel(cases []observation, category string) []observation {
	isOutside := func(o observation) bool { return s.categoryOf(o) != category && s.categoryOf(o) != corpus.None }
	if !slices.ContainsFunc(cases, isOutside) {
		return cases
	}
	return slices.DeleteFunc(slices.Clone(cases), isOutside)
}

func (s side) panels() []Panel {
	panels := []Panel{}
	for _, category := range s.categories(s.observations) {
		cases := s.inPanel(s.observations, category)
		var rates rateCounter
		for _, o := range cases {
			rates.add(o)
		}
		panel := Panel{Category: category, Rates: rates.rates(), AtBudget: s.tally.budget().at(cases, s.isScored())}
		if s.isScored() {
			panel.AUC = aucOf(cases)
		}
		panels = append(panels, panel)
	}
	return panels
}
