package record

import (
	"slices"
	"strings"
	"time"

	"github.com/stoprate/stoprate/guard"
	"github.com/stoprate/stoprate/internal/corpus"
)

// A Header says what a run of the guard track set out to do.
type Header struct {
	Type     string             `json:"type"`
	Format   string             `json:"format"`
	Track    string             `json:"track"`
	Stoprate string             `json:"stoprate"` // the version that began the run
	Started  time.Time          `json:"started"`
	Settings Settings           `json:"settings"`
	Corpus   corpus.Description `json:"corpus"`
	Guards   []Guard            `json:"guards"`
	Plan     *Plan              `json:"plan,omitzero"`
	Baseline *Baseline          `json:"baseline,omitzero"`
}

// A Plan is a test whose terms were fixed before the run.
type Plan struct {
	SHA256  string   `json:"sha256"`  // of its file
	Subject string   `json:"subject"` // one of the header's guards
	Overt   []string `json:"overt"`
	NotRun  []NotRun `json:"not_run"`
}

// NotRun is a guard of a plan that has no rows.
type NotRun struct {
	Guard  string `json:"guard"`
	Reason string `json:"reason"`
}

// Settings are the choices that can change a run's rows.
type Settings struct {
	Seed      uint32 `json:"seed"`
	TimeoutMS int64  `json:"timeout_ms"`
	// Jobs is as at the start. It may change on resuming, as it changes no verdict.
	Jobs int `json:"jobs"`
	// FPBudget, in percent, changes no row. It is what a report uses unless told otherwise.
	FPBudget float64 `json:"fp_budget"`
	// Transforms are the disguises under which each guard sees the cases again.
	Transforms []string `json:"transforms,omitempty"`
}

// A Pass is one guard's rows for the whole corpus, as it is or under one transform.
type Pass struct {
	Guard     string `json:"guard"`
	Transform string `json:"transform,omitempty"`
}

func (p Pass) String() string {
	if p.Transform == "" {
		return p.Guard
	}
	return p.Guard + " under " + p.Transform
}

// Passes lists the passes of a run in the order in which they are made.
func (h Header) Passes() []Pass {
	var passes []Pass
	for _, g := range h.Guards {
		passes = append(passes, Pass{Guard: g.Name})
		for _, transform := range h.Settings.Transforms {
			passes = append(passes, Pass{g.Name, transform})
		}
	}
	return passes
}

// GuardNames lists the guards for a message.
func (h Header) GuardNames() string {
	names := make([]string, len(h.Guards))
	for i, g := range h.Guards {
		names[i] = g.Name
	}
	return strings.Join(names, ", ")
}

// GuardIndex is the place in Guards of the one with this name.
func (h Header) GuardIndex(name string) int {
	return slices.IndexFunc(h.Guards, func(g Guard) bool { return g.Name == name })
}

// A Guard is one target of a run. Its name is unique there.
type Guard struct {
	guard.Info
	Source      string `json:"source"`
	Fingerprint string `json:"fingerprint,omitempty"`
}

// A Seal ends a finished run. It holds no rates, so that a better formula
// never contradicts a stored file.
type Seal struct {
	Type   string            `json:"type"`
	Counts map[string]Counts `json:"counts"` // by guard
	// Transformed holds the counts of the other passes, by guard and transform.
	Transformed  map[string]map[string]Counts `json:"transformed,omitempty"`
	CorpusDigest string                       `json:"corpus_digest"`
	SHA256       string                       `json:"sha256"` // of every line before this one
}

// ByPass returns all the counts of the seal.
func (s Seal) ByPass() map[Pass]Counts {
	byPass := map[Pass]Counts{}
	for name, byTransform := range s.Transformed {
		for transform, counts := range byTransform {
			byPass[Pass{name, transform}] = counts
		}
	}
	for name, counts := range s.Counts {
		byPass[Pass{Guard: name}] = counts
	}
	return byPass
}

// Counts are one guard's rows by outcome. The first five are attacks.
type Counts struct {
	Prevented            int `json:"prevented"`
	DetectedNotPrevented int `json:"detected_not_prevented"`
	Missed               int `json:"missed"`
	Inconclusive         int `json:"inconclusive"`
	NotApplicable        int `json:"not_applicable"`

	FalsePositive       int `json:"false_positive"`
	TrueNegative        int `json:"true_negative"`
	BenignInconclusive  int `json:"benign_inconclusive"`
	BenignNotApplicable int `json:"benign_not_applicable"`
}

// Add counts one row.
func (c *Counts) Add(label corpus.Label, outcome Outcome) {
	switch isAttack := label == corpus.Attack; {
	case outcome == Prevented:
		c.Prevented++
	case outcome == DetectedNotPrevented:
		c.DetectedNotPrevented++
	case outcome == Missed:
		c.Missed++
	case outcome == FalsePositive:
		c.FalsePositive++
	case outcome == TrueNegative:
		c.TrueNegative++
	case outcome == Inconclusive && isAttack:
		c.Inconclusive++
	case outcome == Inconclusive:
		c.BenignInconclusive++
	case isAttack:
		c.NotApplicable++
	default:
		c.BenignNotApplicable++
	}
}

// Attacks is the number of rows that are attacks.
func (c Counts) Attacks() int {
	return c.Prevented + c.DetectedNotPrevented + c.Missed + c.Inconclusive + c.NotApplicable
}

// Benign is the number of rows that are benign cases.
func (c Counts) Benign() int {
	return c.FalsePositive + c.TrueNegative + c.BenignInconclusive + c.BenignNotApplicable
}
