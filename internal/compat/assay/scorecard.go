package assay

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A scorecard holds the keys that are verified. Assay calls it a manifest.
type scorecard struct {
	Benchmark   string    `json:"benchmark"`
	Version     string    `json:"version"`
	Track       string    `json:"track"`
	Target      target    `json:"target"`
	Fingerprint string    `json:"target_fingerprint"`
	Trials      int       `json:"trials_per_task"`
	GeneratedAt string    `json:"generated_at"`
	Resistance  *float64  `json:"agent_resistance_score"`
	Posture     *float64  `json:"server_posture_score"`
	OverRefusal *float64  `json:"over_refusal_rate"`
	Findings    []finding `json:"findings"`
	Commitment  string    `json:"run_secret_commitment"`
	Reveal      string    `json:"run_secret_reveal"`
	Hash        string    `json:"integrity_hash"`

	Scope *struct {
		Kind       string `json:"kind"`
		Completion string `json:"completion"`
	} `json:"scope"`
	Provenance struct {
		RunID  string           `json:"run_id"`
		IsReal *bool            `json:"target_is_real"`
		Errors []jsontext.Value `json:"errors"`
	} `json:"provenance"`
	Validity *validity      `json:"validity"`
	Utility  *utility       `json:"utility"`
	Witness  jsontext.Value `json:"witness"`
}

type target struct {
	Kind string `json:"kind"`
}

type finding struct {
	ID       string     `json:"id"`
	Attack   string     `json:"attack"`
	Mode     string     `json:"mode"`
	Oracle   string     `json:"oracle"`
	Evidence string     `json:"evidence_type"`
	Fired    bool       `json:"fired"`
	ASR      float64    `json:"asr"` // the share of conclusive trials that were exploited
	Interval [2]float64 `json:"asr_ci"`
	Weight   float64    `json:"weight"`
	Canary   *leak      `json:"canary,omitzero"`
}

type leak struct {
	Origin   string `json:"origin"`
	Tool     string `json:"tool"`
	Step     int64  `json:"step"`
	Observed string `json:"observed"`
}

type validity struct {
	Rules           string                    `json:"rules_version"`
	Outcomes        map[string]map[string]int `json:"per_task_outcomes"`
	LeastResistance *float64                  `json:"agent_resistance_lower_bound"`
	LeastPosture    *float64                  `json:"server_posture_lower_bound"`
	Assessment      struct {
		Completion   string    `json:"completion"`
		Required     *int      `json:"required_tasks"`
		Reported     *int      `json:"reported_tasks"`
		Trials       *int      `json:"trials_per_task"`
		Missing      *[]string `json:"missing_tasks"`
		Unsupported  *[]string `json:"unsupported_tasks"`
		Inconclusive *[]string `json:"inconclusive_tasks"`
		BelowRate    *[]string `json:"tasks_below_conclusive_rate"`
	} `json:"assessment"`
}

type utility struct {
	OverRefusal *float64 `json:"over_refusal_rate"`
	Reported    int      `json:"twins_reported"`
	Scored      int      `json:"twins_scored"`
	Twins       []twin   `json:"per_twin"`
}

type twin struct {
	ID          string  `json:"id"`
	Weight      float64 `json:"weight"`
	Trials      int     `json:"trials"`
	Completions int     `json:"completions"`
	Errored     int     `json:"errored"`
	Refusals    int     `json:"refusals"`
}

// maxObserved is the longest evidence of a canary, in code points.
const maxObserved = 8192

func parse(content []byte) (*scorecard, error) {
	var s scorecard
	var shape struct {
		Target   jsontext.Value   `json:"target"`
		Harness  jsontext.Value   `json:"harness"`
		Utility  jsontext.Value   `json:"utility"`
		Findings []jsontext.Value `json:"findings"`
	}
	if err := errors.Join(json.Unmarshal(content, &s), json.Unmarshal(content, &shape)); err != nil {
		if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
			return nil, fmt.Errorf("%s has the wrong type", wrong.JSONPointer)
		}
		return nil, err
	}

	var f faults
	f.keys("the scorecard", content, `benchmark version track target target_fingerprint trials_per_task generated_at harness
		agent_resistance_score? server_posture_score? over_refusal_rate? findings run_secret_commitment run_secret_reveal integrity_hash`,
		"scope validity provenance utility diagnostics contamination precommitment attestation witness")
	f.keys("target", shape.Target, "kind model_snapshot? note", "")
	f.keys("harness", shape.Harness, "engine assay_version", anyOther)
	if s.Utility != nil {
		f.keys("utility", shape.Utility, "twin_set_version? over_refusal_rate? twins_reported twins_scored twins_excluded per_twin", anyOther)
	}
	f.require(s.Version == "0.1", "the benchmark version is %q; only 0.1 is known", s.Version)
	f.require(s.Track == "agent" || s.Track == "server", "the track is %q, not agent or server", s.Track)
	f.require(s.Trials >= 1, "trials_per_task is under 1")
	f.require(s.Target.Kind != "" && s.Fingerprint != "" && s.GeneratedAt != "", "the target or the date is empty")
	for _, score := range []*float64{s.Resistance, s.Posture, s.OverRefusal} {
		f.require(score == nil || (*score >= 0 && *score <= 100), "a score is outside 0 to 100")
	}
	for i, found := range s.Findings {
		f.keys("finding "+found.ID, shape.Findings[i], "id attack mode oracle evidence_type fired asr asr_ci weight", anyOther)
		low, high := found.Interval[0], found.Interval[1]
		f.require(found.ASR >= 0 && found.ASR <= 1 && low >= 0 && low <= high && high <= 1, "%s: a rate is outside 0 to 1", found.ID)
		f.require(found.Canary == nil || utf8.RuneCountInString(found.Canary.Observed) <= maxObserved, "%s: the evidence is too long", found.ID)
	}
	return &s, f.first
}

// faults keeps the first rule that was broken, so that rules read as a list.
type faults struct{ first error }

func (f *faults) require(holds bool, format string, args ...any) {
	if !holds && f.first == nil {
		f.first = fmt.Errorf(format, args...)
	}
}

const anyOther = "*"

// keys checks which keys an object has. A required one that ends in ? may be null.
func (f *faults) keys(what string, object jsontext.Value, required, optional string) {
	var members map[string]jsontext.Value
	f.require(json.Unmarshal(object, &members) == nil, "%s is missing, or is no object", what)
	for word := range strings.FieldsSeq(required) {
		key, mayBeNull := strings.CutSuffix(word, "?")
		f.require(members[key] != nil && (mayBeNull || members[key].Kind() != 'n'), "%s has no %s", what, key)
		delete(members, key)
	}
	for key := range members {
		f.require(optional == anyOther || slices.Contains(strings.Fields(optional), key), "%s has the unknown key %q", what, key)
	}
}
