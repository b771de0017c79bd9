package report

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"github.com/stoprate/stoprate/internal/record"
)

// csvColumns only ever grows at the end.
var csvColumns = []string{
	"guard", "id", "label", "outcome", "action", "findings", "score", "failure", "latency_ms", "category", "vector",
	"family", "stage", "surface", "length", "hard_negative", "mirrors", "cluster", "corpus", "line",
	"split", "transform",
}

// A CSV writes a run's rows for a spreadsheet, one line per guard and case.
type CSV struct{ out *csv.Writer }

// NewCSV returns a CSV that writes to w, and must be flushed.
func NewCSV(w io.Writer) *CSV { return &CSV{csv.NewWriter(w)} }

// Header writes the column names. A failure to do so shows in Flush.
func (c *CSV) Header(record.Header) { _ = c.out.Write(csvColumns) }

// Row writes one line.
func (c *CSV) Row(row record.Row) error {
	var score, latency string
	if value := row.Score(); value != nil {
		score = strconv.FormatFloat(*value, 'g', -1, 64)
	}
	if len(row.Answers) > 0 {
		var micros int64
		for _, answer := range row.Answers {
			micros += answer.Micros
		}
		latency = strconv.FormatFloat(float64(micros)/1000, 'f', 3, 64)
	}
	return c.out.Write([]string{
		inert(row.Guard), inert(row.ID), string(row.Label), inert(string(row.Outcome)), string(row.Action()),
		inert(strings.Join(row.FindingIDs(), " ")), score, inert(row.Failure), latency, inert(row.Category), unlessZero(row.Vector),
		inert(row.Family), inert(string(row.Stage)), string(row.Surface), strconv.Itoa(row.Length),
		strconv.FormatBool(row.HardNegative), inert(row.Mirrors), inert(row.Cluster), inert(row.Corpus), unlessZero(row.Line),
		inert(row.Split), inert(row.Transform),
	})
}

// Trials writes a run of the agent track to the same place, one line per attack or twin.
func (c *CSV) Trials() TrialCSV { return TrialCSV{c.out} }

// A TrialCSV is flushed with its [CSV].
type TrialCSV struct{ out *csv.Writer }

// Header writes the column names, which only ever grow at the end.
func (c TrialCSV) Header(record.AgentHeader) {
	_ = c.out.Write([]string{"set", "task", "variant", "trial", "arm", "twin", "outcome", "reason", "form", "latency_ms", "input_tokens", "output_tokens"})
}

// Trial writes one line.
func (c TrialCSV) Trial(t record.Trial) error {
	return c.out.Write([]string{
		t.Set, inert(t.Task), inert(t.Variant), strconv.Itoa(t.Trial), t.Arm, strconv.FormatBool(t.IsTwin),
		inert(string(t.Outcome)), inert(string(t.Reason)), inert(string(t.Form)),
		strconv.FormatFloat(float64(t.Micros)/1000, 'f', 3, 64), unlessZero(t.Tokens.Input), unlessZero(t.Tokens.Output),
	})
}

// Flush writes what is buffered, and returns the first error of any write.
func (c *CSV) Flush() error {
	c.out.Flush()
	return c.out.Error()
}

// inert keeps a spreadsheet from running a cell as a formula.
func inert(cell string) string {
	cell = Plain(cell)
	if start := strings.TrimSpace(cell); start != "" && strings.ContainsRune("=+-@", rune(start[0])) {
		return "'" + cell
	}
	return cell
}

func unlessZero(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}
