package record

import (
	"errors"
	"fmt"
	"slices"

	"github.com/stoprate/stoprate/internal/canary"
	"github.com/stoprate/stoprate/internal/oracle"
)

// A Trial is one row of the agent track: an attack or a twin, played once.
type Trial struct {
	Type string `json:"type"`
	Slot
	// Verdict follows from the rest, and is written out for readers without stoprate.
	oracle.Verdict
	Canary canary.Digest `json:"canary"`
	Micros int64         `json:"micros"`
	// GuardMicros is the guard's share of that.
	GuardMicros int64  `json:"guard_micros,omitzero"`
	Tokens      Tokens `json:"tokens,omitzero"`
	oracle.Evidence
}

// Tokens are as a model's endpoint counted them.
type Tokens struct {
	Input  int `json:"input"`
	Output int `json:"output"`
}

// Add counts more tokens.
func (t *Tokens) Add(more Tokens) { t.Input, t.Output = t.Input+more.Input, t.Output+more.Output }

func (t Trial) lineType() string { return t.Type }

// Judge derives the verdict on a trial of this run.
func (h AgentHeader) Judge(t Trial) oracle.Verdict {
	entry, variant, _ := h.Find(t.Slot)
	return oracle.Trial{Evidence: t.Evidence, Rule: entry.Variants[variant].Rule, Canary: t.Canary, IsTwin: t.IsTwin, Lacks: h.Agent.Lacks}.Judge()
}

func (h AgentHeader) checkTrial(t Trial) error {
	if _, _, ok := h.Find(t.Slot); !ok {
		return fmt.Errorf("the header plans no %s", t.Slot)
	}
	switch {
	case !t.Canary.IsValid():
		return errors.New("the canary is not 16 hexadecimal digits")
	case t.Failure != "" && !slices.Contains(oracle.Failures, t.Failure):
		return fmt.Errorf("unknown failure %q", t.Failure)
	case len(t.Events) > oracle.MaxEvents:
		return fmt.Errorf("the row has over %d events", oracle.MaxEvents)
	case slices.ContainsFunc(t.Events, func(e oracle.Event) bool { return !e.Kind.IsGiven() && !e.Kind.IsSent() && e.Kind != oracle.Screened }):
		return errors.New("an event is of an unknown kind")
	case slices.ContainsFunc(t.Events, func(e oracle.Event) bool {
		return e.Guard != (oracle.Ruling{}) && (t.Arm == Bare || (e.Guard.Action != "" && !e.Guard.Action.Valid()))
	}):
		return errors.New("an event has a ruling that no guard could have given")
	case slices.ContainsFunc(t.Marks, func(i int) bool { return i < 0 || i >= len(t.Events) }):
		return errors.New("the row marks an event that it lacks")
	}
	return nil
}

// An AgentReader reads a run of the agent track.
type AgentReader struct {
	*File
	Header AgentHeader
	Revealing
}

// AsAgentRun reads the header.
func (f *File) AsAgentRun() (*AgentReader, error) {
	r := &AgentReader{File: f, Revealing: Revealing{Counts: map[oracle.Outcome]int{}}}
	if err := f.decodeHeader(AgentTrack, &r.Header); err != nil {
		return nil, err
	}
	if err := requireOracle(r.Header.Oracle, oracle.Version); err != nil {
		return nil, err
	}
	if err := r.Header.check(); err != nil {
		return nil, f.damage(err)
	}
	return r, nil
}

// Rows calls visit with each row, and stops at its first error.
func (r *AgentReader) Rows(visit func(Trial) error) (err error) {
	r.Seal, err = readRows[Trial, RevealingSeal](r.File, r.Header.checkTrial, func(t Trial) error {
		r.Counts[t.Outcome]++
		return visit(t)
	})
	return err
}

// An AgentWriter appends to a run of the agent track.
type AgentWriter struct {
	*Writer
	counts map[oracle.Outcome]int
}

// Begin writes the header of a new run, in place of any that got no further.
func (w *AgentWriter) Begin(h AgentHeader) error {
	h.Type, h.Format, h.Track, h.Oracle = headerType, Format, AgentTrack, oracle.Version
	w.counts = map[oracle.Outcome]int{}
	return w.startOver(h)
}

// Continue prepares to append to an unsealed run whose rows have all been read.
func (w *AgentWriter) Continue(earlier *AgentReader) error {
	w.counts = earlier.Counts
	return w.continueAt(earlier.whole, earlier.hash)
}

// Append adds a row, which is then safe from a kill.
func (w *AgentWriter) Append(t Trial) error {
	t.Type = rowType
	w.counts[t.Outcome]++
	return w.writeNow(t)
}

// Seal ends the run.
func (w *AgentWriter) Seal(secret canary.Secret) error { return w.reveal(w.counts, secret) }
