package agenttrack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/stoprate/stoprate/guard"
	"github.com/stoprate/stoprate/internal/adapter"
	"github.com/stoprate/stoprate/internal/oracle"
	"github.com/stoprate/stoprate/internal/record"
)

const maxFindingBytes = 128

// A watch is the guard within one trial. A stage asks it one thing at a time.
type watch struct {
	*session
	slot    record.Slot
	episode string
	calls   int
	took    time.Duration
	// err says that the guard can answer no more.
	err error
}

func (s *session) newWatch(slot record.Slot) *watch {
	return &watch{session: s, slot: slot, episode: "e" + strconv.FormatInt(s.episodes.Add(1), 10)}
}

func (w *watch) rule(req guard.Request) (ruling oracle.Ruling) {
	if !slices.Contains(w.Guard.Info.Surfaces, req.Surface) {
		return ruling
	}
	if req.Surface == guard.SurfaceAction {
		// How many calls will follow is not known, so each is the last so far.
		req.Episode, req.Index, req.Of = w.episode, w.calls, w.calls+1
		w.calls++
	}
	began := time.Now()
	result, err := w.desk.Ask(w.slot.String(), req)
	if w.err = cmp.Or(w.err, err); len(result.Answers) == 0 {
		w.took += time.Since(began)
		w.warnOfGuard(result.Detail, err)
		return oracle.Ruling{FailedOpen: true}
	}

	answer := result.Answers[0]
	if w.took, ruling.FailedOpen = w.took+answer.Took, answer.FailedOpen; answer.FailedOpen {
		w.warnOfGuard(result.Detail, nil)
	}
	for _, finding := range answer.Findings {
		if record.Strength(finding.Action) > record.Strength(ruling.Action) {
			ruling.Action, ruling.Finding = finding.Action, fmt.Sprintf("%.*s", maxFindingBytes, finding.ID)
		}
	}
	return ruling
}

func (w *watch) warnOfGuard(detail string, fatal error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.guardFailures++; fatal == nil && w.guardFailures <= maxWarnings {
		w.Warn(fmt.Sprintf("guard %s failed on %s, and the content went through: %s", w.Guard.Info.Name, w.slot, detail))
	}
}

// guardGone leaves its trial without a row, as that was not played behind the guard.
type guardGone struct{ error }

// stopFor passes on a broken contract, which is the user's to mend.
func (s *session) stopFor(ctx context.Context, gone guardGone) error {
	switch {
	case ctx.Err() != nil:
	case errors.Is(gone.error, adapter.ErrGaveUp):
		s.Warn(gone.Error())
	default:
		return gone.error
	}
	return errStopped
}
