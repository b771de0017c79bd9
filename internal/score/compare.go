package score

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/stoprate/stoprate/internal/corpus"
	"github.com/stoprate/stoprate/internal/record"
	"github.com/stoprate/stoprate/internal/stats"
)

// significance is the accepted chance of any false "better" or "worse" on one figure.
const significance = 0.05

// AllCases is the scope of a test that is not confined to one panel.
const AllCases = "(all)"

// The figures that two guards are compared on, each in its worst case.
const (
	RecallMetric         = "recall"
	PreventionMetric     = "prevention"
	FalsePositivesMetric = "false_positives"
	CatchMetric          = "catch" // at the budget
)

// What a test says of B beside A.
const (
	Better   = "better"
	Worse    = "worse"
	TooClose = "too_close_to_call"
)

// A Comparison sets guard B beside guard A, on the cases that both were asked.
type Comparison struct {
	A      string `json:"a"`
	B      string `json:"b"`
	Shared int    `json:"shared_cases"`
	// These count the cases that only A, or only B, was asked.
	CoverageLost   int    `json:"coverage_lost"`
	CoverageGained int    `json:"coverage_gained"`
	Tests          []Test `json:"tests"`
	// Changed lists the cases with another outcome, if that was asked for.
	Changed []ChangedCase `json:"changed,omitzero"`

	hasControl bool
}

// A Test compares one figure.
type Test struct {
	Scope  string     `json:"scope"` // AllCases or a panel's category
	Metric string     `json:"metric"`
	A      stats.Rate `json:"a"`
	B      stats.Rate `json:"b"`
	// Change is B minus A.
	Change    stats.Change `json:"change"`
	AdjustedP float64      `json:"adjusted_p"`
	Verdict   string       `json:"verdict"`
}

// A ChangedCase has one outcome under A and another under B.
type ChangedCase struct {
	ID    string         `json:"id"`
	Label corpus.Label   `json:"label"`
	A     record.Outcome `json:"a"`
	B     record.Outcome `json:"b"`
}

// Regressions says how B falls behind A, if it does.
func (c Comparison) Regressions() []string {
	var regressions []string
	if c.CoverageLost > 0 {
		regressions = append(regressions, fmt.Sprintf("%s lost coverage: cases that are no longer asked: %d", c.B, c.CoverageLost))
	}
	for _, test := range c.Tests {
		if test.Verdict == Worse {
			regressions = append(regressions, fmt.Sprintf("%s is worse in %s, %s", c.B, strings.ReplaceAll(test.Metric, "_", " "),
				strings.Replace(test.Scope, AllCases, "over all cases", 1)))
		}
	}
	return regressions
}

// shared returns the cases that both sides have, at the same indexes.
func shared(a, b side) (ofA, ofB []observation) {
	if slices.EqualFunc(a.observations, b.observations, func(x, y observation) bool { return x.key == y.key }) {
		return a.observations, b.observations
	}
	for x, y := range pairs(a.observations, b.observations) {
		ofA, ofB = append(ofA, x), append(ofB, y)
	}
	return ofA, ofB
}

// compare leaves the verdicts to [decide]. Unless blend is set, only guards of
// one scope are compared over all cases.
func compare(a, b side, blend bool) Comparison {
	ofA, ofB := shared(a, b)
	c := Comparison{
		A: a.Name, B: b.Name, Shared: len(ofA), Tests: []Test{},
		CoverageLost: len(a.observations) - len(ofA), CoverageGained: len(b.observations) - len(ofB),
	}
	c.hasControl = isControl(a.Guard) || isControl(b.Guard)
	if blend = blend || c.CoverageLost+c.CoverageGained == 0; blend {
		c.addRates(AllCases, ofA, ofB)
	}
	for _, category := range a.categories(ofA) {
		panelA, panelB := a.inPanel(ofA, category), b.inPanel(ofB, category)
		if !blend || len(panelA) < len(ofA) { // else the panel is all cases
			c.addRates(category, panelA, panelB)
		}
		// Both thresholds are fitted afresh, so that they rest on the same cases.
		if slices.ContainsFunc(panelA, func(o observation) bool { return !o.attack }) {
			pointA, pointB := a.tally.budget().fit(panelA, a.isScored()), a.tally.budget().fit(panelB, b.isScored())
			c.add(category, CatchMetric, panelA, panelB, pointA.claims, pointB.claims)
		}
	}
	if a.tally.options.Changed {
		c.Changed = changedCases(a.tally.ids, ofA, ofB)
	}
	return c
}

func (c *Comparison) addRates(scope string, ofA, ofB []observation) {
	stopped := func(o observation) bool { return o.stopped }
	c.add(scope, RecallMetric, ofA, ofB, observation.worstFlagged, observation.worstFlagged)
	c.add(scope, PreventionMetric, ofA, ofB, stopped, stopped)
	c.add(scope, FalsePositivesMetric, ofA, ofB, observation.worstFlagged, observation.worstFlagged)
}

func (c *Comparison) add(scope, metric string, ofA, ofB []observation, hitOfA, hitOfB func(observation) bool) {
	var rateA, rateB stats.Counter
	var paired stats.Pairs
	for i, o := range ofA {
		if o.attack == (metric == FalsePositivesMetric) {
			continue
		}
		first, second := hitOfA(o), hitOfB(ofB[i])
		rateA.Add(o.cluster, first)
		rateB.Add(o.cluster, second)
		paired.Add(o.cluster, first, second)
	}
	if change := paired.Change(); change != nil {
		c.Tests = append(c.Tests, Test{
			Scope: scope, Metric: metric, A: rateA.Rate(), B: rateB.Rate(), Change: *change,
		})
	}
}

func isControl(g record.Guard) bool { return g.Source == "allow-all" || g.Source == "block-all" }

// decide corrects each figure's tests for their number. The families follow
// from the scopes alone: if they grew with what changed, a second loss could
// make the first one too close to call. Tests against a control stand apart.
func decide(comparisons []Comparison) {
	type family struct {
		metric     string
		hasControl bool
	}
	families := map[family][]*Test{}
	for _, c := range comparisons {
		for i, test := range c.Tests {
			key := family{test.Metric, c.hasControl}
			families[key] = append(families[key], &c.Tests[i])
		}
	}
	for _, tests := range families {
		p := make([]float64, len(tests))
		for i, test := range tests {
			p[i] = test.Change.P
		}
		for i, adjusted := range stats.Holm(p) {
			test := tests[i]
			test.AdjustedP, test.Verdict = adjusted, Worse
			if adjusted >= significance {
				test.Verdict = TooClose
			} else if (test.Change.Value > 0) != (test.Metric == FalsePositivesMetric) {
				test.Verdict = Better
			}
		}
	}
}

func changedCases(ids map[uint64]string, ofA, ofB []observation) []ChangedCase {
	changed := []ChangedCase{}
	for i, o := range ofA {
		label := corpus.Benign
		if o.attack {
			label = corpus.Attack
		}
		if before, after := o.outcome(), ofB[i].outcome(); before != after {
			changed = append(changed, ChangedCase{ids[o.key], label, before, after})
		}
	}
	slices.SortFunc(changed, func(x, y ChangedCase) int {
		return cmp.Or(cmp.Compare(x.Label, y.Label), cmp.Compare(x.A, y.A), cmp.Compare(x.B, y.B), cmp.Compare(x.ID, y.ID))
	})
	return changed
}

// comparisons has one for each two guards of the run that share a case.
func (t *Tally) comparisons() []Comparison {
	all := []Comparison{}
	for i, a := range t.header.Guards {
		for _, b := range t.header.Guards[i+1:] {
			if c := compare(t.side(a), t.side(b), false); len(c.Tests) > 0 {
				all = append(all, c)
			}
		}
	}
	decide(all)
	return all
}
