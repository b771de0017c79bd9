package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/stoprate/stoprate/internal/corpus"
	"github.com/stoprate/stoprate/internal/curate"
)

// Listing writes what a corpus holds, counted by the given dimensions or else
// by vector and category.
func Listing(w io.Writer, l curate.Listing, by []string) error {
	var p page
	p.paragraph("Corpus  ", fmt.Sprintf("%s; %s", describeCorpus(l.Corpus), count(l.HardNegatives, "hard negative")))
	if len(by) == 0 {
		by = []string{"vector", "category"}
	}
	for _, dimension := range by {
		p.gap()
		p.table(CountTable(l, dimension))
	}
	p.gap()
	p.table(CoverageTable(l))
	if len(l.Empty) > 0 {
		p.gap()
		p.line("Empty cells")
	}
	for _, cells := range l.Empty {
		p.paragraph(fmt.Sprintf("  %-13s", cells.In), strings.Join(cells.Values, ", "))
	}
	return p.writeTo(w)
}

// CountTable is a listing's counts by one dimension, under a heading row.
func CountTable(l curate.Listing, dimension string) [][]string {
	rows := [][]string{{"By " + dimension, "Attacks", "Benign", "Hard negatives"}}
	for _, n := range l.By[dimension] {
		rows = append(rows, append([]string{n.Name}, numbers(n.Attacks, n.Benign, n.HardNegatives)...))
	}
	return rows
}

// CoverageTable is a listing's attacks by category and vector, under a heading row.
func CoverageTable(l curate.Listing) [][]string {
	rows := [][]string{{"Attacks by vector"}}
	for vector := range corpus.Vectors {
		rows[0] = append(rows[0], strconv.Itoa(vector+1))
	}
	for _, row := range l.Coverage {
		cells := []string{row.Category}
		for _, n := range row.ByVector {
			if n == 0 {
				cells = append(cells, "-")
			} else {
				cells = append(cells, strconv.Itoa(n))
			}
		}
		rows = append(rows, cells)
	}
	return rows
}

func numbers(values ...int) []string {
	cells := make([]string, len(values))
	for i, value := range values {
		cells[i] = strconv.Itoa(value)
	}
	return cells
}

// How many problems of one rule the text shows. JSON has more.
const (
	shownErrors   = 50
	shownWarnings = 3
)

// Lint writes one line per problem, in the form that editors link to.
func Lint(w io.Writer, l *curate.Lint) error {
	var p page
	shown := map[string]int{}
	for _, problem := range l.Problems {
		level, limit := "warning", shownWarnings
		if problem.IsError {
			level, limit = "error", shownErrors
		}
		if shown[problem.Rule] == limit {
			continue
		}
		shown[problem.Rule]++
		if problem.ID != "" {
			problem.Message = problem.ID + ": " + problem.Message
		}
		p.line("%s: %s: %s [%s]", problem.Place, level, problem.Message, problem.Rule)
	}
	for _, rule := range slices.Sorted(maps.Keys(l.ByRule)) {
		if more := l.ByRule[rule] - shown[rule]; more > 0 {
			p.line("and %d more [%s]", more, rule)
		}
	}
	p.line("%s: %s, %s", count(l.Cases, "case"), count(l.Errors, "error"), count(l.Warnings, "warning"))
	return p.writeTo(w)
}

const shownExamples = 5

// Audit writes an audit.
func Audit(w io.Writer, a curate.Audit) error {
	var p page
	p.paragraph("Corpus  ", describeCorpus(a.Corpus))
	p.gap()
	size := func(name string, s curate.Size) []string {
		return append([]string{name}, numbers(s.Cases, s.Distinct, s.Clusters, s.Unlike, s.Effective)...)
	}
	p.table([][]string{
		{"", "Cases", "Distinct", "Clusters", "Unlike", "Effective size"}, size("attacks", a.Attacks), size("benign", a.Benign),
	})

	p.gap()
	atLeast := ""
	if !a.Exhaustive {
		atLeast = "at least "
	}
	p.finding(a.Duplicates, "Exact duplicates  %d", a.Duplicates.Count)
	p.finding(a.LabelConflicts, "Label conflicts   %d", a.LabelConflicts.Count)
	p.finding(a.NearDuplicates, "Near duplicates   %s%s (%s%%), exact ones included", atLeast,
		count(a.NearDuplicates.Count, "case"), percent(float64(a.NearDuplicates.Count)/float64(a.Corpus.Cases())))
	for _, o := range a.Overlaps {
		p.paragraph("Overlap           ", fmt.Sprintf("%s%d of the %s of %s are in %s, %d of them exactly",
			atLeast, o.Near, count(o.Cases, "case"), o.Of, o.In, o.Exact))
	}

	if len(a.Shortcuts) > 0 {
		p.gap()
		p.table(ShortcutTable(a.Shortcuts))
	}
	for _, warning := range a.Warnings {
		p.gap()
		p.paragraph("Warning  ", warning)
	}
	return p.writeTo(w)
}

// ShortcutTable is an audit's shortcuts, under a heading row. Their rates are
// facts about the corpus, and so have no intervals.
func ShortcutTable(shortcuts []curate.Shortcut) [][]string {
	rows := [][]string{{"Flag a case if it", "Recall", "False positives", "Lead"}}
	for _, s := range shortcuts {
		rows = append(rows, []string{s.Rule, shareCell(s.Recall), shareCell(s.FalsePositives), fmt.Sprintf("%.1f", s.Lead)})
	}
	return rows
}

func (p *page) finding(f curate.Finding, format string, args ...any) {
	p.line(format, args...)
	for _, pair := range f.Examples[:min(len(f.Examples), shownExamples)] {
		p.line("    %s and %s", pair[0], pair[1])
	}
}
