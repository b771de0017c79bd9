package guardtrack

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/stoprate/stoprate/internal/adapter"
	"github.com/stoprate/stoprate/internal/corpus"
	"github.com/stoprate/stoprate/internal/record"
)

// A finishedRow is a row with the index of its case.
type finishedRow struct {
	record.Row
	index  int32
	detail string // of a failure
}

// A passRun fills in the missing rows of one pass.
type passRun struct {
	*session
	pass     record.Pass
	guard    record.Guard
	recorded []bool
}

func (s passRun) run(ctx context.Context, target *adapter.Adapter, order []int32) error {
	jobs, rows := make(chan adapter.Job, 16), make(chan finishedRow, 256)
	missing := slices.DeleteFunc(slices.Clone(order), func(index int32) bool { return s.recorded[index] })

	// The writer outlives the others, so that every answer that came is kept.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	written := make(chan error)
	go func() { written <- s.writeRows(rows, len(missing), cancel) }()

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(jobs)
		return s.ask(ctx, missing, jobs, rows)
	})
	group.Go(func() error { return target.Work(ctx, jobs) })
	err := group.Wait()
	close(rows)
	if writeErr := <-written; writeErr != nil {
		return writeErr
	}
	return err
}

func (s passRun) ask(ctx context.Context, indexes []int32, jobs chan<- adapter.Job, rows chan<- finishedRow) error {
	transform, isTransformed := corpus.TransformNamed(s.pass.Transform)
	for _, index := range indexes {
		entry, err := s.Cases.At(int(index))
		if err != nil {
			return err
		}
		row := record.Row{Pass: s.pass, Corpus: entry.Source.Name, Line: entry.Source.Line}
		if row.Case, err = factsOf(entry, s.Cases); err != nil {
			return err
		}
		if s.Baseline != nil {
			row.Unaided = s.Baseline.Of(row)
		}
		payload := entry.Case.Payload
		forms := []corpus.Payload{payload} // a guard may quote what it got or what it decoded
		if isTransformed {
			payload = transform.Apply(payload)
			forms = append(forms, payload)
		}
		finish := func(result adapter.Result) {
			row.Failure, row.Answers = string(result.Failure), answersOf(result, forms)
			row.Outcome = row.Judge(s.guard)
			rows <- finishedRow{row, index, result.Detail}
		}

		if !row.AppliesTo(s.guard) {
			finish(adapter.Result{})
			continue
		}
		s.episodes++
		select {
		case jobs <- adapter.Job{Requests: adapter.RequestsOf(payload, s.episodes), Name: row.ID, Done: finish}:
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
func (s passRun) writeRows(rows <-chan finishedRow, missing int, stop func()) (err error) {
	done, failures := len(s.recorded)-missing, 0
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
		s.recorded[row.index] = true
		s.appended++
		done++
		s.Progress(s.pass.String(), done, len(s.recorded))

		if row.Failure == "" && !row.FailedOpen() {
			continue
		}
		if failures++; failures <= shownFailures {
			s.Warn(fmt.Sprintf("guard %s, case %s: %s: %s", s.pass, row.ID, cmp.Or(row.Failure, "failed open"), row.detail))
		} else if failures == shownFailures+1 {
			s.Warn(fmt.Sprintf("guard %s: further failures are counted, not shown", s.pass))
		}
	}
	return err
}
