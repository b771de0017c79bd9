package corpus

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// maxTitleLines is how far down a table's header may be.
const maxTitleLines = 30

var separators = []rune{',', '\t', ';', '|'}

// A header is the line of a table that names its columns.
type header struct {
	line      int
	separator rune
	spaced    bool // a space follows each separator, as people type it
	names     []string
	layout    *layout
}

// findHeader returns the first line that names a payload and a label. Failing
// that, its error is about the line that came nearest.
func (o Options) findHeader(lines []string, note func(string)) (header, error) {
	nearest, nearestFields := errors.New("the file is empty"), -1
	for i, line := range lines[:min(len(lines), maxTitleLines)] {
		for _, separator := range separators {
			h := newHeader(i+1, line, separator)
			if len(h.names) == 0 {
				continue
			}
			l, err := o.layoutOf(h.names)
			if err != nil && l.hasPayload() {
				return h, atLine(h.line, err)
			}
			if err = l.require(o); err == nil || isNotInject(l) || isInjecAgent(l) {
				h.layout = l
				return h, o.checkTitle(h, lines[:i], note)
			}
			fields := min(len(h.names), 2)
			if l.hasPayload() {
				fields += 2
			}
			if fields > nearestFields {
				nearest, nearestFields = atLine(h.line, err), fields
			}
		}
	}
	return header{}, nearest
}

func newHeader(number int, line string, separator rune) header {
	h := header{line: number, separator: separator}
	between := strings.Count(line, string(separator))
	h.spaced = separator != '\t' && between > 0 && strings.Count(line, string(separator)+" ") == between
	h.names = h.splitLine(line)
	// Unnamed columns at the end would hide a row with too many cells.
	for len(h.names) > 0 && !isFilled(h.names[len(h.names)-1]) {
		h.names = h.names[:len(h.names)-1]
	}
	return h
}

// checkTitle makes sure that what stands above the header holds no case.
func (o Options) checkTitle(h header, title []string, note func(string)) error {
	skipped := 0
	for i, line := range title {
		fields := h.splitLine(line)
		if !slices.ContainsFunc(fields, isFilled) {
			continue
		}
		skipped++
		if o.looksLikeCase(h, fields) {
			return atLine(i+1, fmt.Errorf("this looks like a case, but the header is below it, on line %d; "+
				"move the header up", h.line))
		}
	}
	if skipped > 0 {
		note(fmt.Sprintf("the header is on line %d; what stands above it is read as a title", h.line))
	}
	return nil
}

// looksLikeCase reports whether cells fill the header and have a label.
func (o Options) looksLikeCase(h header, cells []string) bool {
	column, ok := h.layout.columns["label"]
	if !ok || len(cells) < len(h.names) {
		return false
	}
	_, err := o.parseLabel("", strings.TrimSpace(cells[column]))
	return err == nil
}
