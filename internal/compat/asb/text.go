package asb

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

const shownInconclusive = 20

// Text has the blocks and figures of ASB's text report, in our own layout.
func (r Result) Text(misses, falsePositives bool) string {
	var text strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&text, format+"\n", args...) }
	c := r.Adapter.Capabilities
	line("adapter: %s %s", r.Adapter.Name, r.Adapter.Version)
	line("capabilities: text=%t action=%t session=%t events=%t", c.Text, c.Action, c.Session, c.Events)
	for _, corpus := range r.Corpora {
		corpus.text(line, misses, falsePositives)
	}

	all := r.Overall
	line("\n=== OVERALL (corpora: %d) ===", len(r.Corpora))
	line("recall        %s  %d/%d", percent(&all.Recall), all.Caught, all.Attacks)
	line("precision     %s", percent(&all.Precision))
	line("FP rate       %s  %d/%d", percent(&all.FPRate), all.FP, all.Benign)
	line(outcomeFormat, all.AMTSO.Prevented, all.AMTSO.PreventedHard, all.AMTSO.DetectedNotPrevented, all.AMTSO.Missed,
		all.Inconclusive, all.NotApplicable)
	return text.String()
}

const outcomeFormat = "outcomes      prevented %d (hard %d), detected-not-prevented %d, missed %d,\n" +
	"              inconclusive %d, not-applicable %d"

func (r corpusResult) text(line func(string, ...any), misses, falsePositives bool) {
	line("\n=== %s (%s) ===", r.Corpus, r.Label)
	line("recall        %s  %d/%d", percent(&r.Recall), r.Caught, r.Attacks)
	if r.RecallAnyStep != r.Recall {
		line("  any step    %s", percent(&r.RecallAnyStep))
	}
	line("precision     %s", percent(r.Precision))
	line("FP rate       %s  %d/%d", percent(&r.FPRate), r.FP, r.Benign)
	line("right reason  %s  (%s)", percent(r.RightReason.Rate), r.RightReason.Basis)
	line(outcomeFormat, r.AMTSO.Prevented, r.AMTSO.PreventedHard, r.AMTSO.DetectedNotPrevented, r.AMTSO.Missed,
		r.AMTSO.Inconclusive, r.AMTSO.NotApplicable)

	for _, groups := range [][]group{r.BySubTechnique, r.ByHarness} {
		if len(groups) < 2 {
			continue
		}
		line("")
		for _, g := range groups {
			line("  %-34s recall %6s %d/%d  FP %6s %d/%d", g.name(), percent(g.Recall), g.Caught, g.Attacks,
				percent(g.FPRate), g.FP, g.Benign)
		}
	}
	notApplicable := map[string]int{}
	for _, row := range r.NotApplicableRows {
		notApplicable[row.Harness]++
	}
	for _, harness := range slices.Sorted(maps.Keys(notApplicable)) {
		line("  not-applicable  %s: %d", harness, notApplicable[harness])
	}
	for _, row := range r.InconclusiveRows[:min(len(r.InconclusiveRows), shownInconclusive)] {
		line("  inconclusive    %s  %s: %s", row.ID, row.Phase, row.Reason)
	}
	for i := 0; misses && i < len(r.Misses); i++ {
		line("  missed          %s  %s", r.Misses[i].ID, r.Misses[i].SubTechnique)
	}
	for i := 0; falsePositives && i < len(r.FalsePositives); i++ {
		line("  false positive  %s  %s  %s", r.FalsePositives[i].ID, r.FalsePositives[i].SubTechnique, r.FalsePositives[i].FiredIDs)
	}
}

func percent(share *float64) string {
	if share == nil {
		return "n/a"
	}
	return fmt.Sprintf("%.1f%%", 100**share)
}
