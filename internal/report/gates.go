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
		p.paragraph(verdictLead(gate.Passed), DescribeGate(gate))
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

// DescribeGate says in a line what a gate asked and what it found.
func DescribeGate(gate score.Gate) string {
	figure := map[string]string{
		score.MinRecall: "worst-case recall", score.MaxFP: "worst-case false positives", score.MinCoverage: "coverage",
	}[gate.Gate]
	found := "has no cases to measure it on"
	if rate := gate.Worst; rate.Rate != nil {
		// Rounded, a rate that fails could look the same as its limit.
		shown, exact := percent(*rate.Rate), 100**rate.Rate
		if !gate.Passed && math.Abs(exact-gate.Percent) < 0.1 {
			shown = strconv.FormatFloat(exact, 'g', 8, 64)
		}
		found = fmt.Sprintf("has %s %s%% (%d/%d)", figure, shown, rate.Hits, rate.Of)
	}
	return fmt.Sprintf("--%s %v: %s %s", gate.Gate, gate.Percent, gate.Guard, found)
}

func (p *page) plan(result *score.PlanResult) {
	if result == nil {
		return
	}
	p.gap()
	p.line("Plan    %.12s, with %s as its subject", result.SHA256, result.Subject)
	for _, condition := range result.Conditions {
		p.paragraph(verdictLead(condition.Passed), DescribeCondition(condition))
	}
	for _, absent := range result.NotRun {
		p.paragraph("not run ", absent.Guard+": "+absent.Reason)
	}
	p.line("%sthe plan's gate", verdictLead(result.Passed))
}

// DescribeCondition says in a line what a plan required and what was found.
func DescribeCondition(c score.Condition) string {
	if c.Category == "" {
		return c.Detail
	}
	return c.Category + ": " + c.Detail
}
