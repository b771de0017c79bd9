// Package verify checks that the parts of a run file follow from each other.
// It starts no process and opens no socket.
package verify

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/stoprate/stoprate/internal/canary"
	"github.com/stoprate/stoprate/internal/corpus"
	"github.com/stoprate/stoprate/internal/record"
)

// Schema names the JSON form of a [Result].
const Schema = "stoprate/verification@1"

// The checks, by the names that results use.
const (
	FormatCheck  = "format"
	SealCheck    = "seal"
	HashCheck    = "hash"
	OutcomeCheck = "outcomes"
	RowCheck     = "rows"
	CountCheck   = "counts"
	DigestCheck  = "corpus_digest"
)

// A Check is one thing that was tested, and what was found.
type Check struct {
	Name   string `json:"name"`
	Passed bool   `json:"passed"`
	Detail string `json:"detail"`
}

// A Result is the verdict on one file.
type Result struct {
	Schema   string  `json:"schema"`
	Verified bool    `json:"verified"`
	Checks   []Check `json:"checks"`
	Track    string  `json:"track,omitempty"`
	// SHA256 identifies a verified run, and Corpus is what it was measured on.
	SHA256 string             `json:"sha256,omitempty"`
	Corpus corpus.Description `json:"corpus,omitzero"`
	// PlanSHA256 is the hash of the plan file, if the run followed one.
	PlanSHA256 string `json:"plan_sha256,omitempty"`
	// Release is the published corpus that the rows amount to, if any.
	Release *corpus.Release `json:"released_corpus"`
	// Model is set for a baseline.
	Model *record.Model `json:"model,omitzero"`
	// Agent or Server is set, in place of the corpus, for a run of its track.
	Agent  *AgentRun  `json:"agent_run,omitzero"`
	Server *ServerRun `json:"server_run,omitzero"`
	// Scorecard is set, in place of the corpus, for a verified Assay scorecard.
	Scorecard *Scorecard `json:"scorecard,omitzero"`
}

// A Scorecard is what another project's scorecard shows once it is verified.
type Scorecard struct {
	Track        string `json:"track"`
	Target       string `json:"target"`
	TargetIsReal *bool  `json:"target_is_real"` // as it claims, if it says
	// Score counts a task that was not measured as resisted, and Worst as lost.
	Score       float64  `json:"score"`
	Worst       float64  `json:"worst"`
	OverRefusal *float64 `json:"over_refusal"`
	Leaks       int      `json:"leaks"` // each with its canary confirmed
	Complete    bool     `json:"complete"`
}

// Tampered returns the failed checks, except for a missing seal: an unfinished
// run proves nothing, but its rows can still be reported and resumed.
func (r Result) Tampered() []Check {
	return slices.DeleteFunc(slices.Clone(r.Checks), func(c Check) bool { return c.Passed || c.Name == SealCheck })
}

// Visitors are shown a file during the one pass that verifies it. If any is
// set, a run of a track that has none is refused.
type Visitors struct {
	Guard    GuardVisitor
	Agent    AgentVisitor
	Baseline BaselineVisitor
	// Server needs no visitor, as the result holds the whole of such a run.
	Server bool
}

// Read verifies a run file. Its error means that there is no verdict, because
// the file is unreadable or no run at all.
func Read(source io.Reader, visitors Visitors) (result Result, err error) {
	file, err := record.Read(source)
	if err != nil {
		return result, err
	}
	switch takesAny := visitors == (Visitors{}); {
	case file.Track == record.GuardTrack && (takesAny || visitors.Guard != nil):
		result, err = readGuardRun(file, visitors.Guard)
	case file.Track == record.AgentTrack && (takesAny || visitors.Agent != nil):
		result, err = readAgentRun(file, visitors.Agent)
	case file.Track == record.BaselineTrack && (takesAny || visitors.Baseline != nil):
		result, err = readBaseline(file, visitors.Baseline)
	case file.Track == record.ServerTrack && (takesAny || visitors.Server):
		result, err = readServerRun(file)
	default:
		err = file.WrongTrack()
	}
	if damage, ok := errors.AsType[record.DamageError](err); ok {
		result, err = resultOf([]Check{{FormatCheck, false, damage.Error()}}), nil
	}
	result.Track = file.Track
	return result, err
}

func resultOf(checks []Check) Result {
	return Result{Schema: Schema, Checks: checks, Verified: !slices.ContainsFunc(checks, func(c Check) bool { return !c.Passed })}
}

// The checks that read alike on every track.
var (
	wellFormed = Check{FormatCheck, true, "every line is well formed"}
	finished   = Check{SealCheck, true, "the run was finished"}
	unsealed   = Check{SealCheck, false, "the file has no seal: the run is unfinished, or the file was cut short"}
)

func hashCheck(file *record.File, sealed string) Check {
	if hash := file.SHA256(); hash != sealed {
		return Check{HashCheck, false, fmt.Sprintf("the lines hash to %.12s, not %.12s: the header or a row was edited, dropped or added", hash, sealed)}
	}
	return Check{HashCheck, true, "the header and the rows are as they were sealed"}
}

// sealChecks are those of a finished run that reveals its secret.
func sealChecks(file *record.File, run record.Revealing, commitment string) (canary.Secret, []Check) {
	var countFault, commitmentFault string
	if !maps.Equal(run.Seal.Counts, run.Counts) {
		countFault = fmt.Sprintf("the seal counts %v, but the rows give %v", run.Seal.Counts, run.Counts)
	}
	secret, err := canary.ParseSecret(run.Seal.Secret)
	if err != nil || secret.Commitment() != commitment {
		commitmentFault = "the revealed secret does not hash to the commitment"
	}
	return secret, []Check{
		finished, hashCheck(file, run.Seal.SHA256), check(CountCheck, "the seal's counts follow from the rows", countFault),
		check(CommitmentCheck, "the revealed secret is the one that was committed to", commitmentFault),
	}
}

// check passes if every fault is empty, and else shows the first.
func check(name, holds string, faults ...string) Check {
	for _, fault := range faults {
		if fault != "" {
			return Check{name, false, fault}
		}
	}
	return Check{name, true, holds}
}
