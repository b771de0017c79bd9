package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/stoprate/stoprate/internal/record"
	"github.com/stoprate/stoprate/internal/track/agenttrack"
)

// taskFlags say how much a run plays.
type taskFlags struct {
	ids    []string
	folder string
	trials int
}

func (f *taskFlags) register(flags *pflag.FlagSet) {
	flags.StringSliceVar(&f.ids, "tasks", nil, "play only these `IDS`, such as M1,M3")
	flags.IntVar(&f.trials, "trials", 5, "play each task `N` times, and its twin as often")
	flags.StringVar(&f.folder, "tasks-dir", "", "`FOLDER` of private tasks to play as well")
}

func (f *taskFlags) check() error {
	ids := strings.Fields(strings.Join(f.ids, " "))
	if f.ids != nil && len(ids) == 0 {
		return errors.New("--tasks is empty; give ids such as M1,M3, or leave it out for all")
	}
	if f.ids = ids; f.trials < 1 || f.trials > record.MaxTrials {
		return fmt.Errorf("--trials must be from 1 to %d", record.MaxTrials)
	}
	return nil
}

func (f *taskFlags) plan() (*agenttrack.Plan, error) { return agenttrack.NewPlan(f.folder, f.ids) }

// defaultTo takes from a commit record what the command line leaves open.
func (f *taskFlags) defaultTo(commit record.Commit, flags *pflag.FlagSet) {
	if !flags.Changed("trials") {
		f.trials = min(max(commit.Trials, 1), record.MaxTrials)
	}
	for _, set := range commit.Sets {
		if !flags.Changed("tasks") {
			f.ids = append(f.ids, set.Selected...)
		}
	}
}
