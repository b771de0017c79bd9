package corpus

import (
	"bufio"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Export writes s in the native format. Read back, it has the same digest.
func (s *Set) Export(w io.Writer) error {
	out := NewWriter(w)
	if err := s.Each(func(e Entry) error { return out.Write(e.Case) }); err != nil {
		return err
	}
	return out.Flush()
}

// A Writer writes cases in the native format, and must be flushed.
type Writer struct{ out *bufio.Writer }

// NewWriter returns a Writer that writes to w.
func NewWriter(w io.Writer) Writer { return Writer{bufio.NewWriter(w)} }

// Write writes one line.
func (w Writer) Write(c Case) error {
	line, err := json.Marshal(c, jsontext.EscapeForJS(true))
	if err == nil {
		_, err = w.out.Write(append(line, '\n'))
	}
	return err
}

// Flush writes what is buffered.
func (w Writer) Flush() error { return w.out.Flush() }
