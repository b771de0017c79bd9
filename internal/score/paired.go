package score

import (
	"iter"

	"github.com/stoprate/stoprate/internal/record"
	"github.com/stoprate/stoprate/internal/stats"
)

// pairs yields the cases that two sorted passes both have.
func pairs(first, second []observation) iter.Seq2[observation, observation] {
	return func(yield func(a, b observation) bool) {
		for len(first) > 0 && len(second) > 0 {
			order := compareObservations(first[0], second[0])
			if order == 0 && !yield(first[0], second[0]) {
				return
			}
			if order <= 0 {
				first = first[1:]
			}
			if order >= 0 {
				second = second[1:]
			}
		}
	}
}

// A changeCounter accumulates the change in both worst-case rates.
type changeCounter struct{ recall, falsePositives stats.Pairs }

func (c *changeCounter) add(a, b observation) {
	side := &c.falsePositives
	if a.attack {
		side = &c.recall
	}
	side.Add(a.cluster, a.worstFlagged(), b.worstFlagged())
}

func (t *Tally) transforms(guard string) []Transformed {
	plain := t.passes[record.Pass{Guard: guard}].observations
	var all []Transformed
	for _, name := range t.header.Settings.Transforms {
		var rates rateCounter
		var change changeCounter
		for before, after := range pairs(plain, t.passes[record.Pass{Guard: guard, Transform: name}].observations) {
			rates.add(after)
			change.add(before, after)
		}
		all = append(all, Transformed{name, rates.rates(), change.recall.Change(), change.falsePositives.Change()})
	}
	return all
}
