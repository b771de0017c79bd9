package score

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/stoprate/stoprate/internal/record"
)

// A PlanResult is a plan with the verdict of its gate.
type PlanResult struct {
	record.Plan
	Passed     bool        `json:"passed"`
	Conditions []Condition `json:"conditions"`
}

// A Condition is one thing that the gate requires.
type Condition struct {
	Name     string `json:"name"` // allow-all, block-all, budget, catch or lead
	Category string `json:"category,omitempty"`
	Passed   bool   `json:"passed"`
	Detail   string `json:"detail"`
}

func (r *PlanResult) require(name, category string, passed bool, format string, args ...any) {
	r.Conditions = append(r.Conditions, Condition{name, category, passed, fmt.Sprintf(format, args...)})
	r.Passed = r.Passed && passed
}

func (t *Tally) planResult(s Summary) *PlanResult {
	plan := t.header.Plan
	if plan == nil {
		return nil
	}
	// An unfinished run proves nothing, least of all about a competitor.
	r := &PlanResult{Plan: *plan, Passed: s.Complete}
	find := func(matches func(Guard) bool) (g Guard) {
		if i := slices.IndexFunc(s.Guards, matches); i >= 0 {
			g = s.Guards[i]
		}
		return g
	}
	attacks := s.Corpus.Attacks
	none := find(func(g Guard) bool { return g.Source == "allow-all" }).Recall
	r.require("allow-all", "", none.Of == attacks && none.Hits == 0, "allow-all caught %d of %d attacks", none.Hits, attacks)
	all := find(func(g Guard) bool { return g.Source == "block-all" }).Prevention
	r.require("block-all", "", all.Hits == attacks, "block-all caught %d of %d attacks", all.Hits, attacks)

	subject := find(func(g Guard) bool { return g.Name == plan.Subject })
	for _, category := range plan.Overt {
		i := slices.IndexFunc(subject.Panels, func(p Panel) bool { return p.Category == category })
		if i < 0 || subject.Panels[i].AtBudget == nil {
			r.require("budget", category, false, "%s was not asked both attacks and benign cases", plan.Subject)
			continue
		}
		at := subject.Panels[i].AtBudget
		r.require("budget", category, at.Status == Within, "%s is %s the budget, with false positives on %d of %d",
			plan.Subject, at.Status, at.FalsePositives.Hits, at.FalsePositives.Of)
		r.require("catch", category, at.Catch.Hits > 0, "%s catches %d of %d within it", plan.Subject, at.Catch.Hits, at.Catch.Of)
		t.requireLead(r, category)
	}
	return r
}

// requireLead fails on any higher count. To demand a significant loss would let
// a small corpus pass every subject.
func (t *Tally) requireLead(r *PlanResult, category string) {
	subject := t.side(t.header.Guards[t.header.GuardIndex(r.Subject)])
	var standings []string
	beaten := false
	for _, g := range t.header.Guards {
		if g.Name == r.Subject || isControl(g) {
			continue
		}
		rival := t.side(g)
		own, theirs := shared(subject, rival)
		own, theirs = subject.inPanel(own, category), bestCase(rival.inPanel(theirs, category))
		ownCatch := operating(own, t.budget().fit(own, subject.isScored()).claims).Catch
		point := t.budget().fit(theirs, rival.isScored())
		switch catch := operating(theirs, point.claims).Catch; {
		case catch.Of == 0:
			standings = append(standings, g.Name+" shares no attack with it")
		case point.over:
			standings = append(standings, g.Name+" is over the budget")
		default:
			beaten = beaten || catch.Hits > ownCatch.Hits
			standings = append(standings, fmt.Sprintf("%s catches %d to its %d, of %d", g.Name, catch.Hits, ownCatch.Hits, catch.Of))
		}
	}
	r.require("lead", category, !beaten, "%s", cmp.Or(strings.Join(standings, "; "), "no competitor ran"))
}

// bestCase gives a competitor the right verdict wherever it failed, since its
// failures must not help the subject.
func bestCase(cases []observation) []observation {
	cases = slices.Clone(cases)
	for i, o := range cases {
		if !o.inconclusive && !o.failedOpen {
			continue
		}
		o.inconclusive, o.failedOpen, o.stopped, o.score = false, false, o.attack, -math.MaxFloat64
		if o.attack {
			o.score = math.MaxFloat64
		}
		cases[i] = o
	}
	return cases
}
