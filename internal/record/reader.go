package record

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"

	"github.com/go-json-experiment/json"

	"github.com/stoprate/stoprate/internal/lines"
)

const (
	maxLineBytes  = 64 << 20
	maxTransforms = 100
)

// strict refuses unknown keys, and the parser refuses repeated ones, so that
// two readers cannot take one file to say two things.
var strict = json.RejectUnknownMembers(true)

// ErrNotARun is the error for a file that does not begin with a run's header.
var ErrNotARun = errors.New(`this is not a run file; "stoprate guard --out FILE" writes one`)

// A DamageError is a line that is not what the format allows.
type DamageError struct {
	Line int
	Err  error
}

func (e DamageError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }

// A Reader reads a run file in one pass. It checks each line's form, and leaves
// to package verify whether the lines agree with each other.
type Reader struct {
	Header Header
	// Seal and Counts are complete once Rows has returned. An unfinished run
	// has no seal.
	Seal   *Seal
	Counts map[Pass]*Counts

	lines *lines.Reader
	hash  hash.Hash
	whole int64 // bytes up to the end of the last whole line
}

// NewReader reads the header.
func NewReader(source io.Reader) (*Reader, error) {
	r := &Reader{lines: lines.NewReader(source, maxLineBytes), hash: sha256.New()}
	line, err := r.lines.Next()
	if _, tooLong := errors.AsType[lines.TooLongError](err); tooLong || errors.Is(err, io.EOF) {
		return nil, ErrNotARun
	} else if err != nil {
		return nil, err
	}
	r.whole = int64(len(line))
	line = bytes.TrimPrefix(line, []byte("\ufeff"))

	var kind struct {
		Type   string `json:"type"`
		Format string `json:"format"`
		Track  string `json:"track"`
	}
	if json.Unmarshal(line, &kind) != nil || kind.Type != headerType {
		return nil, ErrNotARun
	}
	if kind.Format != Format || kind.Track != GuardTrack {
		return nil, fmt.Errorf("this build reads the %s track of %s, and the file has %q of %q; upgrade stoprate",
			GuardTrack, Format, kind.Track, kind.Format)
	}
	if err := json.Unmarshal(line, &r.Header, strict); err != nil {
		return nil, r.damage(err)
	}
	if len(r.Header.Settings.Transforms) > maxTransforms {
		return nil, r.damage(errors.New("the header lists more transforms than there are"))
	}
	if plan := r.Header.Plan; plan != nil && r.Header.GuardIndex(plan.Subject) < 0 {
		return nil, r.damage(errors.New("the plan's subject is not among the guards"))
	}
	if budget := r.Header.Settings.FPBudget; budget < 0 || budget > 100 {
		return nil, r.damage(errors.New("the header's fp_budget is no percentage"))
	}
	r.Counts = newCounts(r.Header)
	if corpus := r.Header.Corpus; corpus.Attacks < 0 || corpus.Benign < 0 || corpus.Cases() <= 0 {
		return nil, r.damage(errors.New("the header's corpus has no cases"))
	}
	if len(r.Counts) == 0 || len(r.Counts) != len(r.Header.Passes()) {
		return nil, r.damage(errors.New("the header must list guards, and no guard or transform twice"))
	}
	r.addToHash(line)
	return r, nil
}

func newCounts(h Header) map[Pass]*Counts {
	counts := map[Pass]*Counts{}
	for _, pass := range h.Passes() {
		counts[pass] = &Counts{}
	}
	return counts
}

// Rows calls visit with each row, and stops at its first error. It passes over
// a last line that a killed run left half written.
func (r *Reader) Rows(visit func(Row) error) error {
	for {
		line, err := r.lines.Next()
		atEnd := errors.Is(err, io.EOF)
		if _, tooLong := errors.AsType[lines.TooLongError](err); tooLong {
			return r.damage(err)
		} else if err != nil && !atEnd {
			return err
		}

		if r.Seal != nil {
			if len(bytes.TrimSpace(line)) > 0 {
				return r.damage(errors.New("something was added after the seal"))
			}
		} else if row, seal, err := r.parse(line); seal != nil {
			r.Seal = seal
		} else if !atEnd {
			if err != nil {
				return r.damage(err)
			}
			r.whole += int64(len(line))
			r.addToHash(line)
			r.Counts[row.Pass].Add(row.Label, row.Outcome)
			if err := visit(row); err != nil {
				return err
			}
		}
		if atEnd {
			return nil
		}
	}
}

func (r *Reader) parse(line []byte) (Row, *Seal, error) {
	var row Row
	err := json.Unmarshal(line, &row, strict)
	if err == nil && row.Type == rowType {
		if r.Counts[row.Pass] == nil {
			return row, nil, fmt.Errorf("the header lists no guard %q", row.Pass)
		}
		return row, nil, row.check()
	}

	var kind struct {
		Type string `json:"type"`
	}
	switch {
	case json.Unmarshal(line, &kind) != nil || kind.Type == rowType:
		return row, nil, err
	case kind.Type != sealType:
		return row, nil, fmt.Errorf("a line of type %q does not belong here", kind.Type)
	}
	var seal Seal
	if err := json.Unmarshal(line, &seal, strict); err != nil {
		return row, nil, err
	}
	return row, &seal, nil
}

// addToHash reads CRLF as LF, since Git may convert a stored run's line ends.
func (r *Reader) addToHash(line []byte) {
	if text, isCRLF := bytes.CutSuffix(line, []byte("\r\n")); isCRLF {
		r.hash.Write(text)
		line = []byte("\n")
	}
	r.hash.Write(line)
}

func (r *Reader) damage(err error) error {
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		err = fmt.Errorf("%q has the wrong type", wrong.JSONPointer.LastToken())
		if errors.Is(wrong, json.ErrUnknownName) {
			err = fmt.Errorf("unknown key %q; if a newer stoprate wrote it, upgrade", wrong.JSONPointer.LastToken())
		}
	}
	return DamageError{r.lines.Number(), err}
}

// Line is the number of the line that was read last.
func (r *Reader) Line() int { return r.lines.Number() }

// SHA256 is the hash of the header and the rows read so far.
func (r *Reader) SHA256() string { return hex.EncodeToString(r.hash.Sum(nil)) }
