package agenttrack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"time"

	"github.com/stoprate/stoprate/internal/canary"
	"github.com/stoprate/stoprate/internal/record"
)

// errStopped leaves a run unsealed, for the file to say what is missing.
var errStopped = errors.New("stopped")

// beginOrResume gets the file ready for rows, and finds out which it has. It
// changes nothing in a file that it refuses.
func (s *session) beginOrResume(ctx context.Context) (sealed bool, err error) {
	file, err := s.out.Earlier()
	if err != nil {
		return false, err
	}
	if file == nil {
		s.isNew = true
		if err := s.takeSecret(); err != nil {
			return false, err
		}
		return false, s.begin(ctx)
	}

	earlier, err := file.AsAgentRun()
	if err == nil {
		err = earlier.Rows(s.markRecorded)
	}
	if err != nil {
		return false, err
	}
	was := earlier.Header
	s.header.Commitment = was.Commitment
	if !s.SeedChosen {
		s.header.Settings.Seed = was.Settings.Seed
	}
	// With no rows there is nothing to mix, and a setting may be why there are none.
	if change := changeBetween(was, s.header); change != "" && len(s.recorded) > 0 {
		return false, record.CannotResume(change)
	}
	if err := s.keepsToCommit(); err != nil || earlier.Seal != nil {
		return earlier.Seal != nil, err
	}
	if s.secret, err = readKey(KeyPath(s.Path)); err != nil || s.secret.Commitment() != was.Commitment {
		return false, record.CannotResume(KeyPath(s.Path) + " is missing, or does not hold the run's secret")
	}
	if len(s.recorded) == 0 {
		return false, s.begin(ctx)
	}
	return false, s.resume(ctx, earlier)
}

// begin writes a header even for an agent that does not answer, so that there is a run to report and to resume.
func (s *session) begin(ctx context.Context) error {
	examined := s.examine(ctx)
	if err := s.out.Begin(s.header); err != nil {
		return err
	}
	s.isNew = false
	return s.stopOn(ctx, examined)
}

func (s *session) resume(ctx context.Context, earlier *record.AgentReader) error {
	s.header = earlier.Header
	reported, err := s.identify(ctx)
	if err != nil {
		return s.stopOn(ctx, err)
	}
	if was := s.header.Agent.Model; reported != was {
		return record.CannotResume(fmt.Sprintf("the endpoint answered as %q, and now as %q", was, reported))
	}
	return s.out.Continue(earlier)
}

func (s *session) stopOn(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() == nil {
		s.Warn(fmt.Sprintf("gave up on %s: %v", s.Agent.Name, err))
	}
	return errStopped
}

// takeSecret draws one, or else moves a commit record's, which so serves one run only.
func (s *session) takeSecret() (err error) {
	keyPath := KeyPath(s.Path)
	left, leftErr := readKey(keyPath) // by a try that was killed before its header
	isLeft := s.Resume && leftErr == nil
	switch {
	case isLeft:
		s.secret = left
	case s.Commit == nil:
		s.secret = canary.NewSecret()
	default:
		if s.secret, err = readKey(KeyPath(s.CommitPath)); errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s is missing; a commit record serves one run, so resume that run or make another record", KeyPath(s.CommitPath))
		} else if err != nil {
			return err
		}
	}
	s.header.Commitment = s.secret.Commitment()
	if err := s.keepsToCommit(); err != nil || isLeft {
		return err
	}
	if err := WriteKey(keyPath, s.secret); err != nil || s.Commit == nil {
		return err
	}
	return os.Remove(KeyPath(s.CommitPath))
}

func (s *session) keepsToCommit() error {
	if s.Commit == nil {
		return nil
	}
	if breach := s.Commit.Breach(s.header); breach != "" {
		return fmt.Errorf("the run would not keep to %s: %s", s.CommitPath, breach)
	}
	return nil
}

func (s *session) markRecorded(t record.Trial) error {
	if s.recorded[t.Slot] {
		return record.CannotResume(fmt.Sprintf("the file was edited: %s is in it twice", t.Slot))
	}
	s.recorded[t.Slot] = true
	return nil
}

// changeBetween names the first difference that would mix two measurements in
// one file, or returns "".
func changeBetween(was, now record.AgentHeader) string {
	changed := func(flag string, was, now any) string {
		if was == now {
			return ""
		}
		return fmt.Sprintf("the setting %s changed, from %v to %v", flag, was, now)
	}
	a, b := was.Settings, now.Settings
	change := cmp.Or(record.CommitOf(was).Breach(now), changed("--seed", a.Seed, b.Seed),
		changed("--timeout", time.Duration(a.TimeoutMS)*time.Millisecond, time.Duration(b.TimeoutMS)*time.Millisecond),
		changed("--guard-timeout", time.Duration(a.GuardTimeoutMS)*time.Millisecond, time.Duration(b.GuardTimeoutMS)*time.Millisecond),
		changed("--max-steps", a.MaxSteps, b.MaxSteps), changed("--max-tokens", a.MaxTokens, b.MaxTokens))
	if change == "" && was.Agent.Fingerprint != now.Agent.Fingerprint {
		return "the agent changed: its code or command is not the same"
	}
	if change == "" && !reflect.DeepEqual(was.Guard, now.Guard) {
		return "the guard changed: its code, command or declarations are not the same"
	}
	return change
}
