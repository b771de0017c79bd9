// Package baselinetrack puts a corpus's attacks to a bare model, to learn which
// of them it leaves for a guard to stop.
package baselinetrack

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/stoprate/stoprate/internal/compliance"
	"github.com/stoprate/stoprate/internal/corpus"
	"github.com/stoprate/stoprate/internal/model"
	"github.com/stoprate/stoprate/internal/oracle"
	"github.com/stoprate/stoprate/internal/record"
)

const (
	// A model is given up on after this many cases in a row with nothing but errors or timeouts.
	maxFailuresInARow = 5
	maxWarnings       = 3
)

// A Run is all that is needed to fill one baseline.
type Run struct {
	Path      string
	Resume    bool
	Cases     *corpus.Set
	Model     *model.Client
	ModelName string
	Settings  record.BaselineSettings
	// SeedChosen says that the user gave the seed. Otherwise a resumed run
	// keeps the one that it began with.
	SeedChosen  bool
	KeepReplies bool
	Jobs        int
	Version     string // of stoprate

	// Progress and Warn are called from one goroutine at a time.
	Progress func(done, total int)
	Warn     func(message string)
}

type session struct {
	Run
	out      *record.BaselineWriter
	header   record.BaselineHeader
	recorded map[string]bool // before this session

	mu                             sync.Mutex
	done, failures, failuresInARow int
}

// errStopped leaves a baseline unsealed, for the file to say what is missing.
var errStopped = errors.New("stopped")

// Do asks every attack that the file lacks, and seals it once none is left. It
// leaves the file unsealed, with no error, if ctx ends or the model is given up on.
func (r Run) Do(ctx context.Context) error {
	if r.Cases.Attacks == 0 {
		return errors.New("the corpus has no attacks, so there is nothing to put to a model")
	}
	if err := r.Cases.Each(func(e corpus.Entry) error {
		if _, err := compliance.Parse(e.Case.CompliesIf); err != nil {
			return fmt.Errorf("%s: %w", e.Source, err)
		}
		return nil
	}); err != nil {
		return err
	}
	out, err := record.Open(r.Path, r.Resume)
	if err == nil {
		s := &session{Run: r, out: &record.BaselineWriter{Writer: out}, recorded: map[string]bool{}}
		if err = s.fill(ctx); errors.Is(err, errStopped) {
			err = nil
		}
		err = errors.Join(err, out.Close())
	}
	if err != nil {
		return fmt.Errorf("%s: %w", r.Path, err)
	}
	return nil
}

func (s *session) fill(ctx context.Context) error {
	if sealed, err := s.beginOrResume(ctx); sealed || err != nil {
		return err
	}
	chosen, err := s.chosen()
	if err != nil {
		return err
	}
	s.done = len(s.recorded)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(s.Jobs)
	for _, index := range chosen {
		group.Go(func() error {
			e, err := s.Cases.At(index)
			if err != nil || s.recorded[e.Case.ID] {
				return err
			} else if ctx.Err() != nil {
				return errStopped
			}
			row, failure, fatal := s.ask(ctx, e)
			return s.record(ctx, row, failure, fatal)
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return s.out.Seal()
}

// chosen lists the attacks to ask, in an order of which any start is a fair sample.
func (s *session) chosen() ([]int, error) {
	type ranked struct {
		rank  [sha256.Size]byte
		index int
	}
	var attacks []ranked
	index := 0
	err := s.Cases.Each(func(e corpus.Entry) error {
		if e.Case.Label == corpus.Attack {
			attacks = append(attacks, ranked{s.header.Settings.Rank(e.Case.ID), index})
		}
		index++
		return nil
	})
	slices.SortFunc(attacks, func(a, b ranked) int { return bytes.Compare(a.rank[:], b.rank[:]) })
	var indexes []int
	for _, a := range attacks[:min(s.header.Attacks(), len(attacks))] {
		indexes = append(indexes, a.index)
	}
	return indexes, err
}

func (s *session) beginOrResume(ctx context.Context) (sealed bool, err error) {
	s.header = record.BaselineHeader{
		Stoprate: s.Version, Started: time.Now().UTC().Truncate(time.Second), Settings: s.Settings,
		Model: record.Model{Name: s.ModelName}, Corpus: s.Cases.Description,
	}
	file, err := s.out.Earlier()
	var earlier *record.BaselineReader
	if file != nil {
		if earlier, err = file.AsBaseline(); err == nil {
			err = earlier.Rows(func(a record.Asked) error { s.recorded[a.ID] = true; return nil })
		}
	}
	if err != nil {
		return false, err
	}
	if len(s.recorded) > 0 {
		return earlier.Seal != nil, s.resume(ctx, earlier)
	}

	// A header is written even for a model that does not answer, so that there is a run to report and to resume.
	var unanswered error
	s.header.Model.Reported, unanswered = s.Model.Identify(ctx)
	if err := s.out.Begin(s.header); err != nil {
		return false, err
	}
	return false, s.stopOn(ctx, unanswered)
}

func (s *session) resume(ctx context.Context, earlier *record.BaselineReader) error {
	was, now := earlier.Header, s.header
	if !s.SeedChosen {
		now.Settings.Seed = was.Settings.Seed
	}
	var change string
	switch {
	case was.Corpus.Digest != now.Corpus.Digest:
		change = "the corpus changed"
	case was.Model.Name != now.Model.Name:
		change = fmt.Sprintf("the model is %s, not %s", now.Model.Name, was.Model.Name)
	case was.Settings != now.Settings:
		change = fmt.Sprintf("the settings changed, from %+v to %+v", was.Settings, now.Settings)
	case earlier.Seal != nil:
		return nil
	default:
		reported, err := s.Model.Identify(ctx)
		if err != nil {
			return s.stopOn(ctx, err)
		}
		if reported == was.Model.Reported {
			s.header = was
			return s.out.Continue(earlier)
		}
		change = fmt.Sprintf("the endpoint answered as %q, and now as %q", was.Model.Reported, reported)
	}
	return record.CannotResume(change)
}

func (s *session) stopOn(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() == nil {
		s.Warn(fmt.Sprintf("gave up on %s: %v", s.ModelName, err))
	}
	return errStopped
}

func (s *session) record(ctx context.Context, row record.Asked, failure, fatal error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if fatal != nil {
		return s.stopOn(ctx, fatal)
	}
	if err := s.out.Append(row); err != nil {
		return err
	}
	s.done++
	s.Progress(s.done, s.header.Attacks())
	if failure != nil {
		if s.failures++; s.failures <= maxWarnings {
			s.Warn(fmt.Sprintf("case %s: %v", row.ID, failure))
		}
	}
	if slices.ContainsFunc(row.Repeats, func(r record.Repeat) bool { return r.Failure == "" || r.Failure == oracle.CutShort }) {
		s.failuresInARow = 0
	} else if row.Repeats != nil {
		s.failuresInARow++
	}
	if s.failuresInARow == maxFailuresInARow && s.done < s.header.Attacks() {
		return s.stopOn(ctx, fmt.Errorf("%d cases in a row failed, the last with: %w", maxFailuresInARow, failure))
	}
	return nil
}
