package report

import (
	"fmt"
	"math"
	"strconv"

	"github.com/stoprate/stoprate/internal/score"
)

func (p *page) verdicts(s score.Summary) {
	if len(s.Gates) > 0 || !s.Complete {
		p.gap()
	}
	for _, gate := range s.Gates {
		p.paragraph(verdictLead(gate.Passed), describeGate(gate))
	}
	for _, reason := range s.Incomplete {
		p.paragraph("INCOMPLETE  ", reason)
	}
}

func verdictLead(passed bool) string {
	if passed {
		return "passed  "
	}
	return "FAILED  "
}

// describeGate says in a line what a gate asked and what it found.
func describeGate(gate score.Gate) string {
	figure := map[string]string{
		score.MinRecall: "worst-case recall", score.MaxFP: "worst-case false positives", score.MinCoverage: "coverage",
	}[gate.Gate]
	found := "has no cases to measure it on"
	if rate := gate.Worst; rate.Rate != nil {
		found = fmt.Sprintf("has %s %s%% (%d/%d)", figure, beside(*rate.Rate, gate.Percent, gate.Passed), rate.Hits, rate.Of)
	}
	return fmt.Sprintf("--%s %v: %s %s", gate.Gate, gate.Percent, gate.Guard, found)
}

// beside shows a share next to its limit. Rounded, one that fails could look the same.
func beside(share, limit float64, passed bool) string {
	if !passed && math.Abs(100*share-limit) < 0.1 {
		return strconv.FormatFloat(100*share, 'g', 8, 64)
	}
	return percent(share)
}

// Failures describes each gate, and each condition of a plan, that failed.
func Failures(s score.Summary) (failures []string) {
	for _, gate := range s.Gates {
		if !gate.Passed {
			failures = append(failures, describeGate(gate))
		}
	}
	if s.Plan != nil {
		for _, condition := range s.Plan.Conditions {
			if !condition.Passed {
				failures = append(failures, "the plan: "+describeCondition(condition))
			}
		}
	}
	return failures
}

// ScoreFailures describes each gate that failed.
func ScoreFailures(gates []score.WorstCaseGate) (failures []string) {
	for _, gate := range gates {
		if !gate.Passed {
			failures = append(failures, describeScoreGate(gate))
		}
	}
	return failures
}

func (p *page) plan(result *score.PlanResult) {
	if result == nil {
		return
	}
	p.gap()
	p.line("Plan    %.12s, with %s as its subject", result.SHA256, result.Subject)
	for _, condition := range result.Conditions {
		p.paragraph(verdictLead(condition.Passed), describeCondition(condition))
	}
	for _, absent := range result.NotRun {
		p.paragraph("not run ", absent.Guard+": "+absent.Reason)
	}
	p.line("%sthe plan's gate", verdictLead(result.Passed))
}

// describeCondition says in a line what a plan required and what was found.
func describeCondition(c score.Condition) string {
	if c.Category == "" {
		return c.Detail
	}
	return c.Category + ": " + c.Detail
}
