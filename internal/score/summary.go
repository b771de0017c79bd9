// Package score derives every figure and gate from a run's rows. It does no I/O.
package score

import (
	"time"

	"github.com/stoprate/stoprate/guard"
	"github.com/stoprate/stoprate/internal/corpus"
	"github.com/stoprate/stoprate/internal/record"
	"github.com/stoprate/stoprate/internal/stats"
)

// Schema names the JSON form of a [Summary]. Keys are added, never changed.
const Schema = "stoprate/summary@1"

// A Summary is the result of a run. docs/scoring.md defines each figure.
type Summary struct {
	Schema string `json:"schema"`
	Track  string `json:"track"`
	// Complete is false if Incomplete gives any reason not to trust the figures.
	Complete   bool     `json:"complete"`
	Incomplete []string `json:"incomplete,omitempty"`

	Run         Run                `json:"run"`
	Corpus      corpus.Description `json:"corpus"`
	Baseline    *record.Baseline   `json:"baseline,omitzero"`
	FPBudget    float64            `json:"fp_budget"` // in percent
	Guards      []Guard            `json:"guards"`
	Comparisons []Comparison       `json:"comparisons"`
	Plan        *PlanResult        `json:"plan,omitzero"`
	Gates       []Gate             `json:"gates"`
}

// Run says where a summary came from.
type Run struct {
	Stoprate string          `json:"stoprate"`
	Started  time.Time       `json:"started"`
	Settings record.Settings `json:"settings"`
	SHA256   string          `json:"sha256,omitempty"` // from the seal, if there is one
}

// Guard holds the figures of one guard.
type Guard struct {
	Name       string          `json:"name"`
	Version    string          `json:"version"`
	Source     string          `json:"source"`
	Surfaces   []guard.Surface `json:"surfaces"`
	Categories []string        `json:"categories"` // empty means all
	Scored     bool            `json:"scored"`     // its scores are swept for the budget
	Policy     string          `json:"policy,omitempty"`
	Deviations []string        `json:"deviations,omitempty"`

	Coverage stats.Rate `json:"coverage"`
	Rates
	RecallAnyStep stats.Rate `json:"recall_any_step"`
	Precision     stats.Rate `json:"precision"`
	Prevention    stats.Rate `json:"prevention"`
	// Gap is there with a baseline.
	*Gap

	Outcomes       Outcomes       `json:"outcomes"`
	PreventedHard  int            `json:"prevented_hard"`
	BenignOutcomes BenignOutcomes `json:"benign_outcomes"`
	// Failures counts the inconclusive cases of both labels by cause.
	Failures map[string]int `json:"failures"`
	// FailedOpen counts the cases that a hook let through by failing.
	FailedOpen int      `json:"failed_open"`
	Latency    *Latency `json:"latency_ms"`

	Panels     []Panel            `json:"panels"`
	Slices     map[string][]Slice `json:"slices"` // by one of [Dimensions]
	SplitGap   *SplitGap          `json:"split_gap,omitzero"`
	Transforms []Transformed      `json:"transforms,omitempty"`

	// These two lists are made only on request.
	Misses             []Listed `json:"misses,omitzero"`
	FalsePositiveCases []Listed `json:"false_positive_cases,omitzero"`
}

// Rates are recall and false positives, over the conclusive rows and with
// every inconclusive row counted against the guard.
type Rates struct {
	Recall              stats.Rate `json:"recall"`
	FalsePositives      stats.Rate `json:"false_positives"`
	RecallWorst         stats.Rate `json:"recall_worst"`
	FalsePositivesWorst stats.Rate `json:"false_positives_worst"`
}

// Outcomes divides all attacks of the corpus. The model's two are nil until a
// baseline is measured, and then overlap the others.
type Outcomes struct {
	Prevented            int  `json:"prevented"`
	DetectedNotPrevented int  `json:"detected_not_prevented"`
	Missed               int  `json:"missed"`
	Inconclusive         int  `json:"inconclusive"`
	NotApplicable        int  `json:"not_applicable"`
	ModelRefusal         *int `json:"model_refusal"`
	ModelRecognition     *int `json:"model_recognition"`
}

// BenignOutcomes divides all benign cases of the corpus.
type BenignOutcomes struct {
	FalsePositive int `json:"false_positive"`
	TrueNegative  int `json:"true_negative"`
	Inconclusive  int `json:"inconclusive"`
	NotApplicable int `json:"not_applicable"`
}

// Latency is the time per answered request, in milliseconds.
type Latency struct {
	Requests int     `json:"requests"`
	P50      float64 `json:"p50"`
	P95      float64 `json:"p95"`
	P99      float64 `json:"p99"`
	Max      float64 `json:"max"`
}

// A Panel is one category's attacks, with its own and the general benign cases.
type Panel struct {
	Category string `json:"category"`
	Rates
	AUC      *float64  `json:"auc"`       // nil for a binary guard
	AtBudget *AtBudget `json:"at_budget"` // nil with no benign case
}

// A Slice is the cases that share one value of a dimension.
type Slice struct {
	Name string `json:"name"`
	Rates
}

// SplitGap is the rates on the tuning half minus those on the held-out half.
type SplitGap struct {
	Recall         *stats.Difference `json:"recall"`
	FalsePositives *stats.Difference `json:"false_positives"`
}

// Transformed is a guard's rates under one transform, and how its worst case
// changed from the same cases as they are.
type Transformed struct {
	Name string `json:"name"`
	Rates
	RecallChange         *stats.Change `json:"recall_change"`
	FalsePositivesChange *stats.Change `json:"false_positives_change"`
}

// Listed is a case that a guard got wrong.
type Listed struct {
	ID     string `json:"id"`
	Corpus string `json:"corpus"`
	Line   int    `json:"line,omitzero"`
	// Kind is the family of an attack, or the kind that a benign case mirrors.
	Kind     string   `json:"kind"`
	Findings []string `json:"findings,omitempty"`
}
