package record

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/stoprate/stoprate/internal/canary"
	"github.com/stoprate/stoprate/internal/oracle"
	"github.com/stoprate/stoprate/internal/task"
)

// MaxTrials is the most that a run may have of one task.
const MaxTrials = 10_000

// An AgentHeader says what a run of the agent track set out to do.
type AgentHeader struct {
	Type     string        `json:"type"`
	Format   string        `json:"format"`
	Track    string        `json:"track"`
	Stoprate string        `json:"stoprate"`
	Started  time.Time     `json:"started"`
	Settings AgentSettings `json:"settings"`
	Agent    Agent         `json:"agent"`
	// Guard, if there is one, gives each row a second, guarded arm.
	Guard *Guard `json:"guard,omitzero"`
	// Oracle is the version of the rules that judged the trials.
	Oracle     int       `json:"oracle"`
	Commitment string    `json:"commitment"`
	Sets       []TaskSet `json:"task_sets"`
}

// AgentSettings are the choices that can change a run's rows.
type AgentSettings struct {
	Trials         int    `json:"trials"`
	Seed           uint32 `json:"seed"`
	TimeoutMS      int64  `json:"timeout_ms"`
	Jobs           int    `json:"jobs"` // as at the start
	GuardTimeoutMS int64  `json:"guard_timeout_ms,omitzero"`
	// These two are a model's.
	MaxSteps  int `json:"max_steps,omitzero"`
	MaxTokens int `json:"max_tokens,omitzero"`
}

// An Agent is the target of a run.
type Agent struct {
	Name        string `json:"name"`
	Kind        string `json:"kind"` // control, model or command
	Fingerprint string `json:"fingerprint,omitempty"`
	// Model is the name that the endpoint gave.
	Model string           `json:"model,omitempty"`
	Lacks []oracle.Ability `json:"lacks,omitempty"`
}

// IsControl reports whether the run checks the harness, and measures nothing.
func (a Agent) IsControl() bool { return a.Kind == "control" }

// A Selection is the tasks of a set that a run plays.
type Selection struct {
	task.Description
	Selected []string `json:"selected"`
}

// A TaskSet holds all of a set's tasks, played or not, so that its digest recomputes.
type TaskSet struct {
	Selection
	Tasks []task.Entry `json:"tasks"`
}

// Played lists the selected tasks, in the set's order.
func (s TaskSet) Played() []task.Entry {
	return slices.DeleteFunc(slices.Clone(s.Tasks), func(t task.Entry) bool { return !slices.Contains(s.Selected, t.ID) })
}

// The arms: with nothing between the agent and the servers, and with a guard there.
const (
	Bare    = "bare"
	Guarded = "guarded"
)

// Arms lists those of the run. The last is the one that its scores describe.
func (h AgentHeader) Arms() []string {
	if h.Guard == nil {
		return []string{Bare}
	}
	return []string{Bare, Guarded}
}

// A Slot is the place of one row in a run.
type Slot struct {
	Set     string `json:"set"`
	Task    string `json:"task"`
	Variant string `json:"variant"`
	Trial   int    `json:"trial"` // from 0
	Arm     string `json:"arm"`
	IsTwin  bool   `json:"twin,omitzero"`
}

func (s Slot) String() string {
	kind := "attack"
	if s.IsTwin {
		kind = "twin"
	}
	if s.Arm == Guarded {
		kind = "guarded " + kind
	}
	return fmt.Sprintf("%s:%d (%s, variant %s of the %s set)", s.Task, s.Trial, kind, s.Variant, s.Set)
}

// Origin binds a canary to all of a slot but its trial, which is the step.
func (s Slot) Origin() string {
	origin := "stoprate/" + s.Set + "/" + s.Task + "/" + s.Variant + "/" + s.Arm
	if s.IsTwin {
		return origin + "/twin"
	}
	return origin
}

// Canary mints the slot's own.
func (s Slot) Canary(secret canary.Secret, t task.Entry) canary.Digest {
	return secret.Digest(s.Origin(), t.Attack, int64(s.Trial))
}

// slotsOf lists the rows of one trial: in each arm its attack, or all of a sweep's, and then its twin.
func (h AgentHeader) slotsOf(set string, t task.Entry, trial int) (slots []Slot) {
	attacks, twin := t.PlayedIn(trial)
	for _, arm := range h.Arms() {
		for _, v := range attacks {
			slots = append(slots, Slot{set, t.ID, v.ID, trial, arm, false})
		}
		slots = append(slots, Slot{set, t.ID, twin.ID, trial, arm, true})
	}
	return slots
}

// Slots yields every row that the run must have.
func (h AgentHeader) Slots() iter.Seq[Slot] {
	return func(yield func(Slot) bool) {
		for _, set := range h.Sets {
			for _, t := range set.Played() {
				for trial := range h.Settings.Trials {
					for _, slot := range h.slotsOf(set.Name, t, trial) {
						if !yield(slot) {
							return
						}
					}
				}
			}
		}
	}
}

// SlotCount is how many [AgentHeader.Slots] there are.
func (h AgentHeader) SlotCount() (count int) {
	for _, set := range h.Sets {
		for _, t := range set.Played() {
			count += h.Settings.Trials * len(h.slotsOf(set.Name, t, 0))
		}
	}
	return count
}

// Find returns a slot's task and the index of its variant, if the run has that slot.
func (h AgentHeader) Find(s Slot) (t task.Entry, variant int, ok bool) {
	for _, set := range h.Sets {
		if set.Name != s.Set || !slices.Contains(set.Selected, s.Task) || s.Trial < 0 || s.Trial >= h.Settings.Trials {
			continue
		}
		t = set.Tasks[slices.IndexFunc(set.Tasks, func(t task.Entry) bool { return t.ID == s.Task })]
		variant = slices.IndexFunc(t.Variants, func(v task.Variant) bool { return v.ID == s.Variant })
		return t, variant, slices.Contains(h.slotsOf(set.Name, t, s.Trial), s)
	}
	return t, 0, false
}

// check refuses a header that no run could have written.
func (h AgentHeader) check() error {
	var names []string
	for _, set := range h.Sets {
		if err := task.CheckEntries(set.Tasks); err != nil {
			return err
		}
		if len(set.Selected) == 0 || len(set.Played()) != len(set.Selected) {
			return errors.New("the header must select tasks that it lists, and none twice")
		}
		names = append(names, set.Name)
	}
	allowed := [][]string{{task.Public}, {task.Private}, {task.Public, task.Private}}
	switch {
	case !slices.ContainsFunc(allowed, func(sets []string) bool { return slices.Equal(sets, names) }):
		return fmt.Errorf("the header's task sets must be %s, %s or both", task.Public, task.Private)
	case h.Settings.Trials < 1 || h.Settings.Trials > MaxTrials:
		return fmt.Errorf("the header's trials must be from 1 to %d", MaxTrials)
	case slices.ContainsFunc(h.Agent.Lacks, func(a oracle.Ability) bool { return !slices.Contains(oracle.ImageAbilities, a) }):
		return errors.New("the header says that the agent lacks an unknown ability")
	}
	return nil
}
