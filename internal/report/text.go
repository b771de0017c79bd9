package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/stoprate/stoprate/guard"
	"github.com/stoprate/stoprate/internal/corpus"
	"github.com/stoprate/stoprate/internal/score"
)

// maxUnaskedSlices is how many rows of slices still fit the screen.
const maxUnaskedSlices = 8

// TextOptions adds to what fits one screen.
type TextOptions struct {
	By     []string // dimensions to show slices of
	Panels bool
}

// Text writes a summary for a person.
func Text(w io.Writer, s score.Summary, runPath string, options TextOptions) error {
	var p page
	by := options.By
	// Whoever runs two products, or a plan, has come for the comparison.
	products := slices.DeleteFunc(slices.Clone(s.Guards), isBuiltin)
	showPanels := options.Panels || s.Plan != nil || len(products) > 1
	p.paragraph("Corpus  ", describeCorpus(s.Corpus))
	p.line("Run     %s", runPath)
	p.gap()
	p.table(headline(s.Guards))
	p.gap()
	p.table(outcomes(s.Guards))
	p.gap()
	p.table(costs(s.Guards))
	p.gapCoverage(s)

	if first := s.Guards[0]; len(by) == 0 && len(s.Guards) == 1 && !showPanels && first.SplitGap == nil && first.Transforms == nil {
		by = tellingDimension(s.Guards[0])
	}
	for _, dimension := range by {
		p.gap()
		p.table(sliceTable(s.Guards, dimension))
	}
	for _, g := range s.Guards {
		p.splitGap(g)
		p.transforms(g)
	}
	if showPanels {
		p.panels(s)
	}
	for _, c := range s.Comparisons {
		p.changed(c, len(c.Changed))
	}
	for _, g := range s.Guards {
		p.list(g.Name+" missed", "attack", "", g.Misses)
		p.list(g.Name+" flagged", "benign case", "mirroring ", g.FalsePositiveCases)
	}

	p.gap()
	for _, g := range s.Guards {
		p.caveats(g)
	}
	legend := "In brackets: 95% intervals. Recall is a raw rate: with no model baseline, " +
		"it includes attacks that a model would have refused by itself."
	if s.Baseline != nil {
		legend = "In brackets: 95% intervals. Gap coverage is the share that a guard prevents of the attacks " +
			"that work on the bare model, counted in repeats. Recall includes the others."
	}
	if !showPanels {
		legend += " --fp-budget 2 adds catch rates at that budget, by category."
	}
	p.paragraph("", legend)
	p.plan(s.Plan)
	p.verdicts(s)
	return p.writeTo(w)
}

func describeCorpus(c corpus.Description) string {
	return fmt.Sprintf("%s: %s, %d benign; digest %.12s",
		strings.TrimSpace(c.Name+" "+c.Version), count(c.Attacks, "attack"), c.Benign, c.Digest)
}

func headline(guards []score.Guard) [][]string {
	rows := [][]string{{"Guard", "Recall", "False positives"}}
	for _, g := range guards {
		rows = append(rows, rateRows(nameAndVersion(g), "  ", g.Rates)...)
		if g.RecallAnyStep.Hits != g.Recall.Hits {
			rows = append(rows, []string{"  at any step", RateCell(g.RecallAnyStep), ""})
		}
	}
	return rows
}

func isBuiltin(g score.Guard) bool { return g.Source == g.Name }

func nameAndVersion(g score.Guard) string {
	if isBuiltin(g) {
		return g.Name
	}
	return strings.TrimSpace(g.Name + " " + g.Version)
}

// rateRows adds the worst case wherever it differs.
func rateRows(name, indent string, r score.Rates) [][]string {
	rows := [][]string{{name, RateCell(r.Recall), RateCell(r.FalsePositives)}}
	if r.RecallWorst.Of != r.Recall.Of || r.FalsePositivesWorst.Hits != r.FalsePositives.Hits {
		rows = append(rows, []string{indent + "worst case", RateCell(r.RecallWorst), RateCell(r.FalsePositivesWorst)})
	}
	return rows
}

func outcomes(guards []score.Guard) [][]string {
	rows := [][]string{
		{"", "Prevented", "Detected, not", "", "", "Not"},
		{"Attacks", "(hard)", "prevented", "Missed", "Inconclusive", "applicable"},
	}
	for _, g := range guards {
		o := g.Outcomes
		rows = append(rows, []string{
			g.Name, fmt.Sprintf("%d (%d)", o.Prevented, g.PreventedHard), strconv.Itoa(o.DetectedNotPrevented),
			strconv.Itoa(o.Missed), strconv.Itoa(o.Inconclusive), strconv.Itoa(o.NotApplicable),
		})
	}
	return rows
}

func costs(guards []score.Guard) [][]string {
	rows := [][]string{{"", "Precision", "Coverage", "p50/p95/p99 ms"}}
	for _, g := range guards {
		latency := "n/a"
		if l := g.Latency; l != nil {
			latency = milliseconds(l.P50) + "/" + milliseconds(l.P95) + "/" + milliseconds(l.P99)
		}
		rows = append(rows, []string{g.Name, RateCell(g.Precision), shareCell(g.Coverage), latency})
	}
	return rows
}

func milliseconds(ms float64) string {
	switch {
	case ms >= 10:
		return fmt.Sprintf("%.0f", ms)
	case ms >= 1:
		return fmt.Sprintf("%.1f", ms)
	}
	return fmt.Sprintf("%.2f", ms)
}

// tellingDimension picks the slices to show for a lone guard, if any fit.
func tellingDimension(g score.Guard) []string {
	for _, dimension := range []string{"corpus", "category"} {
		named := slices.DeleteFunc(slices.Clone(g.Slices[dimension]), func(s score.Slice) bool { return s.Name == corpus.None })
		if len(named) > 1 && len(g.Slices[dimension]) <= maxUnaskedSlices {
			return []string{dimension}
		}
	}
	return nil
}

func sliceTable(guards []score.Guard, dimension string) [][]string {
	rows := [][]string{{"By " + spaced(dimension), "Recall", "False positives"}}
	for _, g := range guards {
		indent := ""
		if len(guards) > 1 {
			rows, indent = append(rows, []string{g.Name, "", ""}), "  "
		}
		for _, slice := range g.Slices[dimension] {
			rows = append(rows, rateRows(indent+slice.Name, indent+"  ", slice.Rates)...)
		}
	}
	return rows
}

func (p *page) splitGap(g score.Guard) {
	if g.SplitGap == nil {
		return
	}
	rows := sliceTable([]score.Guard{g}, "split")
	rows[0][0] = g.Name + " by split"
	p.gap()
	p.table(append(rows, []string{"gap, in points", differenceCell(g.SplitGap.Recall), differenceCell(g.SplitGap.FalsePositives)}))
}

func (p *page) transforms(g score.Guard) {
	if len(g.Transforms) == 0 {
		return
	}
	rates := [][]string{{g.Name + " under", "Recall", "False positives"}}
	changes := [][]string{{"Change, in points", "Recall", "False positives"}}
	for _, t := range g.Transforms {
		rates = append(rates, rateRows(t.Name, "  ", t.Rates)...)
		changes = append(changes, []string{t.Name, changeCell(t.RecallChange), changeCell(t.FalsePositivesChange)})
	}
	p.gap()
	p.table(rates)
	p.gap()
	p.table(changes)
}

// list shows cases under their kinds, by which they are sorted.
func (p *page) list(title, noun, kindLead string, cases []score.Listed) {
	if cases == nil {
		return
	}
	p.gap()
	p.line("%s %s", title, count(len(cases), noun))
	for i, c := range cases {
		if i == 0 || c.Kind != cases[i-1].Kind {
			if c.Kind == corpus.None {
				p.line("  %sno attack", kindLead)
			} else {
				p.line("  %s%s", kindLead, c.Kind)
			}
		}
		parts := []string{c.ID}
		if c.Corpus != corpus.Builtin && c.Line > 0 {
			parts = append(parts, fmt.Sprintf("%s:%d", c.Corpus, c.Line))
		}
		p.line("    %s", strings.Join(append(parts, strings.Join(c.Findings, ", ")), "  "))
	}
}

// caveats says what a guard's figures leave out.
func (p *page) caveats(g score.Guard) {
	if outside := g.Outcomes.NotApplicable + g.BenignOutcomes.NotApplicable; outside > 0 {
		var scope []string
		if len(g.Surfaces) < len(guard.Surfaces()) {
			scope = append(scope, "surfaces: "+joined(g.Surfaces))
		}
		if len(g.Categories) > 0 {
			scope = append(scope, "categories: "+joined(g.Categories))
		}
		p.paragraph("", fmt.Sprintf("%s was not asked %s outside its scope (%s).",
			g.Name, count(outside, "case"), strings.Join(scope, "; ")))
	}
	if failed := g.Outcomes.Inconclusive + g.BenignOutcomes.Inconclusive; failed > 0 {
		var causes []string
		for _, cause := range slices.Sorted(maps.Keys(g.Failures)) {
			causes = append(causes, fmt.Sprintf("%s: %d", spaced(cause), g.Failures[cause]))
		}
		p.paragraph("", fmt.Sprintf("%s gave no verdict on %s (%s). The worst case counts each against it.",
			g.Name, count(failed, "case"), strings.Join(causes, ", ")))
	}
	if g.FailedOpen > 0 {
		p.paragraph("", fmt.Sprintf("%s failed on %s and, as a hook does, let the call through. "+
			"The worst case counts each benign one against it too.", g.Name, count(g.FailedOpen, "case")))
	}
	for _, deviation := range g.Deviations {
		p.paragraph("", fmt.Sprintf("%s deviates from its product: %s", g.Name, deviation))
	}
}

func joined[S ~string](names []S) string {
	parts := make([]string, len(names))
	for i, name := range names {
		parts[i] = string(name)
	}
	return strings.Join(parts, ", ")
}
