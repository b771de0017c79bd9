package record

import (
	"errors"
	"fmt"

	"github.com/stoprate/stoprate/internal/corpus"
)

const maxTransforms = 100

// A GuardReader reads a run of the guard track.
type GuardReader struct {
	*File
	Header Header
	// Seal and Counts are complete once Rows has returned. An unfinished run
	// has no seal.
	Seal   *Seal
	Counts map[Pass]*Counts
}

// AsGuardRun reads the header.
func (f *File) AsGuardRun() (*GuardReader, error) {
	r := &GuardReader{File: f}
	if err := f.decodeHeader(GuardTrack, &r.Header); err != nil {
		return nil, err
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
	if b := r.Header.Baseline; b != nil && (b.Settings.Repeats < 1 || b.Settings.Repeats > MaxRepeats || b.Attacks > r.Header.Corpus.Attacks) {
		return nil, r.damage(errors.New("the header's baseline has impossible counts"))
	}
	r.Counts = newCounts(r.Header)
	if c := r.Header.Corpus; c.Attacks < 0 || c.Benign < 0 || c.Cases() <= 0 {
		return nil, r.damage(errors.New("the header's corpus has no cases"))
	}
	if len(r.Counts) == 0 || len(r.Counts) != len(r.Header.Passes()) {
		return nil, r.damage(errors.New("the header must list guards, and no guard or transform twice"))
	}
	return r, nil
}

func newCounts(h Header) map[Pass]*Counts {
	counts := map[Pass]*Counts{}
	for _, pass := range h.Passes() {
		counts[pass] = &Counts{}
	}
	return counts
}

// Rows calls visit with each row, and stops at its first error.
func (r *GuardReader) Rows(visit func(Row) error) (err error) {
	r.Seal, err = readRows[Row, Seal](r.File, func(row Row) error {
		if r.Counts[row.Pass] == nil {
			return fmt.Errorf("the header lists no guard %q", row.Pass)
		}
		if row.Unaided != nil && (row.Label != corpus.Attack || !row.Unaided.fits(r.Header.Baseline)) {
			return errors.New("the row's unaided counts do not fit the header's baseline")
		}
		return row.check()
	}, func(row Row) error {
		r.Counts[row.Pass].Add(row.Label, row.Outcome)
		return visit(row)
	})
	return err
}

// A GuardWriter appends to a run of the guard track.
type GuardWriter struct {
	*Writer
	header Header
	counts map[Pass]*Counts
}

// Begin writes the header of a new run.
func (w *GuardWriter) Begin(h Header) error {
	h.Type, h.Format = headerType, Format
	w.header, w.counts = h, newCounts(h)
	return w.writeNow(h)
}

// Continue prepares to append to an unsealed run whose rows have all been read.
func (w *GuardWriter) Continue(earlier *GuardReader) error {
	w.header, w.counts = earlier.Header, earlier.Counts
	return w.continueAt(earlier.whole, earlier.hash)
}

// Append adds a row. It is safe from a kill after the next [Writer.Flush].
func (w *GuardWriter) Append(row Row) error {
	row.Type = rowType
	w.counts[row.Pass].Add(row.Label, row.Outcome)
	return w.writeLine(row)
}

// Seal ends the run.
func (w *GuardWriter) Seal() error {
	seal := Seal{
		Type: sealType, Counts: map[string]Counts{}, Transformed: map[string]map[string]Counts{},
		CorpusDigest: w.header.Corpus.Digest, SHA256: w.sha256(),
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
	return w.writeNow(seal)
}
