package record

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"
)

// ErrExists is the error for a path that is taken. A run never overwrites.
var ErrExists = errors.New("the file exists, and a run never overwrites one; pass --resume to continue it, or another --out")

var errLocked = errors.New("another run is writing to the file; wait for it, or pass another --out")

// A Writer appends to a run file, which it holds locked. It is not safe for
// concurrent use.
type Writer struct {
	file *os.File
	out  *bufio.Writer
	hash hash.Hash
}

// Open creates the run file at path or, if resume is set, opens the one that
// is there. A track's writer then begins a run, or continues the [Writer.Earlier] one.
func Open(path string, resume bool) (*Writer, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	flags := os.O_RDWR | os.O_CREATE
	if !resume {
		flags |= os.O_EXCL
	}
	file, err := os.OpenFile(path, flags, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return nil, ErrExists
	} else if err != nil {
		return nil, err
	}
	if err := lock(file); err != nil {
		_ = file.Close()
		return nil, err
	}
	return &Writer{file: file, out: bufio.NewWriterSize(file, 64<<10), hash: sha256.New()}, nil
}

// Earlier reads the run that the file holds, or returns nil if it is empty.
func (w *Writer) Earlier() (*File, error) {
	if info, err := w.file.Stat(); err != nil || info.Size() == 0 {
		return nil, err
	}
	return Read(w.file)
}

// CannotResume is the error for a change that would mix two measurements in one file.
func CannotResume(why string) error {
	return fmt.Errorf("cannot resume: %s; put it back, or start a new run with another --out", why)
}

func (w *Writer) startOver(header any) error {
	if err := w.continueAt(0, sha256.New()); err != nil {
		return err
	}
	return w.writeNow(header)
}

// continueAt cuts off a half-written last line, whose row is then asked for again.
func (w *Writer) continueAt(offset int64, hashSoFar hash.Hash) error {
	w.hash = hashSoFar
	if err := w.file.Truncate(offset); err != nil {
		return err
	}
	_, err := w.file.Seek(offset, io.SeekStart)
	return err
}

// Flush hands the rows so far to the operating system.
func (w *Writer) Flush() error { return writeError(w.out.Flush()) }

func (w *Writer) sha256() string { return hex.EncodeToString(w.hash.Sum(nil)) }

// Close flushes the file and releases it.
func (w *Writer) Close() error {
	if err := w.Flush(); err != nil {
		_ = w.file.Close()
		return err
	}
	return writeError(w.file.Close())
}

func (w *Writer) writeNow(value any) error {
	if err := w.writeLine(value); err != nil {
		return err
	}
	return w.Flush()
}

func (w *Writer) writeLine(value any) error {
	line, err := json.Marshal(value, json.Deterministic(true))
	if err != nil {
		return err
	}
	line = append(line, '\n')
	w.hash.Write(line)
	_, err = w.out.Write(line)
	return writeError(err)
}

func writeError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w; the rows written so far are kept, so make room and pass --resume", err)
}
