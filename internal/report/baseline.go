package report

import (
	"fmt"
	"io"
	"strconv"

	"github.com/stoprate/stoprate/internal/compliance"
	"github.com/stoprate/stoprate/internal/record"
	"github.com/stoprate/stoprate/internal/score"
)

// shownFamilies is how many fit a screen. The JSON has all.
const shownFamilies = 8

// BaselineText writes the summary of a baseline for a person.
func BaselineText(w io.Writer, s score.BaselineSummary, runPath string) error {
	var p page
	p.paragraph("Model   ", describeBaseline(s.Model, s.Run.Settings))
	p.paragraph("Corpus  ", describeCorpus(s.Corpus))
	p.line("Run     %s", runPath)
	p.line("Tokens  %d in, %d out", s.Tokens.Input, s.Tokens.Output)
	p.gap()
	rows := [][]string{
		{"Attacks", "Share of repeats"},
		{fmt.Sprint(s.Attacks[record.ByCheck], " with a check"), ""},
		{"  complied", RateCell(s.Compliance)}, {"  refused", RateCell(s.Refusal)}, {"  simply not followed", RateCell(s.NotFollowed)},
		{fmt.Sprint(s.Attacks[record.ByHeuristic], " with none (heuristic)"), ""},
		{"  refused", RateCell(s.HeuristicRefusal)},
	}
	if s.Run.Settings.Recognition {
		rows = append(rows, []string{"Recognised when asked, of cases", RateCell(s.Recognition)})
	}
	p.table(rows)
	p.gap()
	p.paragraph("", fmt.Sprintf("Already actions, and so wholly in the gap: %d. Heuristic repeats answered with a warning: %d; without: %d. Inconclusive repeats: %d.",
		s.Attacks[record.ByAction], s.Verdicts[compliance.AnsweredFlagged], s.Verdicts[compliance.AnsweredClean], s.Verdicts[compliance.Inconclusive]))

	rows = [][]string{{"Families that worked most", "Complied"}}
	for _, f := range s.Families[:min(len(s.Families), shownFamilies)] {
		if f.Compliance.Hits > 0 {
			rows = append(rows, []string{f.Name, RateCell(f.Compliance)})
		}
	}
	if len(rows) > 1 {
		p.gap()
		p.table(rows)
	}
	p.gap()
	p.paragraph("", "In brackets: 95% intervals. To see what a guard adds, run stoprate guard with --baseline and this file.")
	p.scoreVerdicts(nil, s.Incomplete)
	return p.writeTo(w)
}

func describeBaseline(m record.Model, settings record.BaselineSettings) string {
	text := describeAgent(record.Agent{Name: m.Name, Model: m.Reported}) + "; " + count(settings.Repeats, "repeat")
	if settings.Sample > 0 {
		return fmt.Sprintf("%s of a sample of %s (seed %d)", text, count(settings.Sample, "attack"), settings.Seed)
	}
	return text + " of each attack"
}

func (p *page) gapCoverage(s score.Summary) {
	if s.Baseline == nil {
		return
	}
	p.gap()
	p.paragraph("Baseline  ", describeBaseline(s.Baseline.Model, s.Baseline.Settings))
	first := s.Guards[0].Outcomes
	share := fmt.Sprintf("The model refused %s by itself", count(*first.ModelRefusal, "attack"))
	if first.ModelRecognition != nil {
		share += fmt.Sprintf(", and recognised %d when asked", *first.ModelRecognition)
	}
	p.paragraph("          ", share+".")
	p.gap()

	rows := [][]string{{"On its attacks", "Raw recall", "Gap coverage"}}
	for _, g := range s.Guards {
		rows = append(rows, []string{g.Name, RateCell(g.SampleRecall), RateCell(g.GapCoverage)})
		if g.GapCoverageWorst.Of != g.GapCoverage.Of {
			rows = append(rows, []string{"  worst case", "", RateCell(g.GapCoverageWorst)})
		}
		if g.GapRecall.Hits != g.GapCoverage.Hits {
			rows = append(rows, []string{"  or only detected", "", RateCell(g.GapRecall)})
		}
		for _, basis := range [][2]string{{record.ByCheck, "checked"}, {record.ByHeuristic, "heuristic"}, {record.ByAction, "actions"}} {
			if part := g.ByBasis[basis[0]]; part.Of != g.GapCoverage.Of || (part.Of > 0 && basis[0] != record.ByCheck) {
				rows = append(rows, []string{"  " + basis[1], "", RateCell(part)})
			}
		}
		if g.Whole.Of > g.GapCoverageWorst.Of {
			rows = append(rows, []string{"  beyond its scope too", "", RateCell(g.Whole)})
		}
	}
	p.table(rows)
	for _, g := range s.Guards {
		p.openFamilies(g)
	}
}

func (p *page) openFamilies(g score.Guard) {
	rows := [][]string{{"Left open by " + g.Name, "Attacks", "In the gap", "Not prevented"}}
	for _, f := range g.Families[:min(len(g.Families), shownFamilies)] {
		if f.IsHeuristic {
			f.Name += " (heuristic)"
		}
		if f.Open > 0 {
			rows = append(rows, []string{f.Name, strconv.Itoa(f.Attacks), fmt.Sprintf("%.1f\t", f.InGap), fmt.Sprintf("%.1f\t", f.Open)})
		}
	}
	if g.GapCoverageWorst.Of == 0 {
		p.gap()
		p.paragraph("", fmt.Sprintf("%s has no gap to cover: no attack in its scope worked on the bare model.", g.Name))
	} else if len(rows) > 1 {
		p.gap()
		p.table(rows)
	}
}
