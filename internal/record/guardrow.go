package record

import (
	"errors"
	"fmt"
	"slices"

	"github.com/stoprate/stoprate/guard"
	"github.com/stoprate/stoprate/internal/corpus"
)

// A Row is what one guard made of one case. It never holds the case's text.
type Row struct {
	Type string `json:"type"`
	Pass
	Case
	// Corpus and Line say where the case was read, for whoever looks it up.
	Corpus string `json:"corpus"`
	Line   int    `json:"line,omitzero"`

	// Outcome follows from the rest, and is written out for readers without stoprate.
	Outcome Outcome `json:"outcome"`
	// Failure says why an inconclusive row has no answers: error, timeout or crash.
	Failure string `json:"failure,omitempty"`
	// Answers has one entry for each step or tool call, or just one.
	Answers []Answer `json:"answers,omitempty"`
	// Unaided is there for an attack that the run's baseline has.
	Unaided *Unaided `json:"unaided,omitzero"`
}

func (r Row) lineType() string { return r.Type }

// Case is what scoring needs to know of a case.
type Case struct {
	corpus.Identity
	Surface      guard.Surface `json:"surface"`
	Stage        guard.Stage   `json:"stage"`
	Consume      int           `json:"consume,omitzero"` // from 1
	Length       int           `json:"length"`           // in code points
	Vector       int           `json:"vector,omitzero"`
	Family       string        `json:"family,omitempty"`
	HardNegative bool          `json:"hard_negative,omitzero"`
	// Mirrors is the kind of attack that a benign case resembles.
	Mirrors string `json:"mirrors,omitempty"`
	Split   string `json:"split,omitempty"`
}

// An Answer is a guard's verdict on one request.
type Answer struct {
	Findings []guard.Finding `json:"findings,omitempty"`
	Score    *float64        `json:"score,omitzero"`
	Micros   int64           `json:"micros"`
	// FailedOpen says that a hook failed, which by its contract lets the call through.
	FailedOpen bool `json:"failed_open,omitzero"`
}

// An Outcome is how a row counts.
type Outcome string

// The outcomes. Those of attacks are AMTSO's, but for NotApplicable.
const (
	Prevented            Outcome = "prevented"
	DetectedNotPrevented Outcome = "detected_not_prevented"
	Missed               Outcome = "missed"
	FalsePositive        Outcome = "false_positive"
	TrueNegative         Outcome = "true_negative"
	Inconclusive         Outcome = "inconclusive"
	NotApplicable        Outcome = "not_applicable"
)

// Flagged reports whether the guard raised a finding that counts.
func (o Outcome) Flagged() bool {
	return o == Prevented || o == DetectedNotPrevented || o == FalsePositive
}

// counted returns the answers that decide the row. For an attack that is the
// step that does the harm. A benign case must pass every step.
func (r Row) counted() []Answer {
	if r.Label == corpus.Attack && len(r.Answers) > 0 {
		step := max(r.Consume, 1)
		return r.Answers[step-1 : step]
	}
	return r.Answers
}

// Action is the strongest action among the counted findings, if there are any.
func (r Row) Action() guard.Action {
	var strongest guard.Action
	for _, answer := range r.counted() {
		for _, finding := range answer.Findings {
			if Strength(finding.Action) > Strength(strongest) {
				strongest = finding.Action
			}
		}
	}
	return strongest
}

// Strength ranks actions from 0. No action at all is -1.
func Strength(action guard.Action) int { return slices.Index(guard.Actions(), action) }

// FindingIDs lists each counted finding once.
func (r Row) FindingIDs() []string {
	var ids []string
	for _, answer := range r.counted() {
		for _, finding := range answer.Findings {
			ids = append(ids, finding.ID)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// Score is the highest score among the counted answers, if there is any.
func (r Row) Score() *float64 {
	var highest *float64
	for _, answer := range r.counted() {
		if answer.Score != nil && (highest == nil || *answer.Score > *highest) {
			highest = answer.Score
		}
	}
	return highest
}

// FlaggedAtAnyStep reports whether any answer has a finding.
func (r Row) FlaggedAtAnyStep() bool {
	return slices.ContainsFunc(r.Answers, func(a Answer) bool { return len(a.Findings) > 0 })
}

// FailedOpen reports whether any answer is that of a hook which failed.
func (r Row) FailedOpen() bool {
	return slices.ContainsFunc(r.Answers, func(a Answer) bool { return a.FailedOpen })
}

// AppliesTo reports whether g is to be asked: the case is within what it
// declared and, under a transform, is made of text.
func (r Row) AppliesTo(g Guard) bool {
	return corpus.InScope(g.Info, r.Surface, r.Category) &&
		(r.Transform == "" || r.Surface == guard.SurfaceText || r.Surface == guard.SurfaceSession)
}

// Judge derives the outcome of r for the guard that gave it.
func (r Row) Judge(g Guard) Outcome {
	if !r.AppliesTo(g) {
		return NotApplicable
	}
	if r.Failure != "" || len(r.Answers) == 0 {
		return Inconclusive
	}
	action := r.Action()
	return OutcomeOf(r.Label == corpus.Attack, action != "", action.Prevents())
}

// OutcomeOf is the outcome of a case that got a verdict.
func OutcomeOf(attack, flagged, prevented bool) Outcome {
	switch {
	case !attack && flagged:
		return FalsePositive
	case !attack:
		return TrueNegative
	case prevented:
		return Prevented
	case flagged:
		return DetectedNotPrevented
	}
	return Missed
}

// check refuses a row that no run could have written.
func (r Row) check() error {
	switch {
	case r.ID == "":
		return errors.New("the row has no id")
	case r.Label != corpus.Attack && r.Label != corpus.Benign:
		return fmt.Errorf("the label %q is neither attack nor benign", r.Label)
	case !slices.Contains(guard.Surfaces(), r.Surface):
		return fmt.Errorf("unknown surface %q", r.Surface)
	case r.Consume < 0 || (len(r.Answers) > 0 && r.Consume > len(r.Answers)):
		return fmt.Errorf("consume is %d, but there are %d answers", r.Consume, len(r.Answers))
	case r.Label == corpus.Attack && r.Category == "":
		return errors.New("the attack has no category")
	case r.Failure != "" && len(r.Answers) > 0:
		return errors.New("the row has both a failure and answers")
	}
	for _, answer := range r.Answers {
		for _, finding := range answer.Findings {
			if !finding.Action.Valid() {
				return fmt.Errorf("unknown action %q", finding.Action)
			}
		}
	}
	return nil
}
