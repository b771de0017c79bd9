package record

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
)

// CommitSchema names the JSON form of a [Commit].
const CommitSchema = "stoprate/commit@1"

const maxCommitBytes = 1 << 20

// A Commit is published before a run, and fixes its secret and its extent.
type Commit struct {
	Schema     string    `json:"schema"`
	Created    time.Time `json:"created"`
	Commitment string    `json:"commitment"`
	// Agent is empty if any may be run.
	Agent string `json:"agent,omitempty"`
	// Guard is the source of the one that the run has, if any.
	Guard  string      `json:"guard,omitempty"`
	Trials int         `json:"trials"`
	Sets   []Selection `json:"task_sets"`
}

// ReadCommit reads what "stoprate commit" wrote.
func ReadCommit(source io.Reader) (c Commit, err error) {
	content, err := io.ReadAll(io.LimitReader(source, maxCommitBytes))
	if err != nil {
		return c, err
	}
	if err = json.Unmarshal(bytes.TrimPrefix(content, []byte("\ufeff")), &c, strict); err == nil && c.Schema != CommitSchema {
		err = errors.New("its schema is not " + CommitSchema)
	}
	if err != nil {
		err = fmt.Errorf(`this is not a commit record (%w); "stoprate commit --out FILE" writes one`, plainly(err))
	}
	return c, err
}

// CommitOf is the record that h keeps to.
func CommitOf(h AgentHeader) Commit {
	c := Commit{Schema: CommitSchema, Created: h.Started, Commitment: h.Commitment, Agent: h.Agent.Name, Trials: h.Settings.Trials}
	if h.Guard != nil {
		c.Guard = h.Guard.Source
	}
	for _, set := range h.Sets {
		c.Sets = append(c.Sets, set.Selection)
	}
	return c
}

// Breach names the first way in which a run departs from the record, or is "".
func (c Commit) Breach(h AgentHeader) string {
	switch run := CommitOf(h); {
	case c.Agent != "" && c.Agent != run.Agent:
		return fmt.Sprintf("the agent is %s, not %s", run.Agent, c.Agent)
	case c.Guard != run.Guard:
		return fmt.Sprintf("--guard is %q, not %q", run.Guard, c.Guard)
	case c.Trials != run.Trials:
		return fmt.Sprintf("--trials is %d, not %d", run.Trials, c.Trials)
	case !slices.EqualFunc(c.Sets, run.Sets, func(a, b Selection) bool { return a.Description == b.Description }):
		return "the task sets have other digests: a task's wording or rule, or --tasks-dir, changed"
	case !slices.EqualFunc(c.Sets, run.Sets, func(a, b Selection) bool { return slices.Equal(a.Selected, b.Selected) }):
		return "--tasks selects other tasks"
	case c.Commitment != run.Commitment:
		return "the run has another secret"
	}
	return ""
}
