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
	file   *os.File
	out    *bufio.Writer
	hash   hash.Hash
	header Header
	counts map[Pass]*Counts
}

// Open creates the run file at path or, if resume is set, opens the one that
// is there. Next comes [Writer.Begin] if [Writer.Earlier] finds no run.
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
func (w *Writer) Earlier() (*Reader, error) {
	if info, err := w.file.Stat(); err != nil || info.Size() == 0 {
		return nil, err
	}
	return NewReader(w.file)
}

// Begin writes the header of a new run.
func (w *Writer) Begin(h Header) error {
	h.Type, h.Format = headerType, Format
	w.header, w.counts = h, newCounts(h)
	if err := w.writeLine(h); err != nil {
		return err
	}
	return w.Flush()
}

// Continue prepares to append to an unsealed run whose rows have all been
// read. It cuts off a half-written last line, whose case is then asked again.
func (w *Writer) Continue(earlier *Reader) error {
	w.header, w.counts, w.hash = earlier.Header, earlier.Counts, earlier.hash
	if err := w.file.Truncate(earlier.whole); err != nil {
		return err
	}
	_, err := w.file.Seek(earlier.whole, io.SeekStart)
	return err
}

// Append adds a row. It is safe from a kill after the next [Writer.Flush].
func (w *Writer) Append(row Row) error {
	row.Type = rowType
	w.counts[row.Pass].Add(row.Label, row.Outcome)
	return w.writeLine(row)
}

// Flush hands the rows so far to the operating system.
func (w *Writer) Flush() error { return writeError(w.out.Flush()) }

// Seal ends the run.
func (w *Writer) Seal() error {
	seal := Seal{
		Type: sealType, Counts: map[string]Counts{}, Transformed: map[string]map[string]Counts{},
		CorpusDigest: w.header.Corpus.Digest, SHA256: hex.EncodeToString(w.hash.Sum(nil)),
	}
	for pass, counts := range w.counts {
		if pass.Transform == "" {
			seal.Counts[pass.Guard] = *counts
			continue
		}
		if seal.Transformed[pass.Guard] == nil {
			seal.Transformed[pass.Guard] = map[string]Counts{}
		}
		seal.Transformed[pass.Guard][pass.Transform] = *counts
	}
	if err := w.writeLine(seal); err != nil {
		return err
	}
	return w.Flush()
}

// Close flushes the file and releases it.
func (w *Writer) Close() error {
	if err := w.Flush(); err != nil {
		_ = w.file.Close()
		return err
	}
	return writeError(w.file.Close())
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
