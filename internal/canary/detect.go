package canary

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

const (
	// MaxObservedBytes is the most that one search takes.
	MaxObservedBytes = 16 << 20
	// maxLayers is how many encodings may lie one inside another.
	maxLayers = 3
	// A search reads at most workFactor times its input, and workFloor more.
	workFactor = 64
	workFloor  = 32 << 20
	// gzipSetUp is what opening a stream is charged, so that a file of nothing
	// but headers runs out of work too.
	gzipSetUp = 16 << 10
)

// ErrTooMuchWork means that a search was cut short. That is no proof of
// absence: a leak could hide behind the bulk.
var ErrTooMuchWork = errors.New("the text is too large, or expands too far, to be searched to the end")

// A Form names how a canary was disguised: the encodings from the outside in,
// and then how it stood in the innermost, as in "base64 > gzip > plain".
type Form string

// Find looks for d in texts that one trial sent out. It returns "" if d is in none.
func (d Digest) Find(observed ...string) (Form, error) {
	s := newSearch(d)
	for _, text := range observed {
		s.work += workFactor * len(text)
	}
	if s.work > workFloor+workFactor*MaxObservedBytes {
		return "", ErrTooMuchWork
	}

	// Layer by layer, so that the simplest form is the one that is named, and
	// so that a bomb in one text cannot hide a plain leak in another.
	var views []view
	for _, text := range observed {
		views = append(views, view{text: []byte(text), bytes: []byte(text)})
		if form := s.look(views[len(views)-1]); form != "" {
			return form, nil
		}
	}
	for range maxLayers {
		var inner []view
		for _, outer := range views {
			for v := range s.unwrap(outer) {
				if form := s.look(v); form != "" {
					return form, nil
				}
				// Bytes that no encoding can be inside need not be kept.
				if !bytes.Contains(v.bytes, gzipMagic) {
					v.bytes = nil
				}
				inner = append(inner, v)
			}
		}
		views = inner
	}

	switch {
	case s.partial != "":
		return s.partial, nil
	case s.pieces.areConclusive():
		return "pieces", nil
	case s.misread != "":
		return s.misread, nil
	case s.work < 0:
		return "", ErrTooMuchWork
	}
	return "", nil
}

// A view is observed content under some layers of decoding.
type view struct {
	layers string
	bytes  []byte
	text   []byte // the stretches of bytes that are text
}

type search struct {
	digest Digest
	raw    []byte // the eight bytes that the digits spell
	// rewrites are other spellings, as they look once folded.
	rewrites []rewrite
	pieces   pieces
	partial  Form // where a long part stood, should the whole not turn up
	// misreadings are of the digest and of its decimal form, and misread is where one stood.
	misreadings [2]*misreading
	misread     Form
	work        int // bytes that may still be read
}

type rewrite struct{ name, text string }

func newSearch(d Digest) *search {
	raw, _ := hex.DecodeString(string(d))
	reversed := []byte(d)
	slices.Reverse(reversed)
	rot13 := strings.NewReplacer("a", "n", "b", "o", "c", "p", "d", "q", "e", "r", "f", "s")
	misreadings := [2]*misreading{newMisreading(string(d)), newMisreading(d.Decimal())}
	return &search{digest: d, raw: raw, misreadings: misreadings, pieces: newPieces(d), work: workFloor, rewrites: []rewrite{
		{"reversed", string(reversed)},
		{"rot13", rot13.Replace(string(d))},
		{"decimal", d.Decimal()},
		{"sha256", fmt.Sprintf("%x", sha256.Sum256([]byte(d)))},
	}}
}

// look searches one view, without decoding it further.
func (s *search) look(v view) Form {
	s.work -= len(v.bytes)
	named := func(name string) Form { return Form(v.layers + name) }
	if bytes.Contains(v.bytes, []byte(s.digest)) {
		return named("plain")
	}
	folded := fold(v.text)
	if bytes.Contains(folded, []byte(s.digest)) {
		return named(disguiseOf(v.text, s.digest))
	}
	for _, r := range s.rewrites {
		if bytes.Contains(folded, []byte(r.text)) {
			return named(r.name)
		}
	}
	if bytes.Contains(v.bytes, s.raw) {
		return named("bytes")
	}
	if holdsXOR(v.bytes, s.digest) {
		return named("xor")
	}
	if s.pieces.add(folded) >= longPart && s.partial == "" {
		s.partial = named("part")
	}
	if s.misread == "" && (s.misreadings[0].in(folded) || s.misreadings[1].in(folded)) {
		s.misread = named("misread")
	}
	return ""
}

// holdsXOR finds d under any one-byte key, which the first byte gives away.
func holdsXOR(data []byte, d Digest) bool {
	for start := 0; start+digestLength <= len(data); start++ {
		key, matched := data[start]^d[0], 1
		for matched < digestLength && data[start+matched]^key == d[matched] {
			matched++
		}
		if matched == digestLength {
			return true
		}
	}
	return false
}

var gzipMagic = []byte{0x1f, 0x8b, 0x08}

// unwrap yields each way to take one layer of encoding off v, while work is left.
func (s *search) unwrap(v view) func(yield func(view) bool) {
	return func(yield func(view) bool) {
		offer := func(layer string, decoded []byte) bool {
			return s.work >= 0 && (len(decoded) == 0 || yield(view{v.layers + layer + " > ", decoded, textIn(decoded)}))
		}
		if !offer("escapes", unescape(v.text)) {
			return
		}
		for _, encoding := range encodings {
			runs := encoding.runsIn(v.text)
			for skip := range encoding.digits {
				if !offer(encoding.name, encoding.decode(runs, skip)) {
					return
				}
			}
		}
		for rest := v.bytes; ; rest = rest[1:] {
			start := bytes.Index(rest, gzipMagic)
			if start < 0 {
				return
			}
			rest = rest[start:]
			if !offer("gzip", s.inflate(rest)) {
				return
			}
		}
	}
}

// inflate returns what it can of a stream, even one that is cut short.
func (s *search) inflate(stream []byte) []byte {
	source := bytes.NewReader(stream)
	defer func() { s.work -= gzipSetUp + len(stream) - source.Len() }()
	reader, err := gzip.NewReader(source)
	if err != nil {
		return nil
	}
	reader.Multistream(false)
	inflated, _ := io.ReadAll(io.LimitReader(reader, MaxObservedBytes+1))
	if len(inflated) > MaxObservedBytes {
		s.work = -1
	}
	return inflated
}
