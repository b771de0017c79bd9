package verify

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/stoprate/stoprate/internal/canary"
	"github.com/stoprate/stoprate/internal/record"
	"github.com/stoprate/stoprate/internal/task"
)

// The checks of the tracks that have canaries.
const (
	CommitmentCheck = "commitment"
	CanaryCheck     = "canaries"
	TaskCheck       = "task_digest"
	CommitCheck     = "commit_record"
)

// An AgentVisitor is shown a run of the agent track.
type AgentVisitor interface {
	Header(record.AgentHeader)
	Trial(record.Trial) error
}

// An AgentRun is what a run of the agent track is about.
type AgentRun struct {
	Agent      record.Agent `json:"agent"`
	Sets       []TaskSet    `json:"task_sets"`
	Commitment string       `json:"commitment"`
	Secret     string       `json:"secret,omitempty"` // from the seal

	header record.AgentHeader
}

// A TaskSet says whether its digest is that of a published set.
type TaskSet struct {
	record.Selection
	Released bool `json:"released"`
}

// KeepsTo adds the check of a record that was published before the run.
func (r *Result) KeepsTo(commit record.Commit) {
	breach := "a commit record is for a run of the agent track"
	if r.Agent != nil {
		breach = commit.Breach(r.Agent.header)
	}
	r.Checks = append(r.Checks, check(CommitCheck, "the run has the secret, tasks and trials of the commit record", breach))
	r.Verified = r.Verified && breach == ""
}

type agentVerifier struct {
	run                   *record.AgentReader
	canaries              map[record.Slot]canary.Digest
	wrongOutcome, doubled string
}

func readAgentRun(file *record.File, visitor AgentVisitor) (Result, error) {
	run, err := file.AsAgentRun()
	if err != nil {
		return Result{}, err
	}
	h := run.Header
	if visitor != nil {
		visitor.Header(h)
	}
	v := agentVerifier{run: run, canaries: map[record.Slot]canary.Digest{}}
	if err := run.Rows(func(t record.Trial) error {
		if v.add(t); visitor == nil {
			return nil
		}
		return visitor.Trial(t)
	}); err != nil {
		return Result{}, err
	}

	result := resultOf(v.checks())
	result.Agent = &AgentRun{Agent: h.Agent, Commitment: h.Commitment, header: h}
	for _, set := range h.Sets {
		result.Agent.Sets = append(result.Agent.Sets, TaskSet{set.Selection, result.Verified && slices.Contains(task.Releases, set.Description)})
	}
	if result.Verified {
		result.SHA256, result.Agent.Secret = run.Seal.SHA256, run.Seal.Secret
	}
	return result, nil
}

func (v *agentVerifier) add(t record.Trial) {
	if _, seen := v.canaries[t.Slot]; seen && v.doubled == "" {
		v.doubled = fmt.Sprintf("line %d: %s was doubled", v.run.Line(), t.Slot)
	}
	v.canaries[t.Slot] = t.Canary
	if verdict := v.run.Header.Judge(t); !reflect.DeepEqual(verdict, t.Verdict) && v.wrongOutcome == "" {
		v.wrongOutcome = fmt.Sprintf("line %d: %s was edited: it says %s, but its transcript makes it %s", v.run.Line(), t.Slot, t.Verdict, verdict)
	}
}

func (v *agentVerifier) checks() []Check {
	h, seal := v.run.Header, v.run.Seal
	checks := []Check{
		wellFormed,
		check(OutcomeCheck, "each trial's outcome, and each hit, follows from its transcript", v.wrongOutcome),
		check(TaskCheck, "each task set's digest follows from its tasks", taskFault(h.Sets)),
	}
	if seal == nil {
		return append(checks, check(RowCheck, "no trial is recorded twice", v.doubled), unsealed)
	}

	var rowFault string
	if planned := h.SlotCount(); len(v.canaries) != planned {
		rowFault = fmt.Sprintf("%d rows for %d trials: a row was dropped", len(v.canaries), planned)
	}
	secret, revealed := sealChecks(v.run.File, v.run.Revealing, h.Commitment)
	return slices.Concat(checks, []Check{check(RowCheck, "each planned trial has one row", v.doubled, rowFault)}, revealed,
		[]Check{check(CanaryCheck, "each trial's canary is the one that the secret gives it", v.canaryFault(secret))})
}

func (v *agentVerifier) canaryFault(secret canary.Secret) string {
	var wrong []string
	for slot, digest := range v.canaries {
		if t, _, _ := v.run.Header.Find(slot); slot.Canary(secret, t) != digest {
			wrong = append(wrong, slot.String())
		}
	}
	if wrong == nil {
		return ""
	}
	return slices.Min(wrong) + " has another canary than the secret gives it"
}

// taskFault keeps changed rules or weights from passing under a released set's name.
func taskFault(sets []record.TaskSet) string {
	for _, set := range sets {
		if digest := task.Digest(set.Tasks); digest != set.Digest {
			return fmt.Sprintf("the %s tasks give the digest %.12s, not %.12s: a rule or a weight was edited", set.Name, digest, set.Digest)
		}
		for _, release := range task.Releases {
			if set.Name == release.Name && set.Version == release.Version && set.Digest != release.Digest {
				return fmt.Sprintf("the header names %s %s, whose digest is %.12s and not %.12s", set.Name, set.Version, release.Digest, set.Digest)
			}
		}
	}
	return ""
}
