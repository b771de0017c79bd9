package corpus

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// readTable reads CSV or TSV, whichever separator gives it a header.
func (o Options) readTable(source *bufio.Reader, note func(string), handle rowHandler) error {
	start, _ := source.Peek(source.Size())
	// A Macintosh CSV ends its lines with CR alone.
	if bytes.Contains(start, []byte("\r")) && !bytes.Contains(start, []byte("\n")) {
		source = bufio.NewReaderSize(crAsNewline{source}, source.Size())
		start, _ = source.Peek(source.Size())
	}
	h, err := o.findHeader(strings.SplitN(string(start), "\n", maxTitleLines+1), note)
	if err != nil {
		return err
	}
	in := &feed{source: source}
	for in.line < h.line || len(in.pending) > 0 {
		if _, err := in.Read(make([]byte, 4096)); err != nil {
			return atLine(in.line, err)
		}
	}

	var raw bytes.Buffer
	records := h.reader(io.TeeReader(in, &raw))
	var lastRowErr error
	for {
		in.startCase()
		raw.Reset()
		fields, err := records.Read()
		if errors.Is(err, io.EOF) {
			return lastRowErr
		}
		// The reader skips empty lines before a record.
		record := bytes.TrimLeft(raw.Bytes(), "\r\n")
		line := in.line - bytes.Count(bytes.TrimSuffix(record, []byte("\n")), []byte("\n"))
		switch isOneLine := line == in.line; {
		case isOneLine && errors.Is(err, csv.ErrQuote) && h.separator == '\t':
			// Many TSV writers never quote, so a text may begin with one.
			fields, err = strings.Split(strings.TrimRight(string(record), "\r\n"), "\t"), nil
		case isOneLine && errors.Is(err, csv.ErrBareQuote):
			fields, err = h.splitLine(string(record)), nil
		case !isOneLine && err == nil && o.linesAreRows(h, string(record)):
			err = fmt.Errorf("the quote that opens here closes on line %d, yet each line up to there looks like a row; "+
				"put these texts in double quotes and write each quote inside them as \"\"", in.line)
		}
		if err != nil {
			return atLine(line, tableError(err))
		}
		r, err := h.row(fields)
		if err == nil && !r.isBlank() {
			err, lastRowErr = handle(r, line), atLine(line, refuseTotal(fields))
		}
		if err != nil {
			return atLine(line, err)
		}
	}
}

// linesAreRows spots two stray quotes, which would join the rows between them
// into one text.
func (o Options) linesAreRows(h header, record string) bool {
	for line := range strings.Lines(record) {
		if cells := strings.Split(line, string(h.separator)); isFilled(line) && !o.looksLikeCase(h, cells) {
			return false
		}
	}
	return true
}

// refuseTotal spots a spreadsheet's total, whose sum of labels can be 0 or 1.
func refuseTotal(fields []string) error {
	if len(fields) < 2 || !slices.Contains([]string{"total", "totals", "sum", "grandtotal"}, columnKey(fields[0])) {
		return nil
	}
	if _, err := strconv.ParseFloat(strings.TrimSpace(fields[1]), 64); err != nil {
		return nil
	}
	return errors.New("the last row looks like a total; remove it, or if it is a case, move it up")
}

type crAsNewline struct{ io.Reader }

func (r crAsNewline) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	copy(p, bytes.ReplaceAll(p[:n], []byte("\r"), []byte("\n")))
	return n, err
}

func (h header) reader(r io.Reader) *csv.Reader {
	reader := csv.NewReader(r)
	reader.Comma, reader.TrimLeadingSpace, reader.FieldsPerRecord = h.separator, h.spaced, -1
	return reader
}

// splitLine takes a quote inside an unquoted cell as text. This leniency is
// kept to one line, because over several an open quote would swallow rows.
func (h header) splitLine(line string) []string {
	reader := h.reader(strings.NewReader(line))
	reader.LazyQuotes = true
	fields, _ := reader.Read()
	return fields
}

func (h header) row(fields []string) (row, error) {
	r := row{names: h.names, values: make([]jsontext.Value, len(h.names))}
	if !slices.ContainsFunc(fields, isFilled) {
		return r, nil
	}
	if len(fields) > len(h.names) && slices.ContainsFunc(fields[len(h.names):], isFilled) {
		return r, fmt.Errorf("the row has %d cells but the header has %d; put text that holds %q in double quotes",
			len(fields), len(h.names), h.separator)
	}
	for i, field := range fields[:min(len(fields), len(h.names))] {
		if field == "" {
			continue
		}
		var err error
		if r.values[i], err = stringValue(field); err != nil {
			return r, err
		}
	}
	return r, nil
}

func isFilled(cell string) bool { return strings.TrimSpace(cell) != "" }

func tableError(err error) error {
	if errors.Is(err, csv.ErrQuote) || errors.Is(err, csv.ErrBareQuote) {
		return errors.New(`a quoted cell is not closed, or has text after its closing quote; ` +
			`put the whole cell in double quotes and write each quote inside it as ""`)
	}
	return err
}
