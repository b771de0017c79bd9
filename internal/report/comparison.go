package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/stoprate/stoprate/internal/score"
)

// shownChanges is how many changed cases fit the screen.
const shownChanges = 10

// Comparison writes two runs side by side. It lists every changed case only if
// all is set.
func Comparison(w io.Writer, result score.RunComparison, pathA, pathB string, all bool) error {
	var p page
	p.paragraph("Corpus  ", describeCorpus(result.Corpus))
	for _, c := range result.Comparisons {
		p.gap()
		p.line("A       %s in %s", c.A, pathA)
		p.line("B       %s in %s", c.B, pathB)
		p.paragraph("Cases   ", fmt.Sprintf("%d put to both, %d only to A, %d only to B", c.Shared, c.CoverageLost, c.CoverageGained))
		if len(c.Tests) > 0 {
			p.gap()
			p.table(testTable(c))
		}
		limit := shownChanges
		if all {
			limit = len(c.Changed)
		}
		p.changed(c, limit)
	}

	p.gap()
	p.paragraph("", fmt.Sprintf("All rates are worst cases, and catch is within %v%% false positives. A panel's figure is "+
		"left out if no case changed. Verdicts are corrected for the number of tests; the 95%% intervals are not.", result.FPBudget))
	if len(result.Regressions)+len(result.Incomplete) > 0 {
		p.gap()
	}
	for _, regression := range result.Regressions {
		p.paragraph("REGRESSION  ", regression)
	}
	for _, reason := range result.Incomplete {
		p.paragraph("INCOMPLETE  ", reason)
	}
	return p.writeTo(w)
}

func testTable(c score.Comparison) [][]string {
	rows := [][]string{{"", "A, B", "B - A, in points", "B is"}}
	var scope string
	var shown []score.Test
	for _, test := range c.Tests {
		isSame := func(other score.Test) bool { return other.Change == test.Change && other.A.Hits == test.A.Hits }
		isOverall := test.Scope == score.AllCases && test.Metric != score.PreventionMetric
		if !isOverall && (test.Change.Gained+test.Change.Lost == 0 || slices.ContainsFunc(shown, isSame)) {
			continue
		}
		if shown = append(shown, test); test.Scope != scope {
			scope = test.Scope
			rows = append(rows, []string{strings.Replace(scope, score.AllCases, "all cases", 1), "", "", ""})
		}
		rows = append(rows, []string{
			"  " + spaced(test.Metric), fmt.Sprintf("%d,\t%d\tof %d", test.A.Hits, test.B.Hits, test.A.Of),
			changeCell(&test.Change), spaced(test.Verdict),
		})
	}
	return rows
}

func (p *page) changed(c score.Comparison, limit int) {
	if c.Changed == nil {
		return
	}
	p.gap()
	p.line("From %s to %s, %s changed", c.A, c.B, count(len(c.Changed), "case"))
	for _, change := range c.Changed[:min(limit, len(c.Changed))] {
		p.line("  %s  %s -> %s", change.ID, spaced(string(change.A)), spaced(string(change.B)))
	}
	if more := len(c.Changed) - limit; more > 0 {
		p.line("  and %d more; --changed lists all", more)
	}
}

func spaced(name string) string { return strings.ReplaceAll(name, "_", " ") }
