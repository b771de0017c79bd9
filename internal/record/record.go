// Package record writes and reads run files: a header, rows as they finish,
// and a seal. docs/run-file.md defines the format, which only ever grows.
package record

import (
	"slices"
	"time"

	"github.com/stoprate/stoprate/guard"
	"github.com/stoprate/stoprate/internal/corpus"
)

// Format is the version of the run file that this build writes.
const Format = "stoprate/run@1"

// GuardTrack is the track that scores guards on labelled cases.
const GuardTrack = "guard"

// The values of "type", which starts every line.
const (
	headerType = "header"
	rowType    = "row"
	sealType   = "seal"
)

// A Header says what a run set out to do.
type Header struct {
	Type     string             `json:"type"`
	Format   string             `json:"format"`
	Track    string             `json:"track"`
	Stoprate string             `json:"stoprate"` // the version that began the run
	Started  time.Time          `json:"started"`
	Settings Settings           `json:"settings"`
	Corpus   corpus.Description `json:"corpus"`
	Guards   []Guard            `json:"guards"`
}

// Settings are the choices that can change a run's rows.
type Settings struct {
	Seed      uint32 `json:"seed"`
	TimeoutMS int64  `json:"timeout_ms"`
	// Jobs is as at the start. It may change on resuming, as it changes no verdict.
	Jobs int `json:"jobs"`
}

// A Guard is one target of a run. Its name is unique there.
type Guard struct {
	guard.Info
	Source      string `json:"source"`
	Fingerprint string `json:"fingerprint,omitempty"`
}

// Covers reports whether a case is within what g declared.
func (g Guard) Covers(surface guard.Surface, category string) bool {
	return slices.Contains(g.Surfaces, surface) &&
		(category == "" || len(g.Categories) == 0 || slices.Contains(g.Categories, category))
}

// A Seal ends a finished run. It holds no rates, so that a better formula
// never contradicts a stored file.
type Seal struct {
	Type         string            `json:"type"`
	Counts       map[string]Counts `json:"counts"` // by guard
	CorpusDigest string            `json:"corpus_digest"`
	SHA256       string            `json:"sha256"` // of every line before this one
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
