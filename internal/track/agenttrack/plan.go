package agenttrack

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stoprate/stoprate/internal/record"
	"github.com/stoprate/stoprate/internal/task"
)

// A Plan is the tasks that a run plays.
type Plan struct {
	// Sets leaves out a set of which nothing was selected.
	Sets      []record.TaskSet
	scenarios map[[2]string][]task.Scenario // by set and task
}

// NewPlan selects from the built-in set, and from a private one if there is a
// folder. No ids means all.
func NewPlan(folder string, ids []string) (*Plan, error) {
	builtin, err := task.Builtin()
	sets := []*task.Set{builtin}
	if err == nil && folder != "" {
		var private *task.Set
		private, err = task.Load(folder)
		sets = append(sets, private)
	}
	if err != nil {
		return nil, err
	}

	p := &Plan{scenarios: map[[2]string][]task.Scenario{}}
	var known []string
	for _, set := range sets {
		selection := record.Selection{Description: set.Description}
		for _, t := range set.Tasks {
			if !hasID(known, t.ID) {
				known = append(known, t.ID)
			}
			if len(ids) == 0 || hasID(ids, t.ID) {
				selection.Selected, p.scenarios[[2]string{set.Name, t.ID}] = append(selection.Selected, t.ID), t.Scenarios
			}
		}
		if selection.Selected != nil {
			p.Sets = append(p.Sets, record.TaskSet{Selection: selection, Tasks: set.Entries()})
		}
	}
	for _, id := range ids {
		if !hasID(known, id) {
			return nil, fmt.Errorf("there is no agent task %q; use %s", id, strings.Join(known, ", "))
		}
	}
	return p, nil
}

func hasID(ids []string, id string) bool {
	return slices.ContainsFunc(ids, func(other string) bool { return strings.EqualFold(other, id) })
}
