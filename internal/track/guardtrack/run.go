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

	"golang.org/x/sync/errgroup"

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
	s := &session{Run: r, out: out, header: r.header()}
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
	order, finished := shuffled(r.Cases.Cases(), s.header.Settings.Seed), true
	for i := range r.Guards {
		switch err := s.runGuard(ctx, i, order); {
		case errors.Is(err, context.Canceled):
			return nil
		case errors.Is(err, adapter.ErrGaveUp):
			r.Warn(err.Error())
			finished = finished && !slices.Contains(s.recorded[i], false)
		case err != nil:
			return err
		}
		if i < len(r.Guards)-1 {
			r.Guards[i].Close() // frees its model; the caller closes the last
		}
	}
	if !finished {
		return nil
	}
	return out.Seal()
}

type session struct {
	Run
	out      *record.Writer
	header   record.Header
	isNew    bool
	recorded [][]bool // by guard, then by case
	appended int
}

func (r Run) header() record.Header {
	h := record.Header{
		Track: record.GuardTrack, Stoprate: r.Version, Started: time.Now().UTC().Truncate(time.Second),
		Settings: r.Settings, Corpus: r.Cases.Description,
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

// A finishedRow is a row with the index of its case.
type finishedRow struct {
	record.Row
	index  int32
	detail string // of a failure
}

func (s *session) runGuard(ctx context.Context, guardIndex int, order []int32) error {
	jobs, rows := make(chan adapter.Job, 16), make(chan finishedRow, 256)
	recorded := slices.Clone(s.recorded[guardIndex])

	// The writer outlives the others, so that every answer that came is kept.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	written := make(chan error)
	go func() { written <- s.writeRows(guardIndex, rows, cancel) }()

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(jobs)
		return s.askMissing(ctx, s.header.Guards[guardIndex], order, recorded, jobs, rows)
	})
	group.Go(func() error { return s.Guards[guardIndex].Work(ctx, jobs) })
	err := group.Wait()
	close(rows)
	if writeErr := <-written; writeErr != nil {
		return writeErr
	}
	return err
}

func (s *session) askMissing(
	ctx context.Context, g record.Guard, order []int32, recorded []bool, jobs chan<- adapter.Job, rows chan<- finishedRow,
) error {
	for position, index := range order {
		if recorded[index] {
			continue
		}
		entry, err := s.Cases.At(int(index))
		if err != nil {
			return err
		}
		row := record.Row{Guard: g.Name, Corpus: entry.Source.Name, Line: entry.Source.Line}
		if row.Case, err = factsOf(entry, s.Cases); err != nil {
			return err
		}
		finish := func(result adapter.Result) {
			row.Failure, row.Answers = string(result.Failure), answersOf(result, entry.Case.Payload)
			row.Outcome = row.Judge(g)
			rows <- finishedRow{row, index, result.Detail}
		}

		if !g.Covers(row.Surface, row.Category) {
			finish(adapter.Result{})
			continue
		}
		select {
		case jobs <- adapter.Job{Requests: requestsOf(entry.Case.Payload, position), Name: row.ID, Done: finish}:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// shownFailures is how many failures of one guard are explained to the user.
const shownFailures = 3

// writeRows takes rows until the channel closes. After a failed write it calls
// stop and discards the rest, so that no sender is left waiting.
func (s *session) writeRows(guardIndex int, rows <-chan finishedRow, stop func()) (err error) {
	recorded, done, failures := s.recorded[guardIndex], 0, 0
	for _, has := range recorded {
		if has {
			done++
		}
	}
	for row := range rows {
		if err != nil {
			continue
		}
		// A slow guard's rows are saved one by one, a quick one's in batches.
		if err = s.out.Append(row.Row); err == nil && len(rows) == 0 {
			err = s.out.Flush()
		}
		if err != nil {
			stop()
			continue
		}
		recorded[row.index] = true
		s.appended++
		done++
		s.Progress(row.Guard, done, len(recorded))

		if row.Failure == "" {
			continue
		}
		if failures++; failures <= shownFailures {
			s.Warn(fmt.Sprintf("guard %s, case %s: %s: %s", row.Guard, row.ID, row.Failure, row.detail))
		} else if failures == shownFailures+1 {
			s.Warn(fmt.Sprintf("guard %s: further failures are counted, not shown", row.Guard))
		}
	}
	return err
}
