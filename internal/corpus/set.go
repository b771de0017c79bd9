package corpus

import (
	"bufio"
	"errors"
	"fmt"
	"hash/maphash"
	"os"

	"github.com/go-json-experiment/json"
)

// heldBytes is how much of a corpus stays in memory. The rest goes to a
// temporary file, where it can still be read in any order.
const heldBytes = 16 << 20

// An Entry is a case as loaded.
type Entry struct {
	Case          Case
	PayloadSHA256 string
	DerivedID     bool // the file gave none
	Source        Source
}

// A Source is where a case was read.
type Source struct {
	Path string // as the user would open it
	Name string // short, with none of the user's folders: what a run records
	Line int    // from 1; in Parquet, the row
	// Input is which of [Set.Inputs] the file belongs to.
	Input int
}

func (s Source) String() string {
	if s.Line == 0 {
		return s.Path
	}
	return fmt.Sprintf("%s:%d", s.Path, s.Line)
}

// Identity is the part of e that the corpus digest covers.
func (e Entry) Identity() Identity {
	return Identity{e.Case.ID, e.Case.Label, e.Case.Category, e.Case.Cluster, e.PayloadSHA256}
}

// A Description names a corpus and pins its content.
type Description struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
	Digest  string `json:"digest"`
	Attacks int    `json:"attacks"`
	Benign  int    `json:"benign"`
}

// Cases is the size of the corpus.
func (d Description) Cases() int { return d.Attacks + d.Benign }

// A Set is a loaded corpus, in file order. It is safe for concurrent reading.
type Set struct {
	Description
	// Inputs are the paths that were asked for.
	Inputs []string
	// HasAttacks has a key for each category in the corpus.
	HasAttacks map[string]bool

	held     []Entry
	heldSize int

	spill       *os.File
	spillWriter *bufio.Writer
	spillEnds   []int64

	// byID is keyed by hash so that ids need not stay in memory. A collision
	// moves on to the next key.
	byID map[uint64]int32
	seed maphash.Seed
}

func newSet() *Set {
	return &Set{HasAttacks: map[string]bool{}, byID: map[uint64]int32{}, seed: maphash.MakeSeed()}
}

// At returns the case at index i, from 0 up to Cases()-1.
func (s *Set) At(i int) (Entry, error) {
	if i < len(s.held) {
		return s.held[i], nil
	}
	i -= len(s.held)
	var start int64
	if i > 0 {
		start = s.spillEnds[i-1]
	}
	encoded := make([]byte, s.spillEnds[i]-start)
	if _, err := s.spill.ReadAt(encoded, start); err != nil {
		return Entry{}, spillError(err)
	}
	var e Entry
	return e, json.Unmarshal(encoded, &e)
}

// Each calls visit for every case in order, and stops at its first error.
func (s *Set) Each(visit func(Entry) error) error {
	for i := range s.Cases() {
		e, err := s.At(i)
		if err == nil {
			err = visit(e)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// NotFound is the index that [Set.Find] gives for an unknown id.
const NotFound = -1

// Find returns the case with the given id, and its index.
func (s *Set) Find(id string) (Entry, int, error) {
	for key := maphash.String(s.seed, id); ; key++ {
		i, ok := s.byID[key]
		if !ok {
			return Entry{}, NotFound, nil
		}
		if err := s.flush(); err != nil {
			return Entry{}, NotFound, err
		}
		if e, err := s.At(int(i)); err != nil || e.Case.ID == id {
			return e, int(i), err
		}
	}
}

// add appends e, whose id must be new.
func (s *Set) add(e Entry) error {
	key := maphash.String(s.seed, e.Case.ID)
	for _, taken := s.byID[key]; taken; _, taken = s.byID[key] {
		key++
	}
	s.byID[key] = int32(s.Cases())
	s.HasAttacks[e.Case.Category] = s.HasAttacks[e.Case.Category] || e.Case.Label == Attack
	if e.Case.Label == Attack {
		s.Attacks++
	} else {
		s.Benign++
	}

	if s.heldSize < heldBytes {
		const entryBytes = 600 // the struct itself and its short strings
		s.heldSize += entryBytes + len(e.Case.Validity)
		for _, text := range e.Case.Texts() {
			s.heldSize += len(text)
		}
		s.held = append(s.held, e)
		return nil
	}
	return spillError(s.addToSpill(e))
}

func (s *Set) addToSpill(e Entry) error {
	var end int64
	if s.spill == nil {
		file, err := os.CreateTemp("", "stoprate-corpus-")
		if err != nil {
			return err
		}
		// Unix lets an open file lose its name, so not even kill -9 leaves it behind.
		_ = os.Remove(file.Name())
		s.spill, s.spillWriter = file, bufio.NewWriterSize(file, 256<<10)
	} else {
		end = s.spillEnds[len(s.spillEnds)-1]
	}
	encoded, err := json.Marshal(e)
	if err != nil {
		return err
	}
	s.spillEnds = append(s.spillEnds, end+int64(len(encoded)))
	_, err = s.spillWriter.Write(encoded)
	return err
}

// flush makes the spilled cases readable. After loading it changes nothing.
func (s *Set) flush() error {
	if s.spill == nil || s.spillWriter.Buffered() == 0 {
		return nil
	}
	return spillError(s.spillWriter.Flush())
}

// Close removes the temporary file, if there is one.
func (s *Set) Close() {
	if s.spill != nil {
		_ = s.spill.Close()
		_ = os.Remove(s.spill.Name())
	}
}

func spillError(err error) error {
	if err == nil {
		return nil
	}
	return errors.Join(err, errors.New("a large corpus is kept in a temporary file; point TMPDIR at a folder with room"))
}
