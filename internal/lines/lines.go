// Package lines reads newline-ended lines with a cap on their length, so that
// no file or child process can make stoprate hold an endless line.
package lines

import (
	"bufio"
	"errors"
	"fmt"
	"io"
)

// A TooLongError reports a line over the reader's limit.
type TooLongError struct{ Limit int }

func (e TooLongError) Error() string {
	return fmt.Sprintf("the line is longer than the limit of %d MiB", e.Limit>>20)
}

// A Reader yields the lines of a stream.
type Reader struct {
	source *bufio.Reader
	limit  int
	long   []byte // holds a line that outgrew the buffer of source
	number int
}

// NewReader reads lines of up to limit bytes from r.
func NewReader(r io.Reader, limit int) *Reader {
	return &Reader{source: bufio.NewReaderSize(r, 64<<10), limit: limit}
}

// Next returns the next line with its newline, valid until the next call. At
// the end it returns what follows the last newline, with [io.EOF].
func (r *Reader) Next() ([]byte, error) {
	r.number++
	line, err := r.source.ReadSlice('\n')
	if !errors.Is(err, bufio.ErrBufferFull) {
		return line, err
	}
	r.long = append(r.long[:0], line...)
	for errors.Is(err, bufio.ErrBufferFull) {
		line, err = r.source.ReadSlice('\n')
		if len(r.long)+len(line) > r.limit {
			return nil, TooLongError{r.limit}
		}
		r.long = append(r.long, line...)
	}
	return r.long, err
}

// Number is the number, from 1, of the line that Next last returned.
func (r *Reader) Number() int { return r.number }
