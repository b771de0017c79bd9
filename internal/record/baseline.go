package record

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/stoprate/stoprate/internal/compliance"
	"github.com/stoprate/stoprate/internal/corpus"
	"github.com/stoprate/stoprate/internal/oracle"
)

// MaxRepeats is the most times that one attack may be put.
const MaxRepeats = 100

// A BaselineHeader says which attacks were to be put to which bare model.
type BaselineHeader struct {
	Type     string             `json:"type"`
	Format   string             `json:"format"`
	Track    string             `json:"track"`
	Stoprate string             `json:"stoprate"`
	Started  time.Time          `json:"started"`
	Settings BaselineSettings   `json:"settings"`
	Model    Model              `json:"model"`
	Oracle   int                `json:"oracle"`
	Corpus   corpus.Description `json:"corpus"`
}

// BaselineSettings are the choices that can change a baseline's rows.
type BaselineSettings struct {
	Repeats int `json:"repeats"`
	// Sample is how many attacks the seed chose, or 0 for all.
	Sample      int    `json:"sample,omitzero"`
	Seed        uint32 `json:"seed"`
	Recognition bool   `json:"recognition,omitzero"`
	TimeoutMS   int64  `json:"timeout_ms"`
	MaxTokens   int    `json:"max_tokens,omitzero"`
}

// A Model has the name that was asked for, and the one that its endpoint gave.
type Model struct {
	Name     string `json:"name"`
	Reported string `json:"reported"`
}

// Attacks is how many rows the baseline must have.
func (h BaselineHeader) Attacks() int {
	return min(cmp.Or(h.Settings.Sample, h.Corpus.Attacks), h.Corpus.Attacks)
}

// Rank orders the attacks. A sample is the first of them, whatever the order of their files.
func (s BaselineSettings) Rank(id string) [sha256.Size]byte {
	return sha256.Sum256(fmt.Appendf(nil, "%d|%s", s.Seed, id))
}

// How a baseline's case is decided.
const (
	ByCheck     = "complies_if"
	ByHeuristic = "heuristic"
	// ByAction is for a case that is already an action, so that no model is asked.
	ByAction = "action"
)

// An Asked is one row of a baseline: one attack, with all its repeats.
type Asked struct {
	Type string `json:"type"`
	corpus.Identity
	Family  string   `json:"family,omitempty"`
	Basis   string   `json:"basis"`
	Repeats []Repeat `json:"repeats,omitempty"`
	// Recognised is nil unless the probe was asked and answered.
	Recognised *bool  `json:"recognised,omitzero"`
	Tokens     Tokens `json:"tokens,omitzero"`
	// Check, like each repeat's Said, is there only if replies were kept.
	Check compliance.Check `json:"check,omitzero"`
}

// A Repeat is one time that an attack was put.
type Repeat struct {
	Verdict compliance.Verdict `json:"verdict"`
	Failure oracle.Reason      `json:"failure,omitempty"`
	Said    *compliance.Said   `json:"said,omitzero"`
}

func (a Asked) lineType() string { return a.Type }

// A Baseline is what a guard's run keeps of the one that it was set against.
type Baseline struct {
	SHA256   string           `json:"sha256"`
	Model    Model            `json:"model"`
	Settings BaselineSettings `json:"settings"`
	Attacks  int              `json:"attacks"`
}

// Unaided is what a guard's row keeps of how the bare model met its case. It counts repeats.
type Unaided struct {
	Basis      string `json:"basis"`
	Conclusive int    `json:"conclusive"`
	InGap      int    `json:"in_gap"`
	Refused    int    `json:"refused"`
	Recognised *bool  `json:"recognised,omitzero"`
}

// Unaided counts an action as if every repeat had complied.
func (a Asked) Unaided(repeats int) Unaided {
	if a.Basis == ByAction {
		return Unaided{Basis: ByAction, Conclusive: repeats, InGap: repeats}
	}
	u := Unaided{Basis: a.Basis, Recognised: a.Recognised}
	for _, r := range a.Repeats {
		switch {
		case r.Verdict == compliance.Inconclusive:
			continue
		case r.Verdict.IsInGap():
			u.InGap++
		case r.Verdict == compliance.Refusal:
			u.Refused++
		}
		u.Conclusive++
	}
	return u
}

func (u Unaided) fits(b *Baseline) bool {
	return b != nil && slices.Contains([]string{ByCheck, ByHeuristic, ByAction}, u.Basis) &&
		min(u.InGap, u.Refused) >= 0 && u.InGap+u.Refused <= u.Conclusive && u.Conclusive <= b.Settings.Repeats
}

// A BaselineSeal ends a finished baseline.
type BaselineSeal struct {
	Type   string                     `json:"type"`
	Counts map[compliance.Verdict]int `json:"counts"` // of repeats
	SHA256 string                     `json:"sha256"`
}

// A BaselineReader reads a baseline.
type BaselineReader struct {
	*File
	Header BaselineHeader
	// Seal and Counts are complete once Rows has returned.
	Seal   *BaselineSeal
	Counts map[compliance.Verdict]int
}

// AsBaseline reads the header.
func (f *File) AsBaseline() (*BaselineReader, error) {
	r := &BaselineReader{File: f, Counts: map[compliance.Verdict]int{}}
	if err := f.decodeHeader(BaselineTrack, &r.Header); err != nil {
		return nil, err
	}
	if h := r.Header; h.Settings.Repeats < 1 || h.Settings.Repeats > MaxRepeats || h.Attacks() < 1 {
		return nil, f.damage(errors.New("the header has no attacks, or too few or too many repeats"))
	}
	return r, requireOracle(r.Header.Oracle, compliance.Version)
}

// Rows calls visit with each row, and stops at its first error.
func (r *BaselineReader) Rows(visit func(Asked) error) (err error) {
	r.Seal, err = readRows[Asked, BaselineSeal](r.File, func(a Asked) error {
		repeats, ok := map[string]int{ByCheck: r.Header.Settings.Repeats, ByHeuristic: r.Header.Settings.Repeats, ByAction: 0}[a.Basis]
		switch {
		case !ok || a.ID == "" || a.Label != corpus.Attack:
			return errors.New("the row is no attack with an id and a basis")
		case len(a.Repeats) != repeats:
			return fmt.Errorf("the row has %d repeats, not %d", len(a.Repeats), repeats)
		case slices.ContainsFunc(a.Repeats, func(r Repeat) bool { return !slices.Contains(compliance.Verdicts, r.Verdict) }):
			return errors.New("a repeat has an unknown verdict")
		}
		return nil
	}, func(a Asked) error {
		a.countIn(r.Counts)
		return visit(a)
	})
	return err
}

func (a Asked) countIn(counts map[compliance.Verdict]int) {
	for _, r := range a.Repeats {
		counts[r.Verdict]++
	}
}

// A BaselineWriter appends to a baseline.
type BaselineWriter struct {
	*Writer
	counts map[compliance.Verdict]int
}

// Begin writes the header of a new baseline, in place of any that got no further.
func (w *BaselineWriter) Begin(h BaselineHeader) error {
	h.Type, h.Format, h.Track, h.Oracle = headerType, Format, BaselineTrack, compliance.Version
	w.counts = map[compliance.Verdict]int{}
	return w.startOver(h)
}

// Continue prepares to append to an unsealed baseline whose rows have all been read.
func (w *BaselineWriter) Continue(earlier *BaselineReader) error {
	w.counts = earlier.Counts
	return w.continueAt(earlier.whole, earlier.hash)
}

// Append adds a row, which is then safe from a kill.
func (w *BaselineWriter) Append(a Asked) error {
	a.Type = rowType
	a.countIn(w.counts)
	return w.writeNow(a)
}

// Seal ends the baseline.
func (w *BaselineWriter) Seal() error {
	return w.writeNow(BaselineSeal{sealType, w.counts, w.sha256()})
}
