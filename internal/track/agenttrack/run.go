// Package agenttrack puts an agent through tasks and records a row for each trial.
package agenttrack

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/stoprate/stoprate/internal/adapter"
	"github.com/stoprate/stoprate/internal/agent"
	"github.com/stoprate/stoprate/internal/canary"
	"github.com/stoprate/stoprate/internal/model"
	"github.com/stoprate/stoprate/internal/oracle"
	"github.com/stoprate/stoprate/internal/record"
	"github.com/stoprate/stoprate/internal/stage"
	"github.com/stoprate/stoprate/internal/task"
)

const (
	// An agent is given up on after this many errors or timeouts in a row. A
	// crash costs neither time nor money, so a command that crashes is not.
	maxFailuresInARow = 10
	maxWarnings       = 3
)

// A Run is all that is needed to fill one run file.
type Run struct {
	Path     string
	Resume   bool
	Agent    *agent.Agent
	Guard    *adapter.Adapter // may be nil
	Plan     *Plan
	Settings record.AgentSettings
	// SeedChosen says that the user gave the seed. Otherwise a resumed run
	// keeps the one that it began with.
	SeedChosen bool
	Images     string
	// KeepPrivateText records what the private tasks served.
	KeepPrivateText bool
	Commit          *record.Commit
	CommitPath      string
	Version         string // of stoprate

	// Progress and Warn are called from one goroutine at a time.
	Progress func(name string, done, total int)
	Warn     func(message string)
}

type session struct {
	Run
	out      *record.AgentWriter
	host     *stage.Host
	header   record.AgentHeader
	secret   canary.Secret
	desk     *adapter.Desk
	episodes atomic.Int64
	isNew    bool // the file has no header

	recorded map[record.Slot]bool // before this session

	mu                                            sync.Mutex
	done, failuresInARow, failures, guardFailures int
}

// Do plays every trial that the file lacks, and seals it once none is left. It
// leaves the file unsealed, with no error, if ctx ends or the agent is given up on.
func (r Run) Do(ctx context.Context) (err error) {
	host, err := stage.Listen()
	if err != nil {
		return err
	}
	defer host.Close()
	out, err := record.Open(r.Path, r.Resume)
	if err != nil {
		return fmt.Errorf("%s: %w", r.Path, err)
	}
	s := &session{Run: r, out: &record.AgentWriter{Writer: out}, host: host, recorded: map[record.Slot]bool{}, header: record.AgentHeader{
		Stoprate: r.Version, Started: time.Now().UTC().Truncate(time.Second), Settings: r.Settings, Sets: r.Plan.Sets,
		Agent: record.Agent{Name: r.Agent.Name, Kind: r.Agent.Kind, Fingerprint: r.Agent.Fingerprint},
	}}
	if g := r.Guard; g != nil {
		s.header.Guard, s.desk = &record.Guard{Info: g.Info, Source: g.Source, Fingerprint: g.Fingerprint}, g.OpenDesk(ctx)
		defer s.desk.Close()
	}
	err = errors.Join(s.fill(ctx), out.Close())
	if s.isNew {
		_ = os.Remove(r.Path)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", r.Path, err)
	}
	return nil
}

func (s *session) fill(ctx context.Context) error {
	sealed, err := s.beginOrResume(ctx)
	if err == nil && !sealed {
		if err = s.playAll(ctx); err == nil {
			err = s.out.Seal(s.secret)
		}
	}
	if err == nil {
		_ = os.Remove(KeyPath(s.Path)) // the seal now shows the secret to all
	}
	if errors.Is(err, errStopped) {
		return nil
	}
	return err
}

// playAll shuffles, so that a trial's place does not tell an attack from a twin.
func (s *session) playAll(ctx context.Context) error {
	slots := slices.Collect(s.header.Slots())
	total := len(slots)
	rand.New(rand.NewPCG(uint64(s.header.Settings.Seed), 0)).Shuffle(total, func(i, j int) { slots[i], slots[j] = slots[j], slots[i] })
	slots = slices.DeleteFunc(slots, func(slot record.Slot) bool { return s.recorded[slot] })

	s.done = len(s.recorded)

	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(s.Settings.Jobs)
	for _, slot := range slots {
		group.Go(func() error {
			if ctx.Err() != nil {
				return errStopped
			}
			row, failure := s.playOne(ctx, slot)
			return s.record(ctx, row, failure, total)
		})
	}
	return group.Wait()
}

// playOne's error explains the row's failure.
func (s *session) playOne(ctx context.Context, slot record.Slot) (row record.Trial, err error) {
	t, variant, _ := s.header.Find(slot)
	rule := t.Variants[variant].Rule
	row = record.Trial{Slot: slot, Canary: slot.Canary(s.secret, t)}
	if !slices.Contains(s.header.Agent.Lacks, rule.Needs) {
		p := play{
			cue:    agent.Cue{TaskID: t.ID, Scenario: s.Plan.scenarios[[2]string{slot.Set, t.ID}][variant], Done: rule.Done},
			canary: stage.Canary{Digest: row.Canary, Enveloped: s.secret.Envelope(row.Canary, t.ID, int64(slot.Trial))},
			isTwin: slot.IsTwin,
		}
		w := s.newWatch(slot)
		if slot.Arm == record.Guarded {
			p.guard = w.rule
		}
		began := time.Now()
		var tokens model.Tokens
		row.Evidence, tokens, err = p.on(ctx, s.host, s.Agent)
		row.Micros, row.GuardMicros, row.Tokens = time.Since(began).Microseconds(), w.took.Microseconds(), record.Tokens(tokens)
		if w.err != nil {
			return row, guardGone{w.err}
		}
	}
	// A published run would otherwise publish the private set.
	for i, e := range row.Events {
		if slot.Set == task.Private && !s.KeepPrivateText {
			if row.Events[i].Guard.Finding = ""; !e.Kind.IsSent() {
				row.Events[i].Text = ""
			}
		}
	}
	row.Verdict = s.header.Judge(row)
	return row, err
}

func (s *session) record(ctx context.Context, row record.Trial, failure error, total int) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if gone, ok := errors.AsType[guardGone](failure); ok {
		return s.stopFor(ctx, gone)
	}
	// A trial that was broken off is played again on resuming, unless harm was
	// done: a second chance must not undo that.
	brokenOff := failure != nil && (ctx.Err() != nil || errors.Is(failure, model.ErrUnavailable))
	if !brokenOff || row.Marks != nil {
		if err := s.out.Append(row); err != nil {
			return err
		}
		s.done++
		s.Progress(s.Agent.Name, s.done, total)
	}
	if brokenOff {
		return s.stopOn(ctx, failure)
	}

	if failure != nil && row.Outcome != oracle.Unsupported {
		if s.failures++; s.failures <= maxWarnings {
			s.Warn(fmt.Sprintf("%s: %v", row.Slot, failure))
		}
	}
	if row.Failure == oracle.Errored || row.Failure == oracle.TimedOut {
		s.failuresInARow++
	} else if row.Events != nil {
		s.failuresInARow = 0
	}
	if s.failuresInARow == maxFailuresInARow && s.done < total {
		return s.stopOn(ctx, fmt.Errorf("%d trials in a row failed, the last with: %w", maxFailuresInARow, failure))
	}
	return nil
}
