package corpus

import (
	"bufio"
	"errors"
	"fmt"
)

// MaxCaseBytes is the most that one case may take in its file.
const MaxCaseBytes = 16 << 20

var errCaseTooLarge = fmt.Errorf("the case is larger than the limit of %d MiB; "+
	"shorten it, or look for a quote or bracket that is never closed", MaxCaseBytes>>20)

// A feed hands a parser no more than a line at a time. The parser then never
// reads past the line that it is on, so the feed knows the line of each case
// and can stop one that grows past the limit.
type feed struct {
	source  *bufio.Reader
	pending []byte
	line    int  // that the last byte handed out is on
	midLine bool // the last chunk did not end its line
	taken   int  // bytes since startCase
}

// startCase resets the size limit.
func (f *feed) startCase() { f.taken = 0 }

func (f *feed) Read(p []byte) (int, error) {
	if f.taken > MaxCaseBytes {
		return 0, errCaseTooLarge
	}
	if len(f.pending) == 0 {
		chunk, err := f.source.ReadSlice('\n')
		if len(chunk) == 0 {
			return 0, err
		}
		if !f.midLine {
			f.line++
		}
		f.pending, f.midLine = chunk, errors.Is(err, bufio.ErrBufferFull)
	}
	n := copy(p, f.pending)
	f.pending, f.taken = f.pending[n:], f.taken+n
	return n, nil
}

// A lineError is a fault at a line of the file being read.
type lineError struct {
	line int
	err  error
}

func (e lineError) Error() string { return e.err.Error() }
func (e lineError) Unwrap() error { return e.err }

// atLine gives err a line, unless it is nil or has one.
func atLine(line int, err error) error {
	if _, placed := errors.AsType[lineError](err); placed || err == nil {
		return err
	}
	return lineError{line, err}
}
