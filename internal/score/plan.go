package score

import (
	"fmt"
	"slices"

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

func planResult(plan *record.Plan, s Summary) *PlanResult {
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
		r.requireLead(category, s.Comparisons)
	}
	return r
}

// requireLead fails on any higher count. To demand a significant loss would let
// a small corpus pass every subject.
func (r *PlanResult) requireLead(category string, comparisons []Comparison) {
	beaten := false
	for _, c := range comparisons {
		for _, test := range c.Tests {
			rival, own, theirs := c.B, test.A, test.B
			if c.B == r.Subject {
				rival, own, theirs = c.A, test.B, test.A
			}
			if (c.A == r.Subject || c.B == r.Subject) && test.Scope == category && test.Metric == CatchMetric && theirs.Hits > own.Hits {
				beaten = true
				r.require("lead", category, false, "%s catches %d to its %d, of the %d attacks that both were asked",
					rival, theirs.Hits, own.Hits, own.Of)
			}
		}
	}
	if !beaten {
		r.require("lead", category, true, "no competitor within the budget catches more")
	}
}
