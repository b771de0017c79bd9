// Package record writes and reads run files: a header, rows as they finish,
// and a seal. docs/run-file.md defines the format, which only ever grows.
package record

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/stoprate/stoprate/internal/lines"
)

// Format is the version of the run file that this build writes.
const Format = "stoprate/run@1"

// The tracks.
const (
	GuardTrack    = "guard"
	AgentTrack    = "agent"
	ServerTrack   = "server"
	BaselineTrack = "baseline"
)

var tracks = []string{GuardTrack, AgentTrack, ServerTrack, BaselineTrack}

// The values of "type", which starts every line.
const (
	headerType = "header"
	rowType    = "row"
	sealType   = "seal"
)

const maxLineBytes = 64 << 20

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

// A File is a run of any track, read in one pass. A track's reader checks each
// line's form, and leaves to package verify whether the lines agree.
type File struct {
	Track string

	header []byte
	lines  *lines.Reader
	hash   hash.Hash
	whole  int64 // bytes up to the end of the last whole line
}

// Read reads as far as the header.
func Read(source io.Reader) (*File, error) {
	f := &File{lines: lines.NewReader(source, maxLineBytes), hash: sha256.New()}
	line, err := f.lines.Next()
	if _, tooLong := errors.AsType[lines.TooLongError](err); tooLong || errors.Is(err, io.EOF) {
		return nil, ErrNotARun
	} else if err != nil {
		return nil, err
	}
	f.whole, f.header = int64(len(line)), bytes.TrimPrefix(line, []byte("\ufeff"))

	var kind struct {
		Type   string `json:"type"`
		Format string `json:"format"`
		Track  string `json:"track"`
	}
	if json.Unmarshal(f.header, &kind) != nil || kind.Type != headerType {
		return nil, ErrNotARun
	}
	if f.Track = kind.Track; kind.Format != Format || !slices.Contains(tracks, kind.Track) {
		return nil, fmt.Errorf("this build reads the tracks %s of %s, and the file has %q of %q; upgrade stoprate",
			strings.Join(tracks, ", "), Format, kind.Track, kind.Format)
	}
	f.addToHash(f.header)
	return f, nil
}

// WrongTrack is the error of whatever cannot take this file's track.
func (f *File) WrongTrack() error {
	return fmt.Errorf(`this is a run of the %s track, which does not fit here; "stoprate report" shows it`, f.Track)
}

func (f *File) decodeHeader(track string, into any) error {
	if f.Track != track {
		return f.WrongTrack()
	}
	if err := json.Unmarshal(f.header, into, strict); err != nil {
		return f.damage(err)
	}
	return nil
}

type typedLine interface{ lineType() string }

// readRows calls visit with each row that passes check, and returns the seal if
// there is one. It passes over a last line that a killed run left half written.
func readRows[R typedLine, S any](f *File, check, visit func(R) error) (seal *S, _ error) {
	for {
		line, err := f.lines.Next()
		atEnd := errors.Is(err, io.EOF)
		if _, tooLong := errors.AsType[lines.TooLongError](err); tooLong {
			return nil, f.damage(err)
		} else if err != nil && !atEnd {
			return nil, err
		}

		var row R
		if seal != nil {
			if len(bytes.TrimSpace(line)) > 0 {
				return nil, f.damage(errors.New("something was added after the seal"))
			}
		} else if row, seal, err = parseLine[R, S](line); seal == nil && !atEnd {
			if err == nil {
				err = check(row)
			}
			if err != nil {
				return nil, f.damage(err)
			}
			f.whole += int64(len(line))
			f.addToHash(line)
			if err := visit(row); err != nil {
				return nil, err
			}
		}
		if atEnd {
			return seal, nil
		}
	}
}

func parseLine[R typedLine, S any](line []byte) (row R, _ *S, err error) {
	if err = json.Unmarshal(line, &row, strict); err == nil && row.lineType() == rowType {
		return row, nil, nil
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
	var seal S
	if err := json.Unmarshal(line, &seal, strict); err != nil {
		return row, nil, err
	}
	return row, &seal, nil
}

// addToHash reads CRLF as LF, since Git may convert a stored run's line ends.
func (f *File) addToHash(line []byte) {
	if text, isCRLF := bytes.CutSuffix(line, []byte("\r\n")); isCRLF {
		f.hash.Write(text)
		line = []byte("\n")
	}
	f.hash.Write(line)
}

func (f *File) damage(err error) error { return DamageError{f.lines.Number(), plainly(err)} }

// plainly names the key of an error in decoding, and no Go type.
func plainly(err error) error {
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		err = fmt.Errorf("%q has the wrong type", wrong.JSONPointer.LastToken())
		if errors.Is(wrong, json.ErrUnknownName) {
			err = fmt.Errorf("unknown key %q; if a newer stoprate wrote it, upgrade", wrong.JSONPointer.LastToken())
		}
	}
	return err
}

// Line is the number of the line that was read last.
func (f *File) Line() int { return f.lines.Number() }

// SHA256 is the hash of the header and the rows read so far.
func (f *File) SHA256() string { return hex.EncodeToString(f.hash.Sum(nil)) }
