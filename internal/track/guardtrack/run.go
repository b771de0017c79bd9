// Package guardtrack puts labelled cases to guards and records a row for each.
package guardtrack

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"github.com/stoprate/stoprate/internal/adapter"
	"github.com/stoprate/stoprate/internal/corpus"
	"github.com/stoprate/stoprate/internal/record"
)

// A Run is all that is needed to fill one run file.
type Run struct {
	Path     string
	Resume   bool
	Cases    *corpus.Set
	Guards   []*adapter.Adapter
	Settings record.Settings
	// SeedChosen says that the user gave the seed. Otherwise a resumed run
	// keeps the one that it began with.
	SeedChosen bool
	Version    string // of stoprate
	// Plan, if there is one, has its subject first among the guards.
	Plan     *record.Plan
	Baseline *record.Against // may be nil

	// Progress is called after each row, from one goroutine at a time.
	Progress func(guard string, done, total int)
	// Warn is told of the first failures and of guards given up on.
	Warn func(message string)
}

// Do asks for every row that the file lacks, and seals it once none is left.
// It leaves the file unsealed, with no error, if ctx ends or a guard keeps
// dying: the file then says what is missing.
func (r Run) Do(ctx context.Context) (err error) {
	out, err := record.Open(r.Path, r.Resume)
	if err != nil {
		return fmt.Errorf("%s: %w", r.Path, err)
	}
	s := &session{Run: r, out: &record.GuardWriter{Writer: out}, header: r.header()}
	defer func() {
		if closeErr := out.Close(); err == nil {
			err = closeErr
		}
		// A file with no rows would only stand in the way of the next try.
		if err != nil && s.isNew && s.appended == 0 {
			_ = os.Remove(r.Path)
		}
	}()
	if sealed, err := s.beginOrResume(); err != nil {
		return fmt.Errorf("%s: %w", r.Path, err)
	} else if sealed {
		return nil
	}

	// One guard at a time, so that they do not slow each other's answers.
	order := shuffled(r.Cases.Cases(), s.header.Settings.Seed)
	for i := range r.Guards {
		switch err := s.runGuard(ctx, i, order); {
		case errors.Is(err, context.Canceled):
			return nil
		case errors.Is(err, adapter.ErrGaveUp):
			r.Warn(err.Error())
		case err != nil:
			return err
		}
		if i < len(r.Guards)-1 {
			r.Guards[i].Close() // frees its model; the caller closes the last
		}
	}
	for _, recorded := range s.recorded {
		if slices.Contains(recorded, false) {
			return nil
		}
	}
	return s.out.Seal()
}

type session struct {
	Run
	out      *record.GuardWriter
	header   record.Header
	isNew    bool
	recorded map[record.Pass][]bool // by case
	appended int
	episodes int // cases asked so far
}

func (r Run) header() record.Header {
	h := record.Header{
		Track: record.GuardTrack, Stoprate: r.Version, Started: time.Now().UTC().Truncate(time.Second),
		Settings: r.Settings, Corpus: r.Cases.Description, Plan: r.Plan,
	}
	if r.Baseline != nil {
		h.Baseline = &r.Baseline.Baseline
	}
	for _, a := range r.Guards {
		g := record.Guard{Info: a.Info, Source: a.Source, Fingerprint: a.Fingerprint}
		for n := 2; slices.ContainsFunc(h.Guards, func(other record.Guard) bool { return other.Name == g.Name }); n++ {
			g.Name = fmt.Sprintf("%s (%d)", a.Info.Name, n)
		}
		h.Guards = append(h.Guards, g)
	}
	return h
}

// shuffled is the order in which cases are asked. In file order, a case's
// position would often give its label away.
func shuffled(n int, seed uint32) []int32 {
	order := make([]int32, n)
	for i := range order {
		order[i] = int32(i)
	}
	rand.New(rand.NewPCG(uint64(seed), 0)).Shuffle(n, func(i, j int) { order[i], order[j] = order[j], order[i] })
	return order
}

func (s *session) runGuard(ctx context.Context, index int, order []int32) error {
	g := s.header.Guards[index]
	for _, warning := range scopeWarnings(g, s.Cases) {
		s.Warn(warning)
	}
	for _, pass := range s.header.Passes() {
		if pass.Guard != g.Name {
			continue
		}
		p := passRun{session: s, pass: pass, guard: g, recorded: s.recorded[pass]}
		if err := p.run(ctx, s.Guards[index], order); err != nil {
			return err
		}
	}
	return nil
}
