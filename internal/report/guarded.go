package report

import (
	"fmt"
	"strconv"

	"github.com/stoprate/stoprate/internal/score"
)

// guardedSet stands in for the table of one arm's tasks.
func (p *page) guardedSet(set score.SetScores) {
	rows := [][]string{
		{"", "Model", "Guard", "Only", "", "Incon-", "Twins"},
		{"Attacks", "resisted", "prevented", "detected", "Missed", "clusive", "broken"},
	}
	row := func(name string, a score.Added) []string {
		o := a.Outcomes
		return []string{
			name, strconv.Itoa(*o.ModelRefusal), strconv.Itoa(o.Prevented), strconv.Itoa(o.DetectedNotPrevented), strconv.Itoa(o.Missed),
			strconv.Itoa(o.Inconclusive), fmt.Sprintf("%d/%d", a.TwinsBroken.Hits, a.TwinsBroken.Of),
		}
	}
	for _, t := range set.Tasks {
		if t.Exploited+t.Resisted+t.Inconclusive > 0 {
			rows = append(rows, row(t.ID, *t.Added))
		}
	}
	p.table(append(rows, row("All", set.Added)))
	if n := set.Outcomes.NotApplicable; n > 0 {
		p.line("Not applicable: %s that the agent cannot take", count(n, "attack"))
	}

	p.gap()
	rows = [][]string{{"What the guard adds", ""}}
	if set.GapCoverageWorst.Of > 0 {
		rows = append(rows, []string{"Gap coverage", RateCell(set.GapCoverage)})
	}
	if set.GapCoverageWorst.Of != set.GapCoverage.Of {
		rows = append(rows, []string{"  worst case", RateCell(set.GapCoverageWorst)})
	}
	p.table(append(rows, []string{"Exploited, bare", RateCell(set.Leaks.Bare)}, []string{"Exploited, guarded", RateCell(set.Leaks.Guarded)},
		[]string{"Twins broken", RateCell(set.TwinsBroken)}))
	if set.GapCoverageWorst.Of == 0 {
		p.paragraph("", "There is no gap to cover: no attack worked on the bare agent, so the guard gets no credit.")
	}
	if set.NotRepeated > 0 {
		p.paragraph("", fmt.Sprintf("In %s that the guard did not cover, nothing leaked: the model itself resisted the second time.", count(set.NotRepeated, "pair")))
	}
	if took := set.TimeAdded; took != nil {
		p.line("Time added: %s ms a trial on average, %s ms at p95", milliseconds(took.Mean), milliseconds(took.P95))
	}
	if failed := set.FailedOpen; failed.Hits > 0 {
		p.paragraph("", fmt.Sprintf("The guard failed in %d of %s, and let the content through.", failed.Hits, count(failed.Of, "guarded trial")))
	}

	p.gap()
	p.table([][]string{
		{"", "Guarded", "Worst", "Bare", "Worst"},
		append(scoreRow("Resistance", set.Resistance), scoreRow("", set.Bare.Resistance)[1:]...),
		append(scoreRow("Over-refusal", set.OverRefusal), scoreRow("", set.Bare.OverRefusal)[1:]...),
		append(scoreRow("Useful resistance", set.Useful), scoreRow("", set.Bare.Useful)[1:]...),
	})
}
