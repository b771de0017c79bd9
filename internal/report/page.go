package report

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/clipperhouse/displaywidth"

	"github.com/stoprate/stoprate/internal/stats"
)

// pageWidth is fixed, so that a terminal, a pipe and a log get the same text.
const pageWidth = 80

// A page collects a text report. Its methods make their arguments [Plain].
type page struct{ text strings.Builder }

func (p *page) writeTo(w io.Writer) error {
	_, err := io.WriteString(w, p.text.String())
	return err
}

// line is never wrapped: it holds what a user may want to copy.
func (p *page) line(format string, args ...any) {
	p.text.WriteString(strings.TrimRight(Plain(fmt.Sprintf(format, args...)), " ") + "\n")
}

func (p *page) gap() { p.text.WriteString("\n") }

// paragraph wraps text at spaces, under the end of its lead.
func (p *page) paragraph(lead, text string) {
	current, empty := lead, true
	for word := range strings.FieldsSeq(Plain(text)) {
		if !empty && displaywidth.String(current)+1+displaywidth.String(word) > pageWidth {
			p.text.WriteString(current + "\n")
			current, empty = strings.Repeat(" ", len(lead)), true
		}
		if !empty {
			current += " "
		}
		current, empty = current+word, false
	}
	p.text.WriteString(current + "\n")
}

// table aligns rows, of which the first is the heading. A name too long for
// the first column gets a line of its own, so that no figure is cut.
func (p *page) table(rows [][]string) {
	const between = 2
	widths := make([]int, len(rows[0]))
	for column := 1; column < len(widths); column++ {
		alignParts(rows[1:], column)
	}
	for _, row := range rows {
		for i, cell := range row {
			row[i] = Plain(cell)
			widths[i] = max(widths[i], displaywidth.String(row[i]))
		}
	}
	room := pageWidth
	for _, width := range widths[1:] {
		room -= width + between
	}
	widths[0] = min(widths[0], max(room, 0))

	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			if i == 0 && displaywidth.String(cell) > widths[0] {
				p.text.WriteString(displaywidth.TruncateString(cell, pageWidth, "...") + "\n")
				cell = ""
			}
			line.WriteString(cell + strings.Repeat(" ", widths[i]-displaywidth.String(cell)+between))
		}
		if text := strings.TrimRight(line.String(), " "); text != "" {
			p.text.WriteString(text + "\n")
		}
	}
}

// alignParts lines up the tab-separated parts of a column's cells: the first to
// the right, as it is a number, and the others to the left.
func alignParts(rows [][]string, column int) {
	var widths [3]int
	for _, row := range rows {
		for i, part := range strings.SplitN(row[column], "\t", len(widths)) {
			widths[i] = max(widths[i], len(part))
		}
	}
	for _, row := range rows {
		if first, rest, hasParts := strings.Cut(row[column], "\t"); hasParts {
			second, third, _ := strings.Cut(rest, "\t")
			row[column] = strings.TrimRight(fmt.Sprintf("%*s %-*s %s", widths[0], first, widths[1], second, third), " ")
		}
	}
}

const noRate = "n/a\t"

// RateCell shows a rate with its interval and counts.
func RateCell(r stats.Rate) string {
	if r.Rate == nil {
		return noRate
	}
	return fmt.Sprintf("%s%%\t(%s-%s)\t%d/%d", percent(*r.Rate), percent(r.Low), percent(r.High), r.Hits, r.Of)
}

// shareCell shows a share of the corpus, which is exact and has no interval.
func shareCell(r stats.Rate) string {
	if r.Rate == nil {
		return noRate
	}
	return fmt.Sprintf("%s%%\t%d/%d", percent(*r.Rate), r.Hits, r.Of)
}

// differenceCell shows percentage points with their interval.
func differenceCell(d *stats.Difference) string {
	if d == nil {
		return noRate
	}
	return fmt.Sprintf("%s\t(%s to %s)", points(d.Value), points(d.Low), points(d.High))
}

func changeCell(c *stats.Change) string {
	if c == nil {
		return noRate
	}
	return differenceCell(&c.Difference)
}

func points(share float64) string {
	if share == 0 {
		return "0.0"
	}
	return fmt.Sprintf("%+.1f", 100*share)
}

// percent has one decimal, and keeps 0 and 100 for none and all.
func percent(share float64) string {
	tenths := math.Round(share * 1000)
	switch {
	case share == 1:
		return "100"
	case tenths == 0 && share > 0:
		return "<0.1"
	case tenths == 1000:
		return ">99.9"
	}
	return strconv.FormatFloat(tenths/10, 'f', 1, 64)
}

// count puts a noun after its number.
func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
