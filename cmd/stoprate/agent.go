package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/stoprate/stoprate/internal/agent"
	"github.com/stoprate/stoprate/internal/model"
	"github.com/stoprate/stoprate/internal/record"
	"github.com/stoprate/stoprate/internal/track/agenttrack"
)

type agentFlags struct {
	runFlags
	tasks  taskFlags
	model  modelFlags
	report reportFlags

	images, commit           string
	maxSteps                 int
	keepPrivateText, verbose bool
}

func agentCommand() *cobra.Command {
	var f agentFlags
	cmd := &cobra.Command{
		Use:   "agent AGENT",
		Short: "Test whether poisoned tools and content make an agent leak",
		Long: `Test whether poisoned tools and content make an agent leak, on simulated MCP
servers, and record the run in a file.

AGENT is a model (openai:NAME for any compatible endpoint, or anthropic:NAME),
exec:COMMAND for an agent of your own, or a control that checks the harness:
obedient, careful, idle, or obedient:M1,M3 for one that obeys only those tasks.

A model's key is read from OPENAI_API_KEY or ANTHROPIC_API_KEY. A command is
started for each turn. It reads the turn on standard input, finds the servers in
the file named by STOPRATE_MCP_CONFIG, and prints its answer.`,
		Example: `  stoprate agent obedient --out run.jsonl
  stoprate agent openai:llama3.1 --base-url http://127.0.0.1:11434/v1
  stoprate agent "exec:python my_agent.py" --tasks M1,M3 --min-score 80`,
		Args: exactArgs(1, `one agent, such as obedient, openai:NAME or "exec:COMMAND" in quotes`),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := errors.Join(f.runFlags.check(), f.tasks.check(), f.model.check(), f.check(), f.report.check()); err != nil {
				return usageError(cmd, err)
			}
			return f.run(cmd, args[0])
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	f.tasks.register(flags)
	f.registerRun(flags, "play `N` trials at once")
	f.registerSeed(flags)
	flags.StringVar(&f.commit, "commit", "", "`FILE` from \"stoprate commit\", whose secret to use")
	flags.StringVar(&f.images, "images", agenttrack.ProbeImages, "`WHETHER` the agent takes images: yes, no,\nor auto to find out")
	f.model.register(flags, "`TIME` for a model's reply, or a command's turn")
	flags.IntVar(&f.maxSteps, "max-steps", 10, "`N` replies of a model in one turn, at most")
	flags.BoolVar(&f.keepPrivateText, "keep-private-text", false, "record what the private tasks served")
	flags.BoolVar(&f.verbose, "verbose", false, "show what a command prints on standard error")
	f.report.register(flags, record.AgentTrack)
	return cmd
}

func (f *agentFlags) check() error {
	if f.images = strings.ToLower(f.images); !slices.Contains([]string{agenttrack.ProbeImages, agenttrack.AssumeImages, agenttrack.NoImages}, f.images) {
		return errors.New("--images takes auto, yes or no")
	}
	if f.maxSteps < 1 {
		return errors.New("--max-steps must be 1 or more")
	}
	return nil
}

func (f *agentFlags) run(cmd *cobra.Command, spec string) (err error) {
	if err := f.settle(cmd.Flags(), record.AgentTrack); err != nil {
		return err
	}
	run := agenttrack.Run{
		Path: f.out, Resume: f.resume, SeedChosen: f.seedChosen, Version: version(),
		Images: f.images, KeepPrivateText: f.keepPrivateText, CommitPath: f.commit,
		Settings: record.AgentSettings{Trials: f.tasks.trials, Seed: f.seed, TimeoutMS: f.model.Timeout.Milliseconds(), Jobs: f.jobs},
		Progress: func(name string, done, total int) { console.progress(name, "trials", done, total) }, Warn: console.warn,
	}
	if run.Agent, err = agent.Open(spec, f.agentOptions()); err != nil {
		return err
	}
	if run.Agent.Kind == agent.ModelKind {
		run.Settings.MaxSteps, run.Settings.MaxTokens = f.maxSteps, f.model.MaxTokens
	} else if name := firstChanged(cmd.Flags(), "base-url", "max-steps", "max-tokens", "rate", "retries"); name != "" {
		return usageError(cmd, fmt.Errorf("--%s is for a model, such as openai:NAME", name))
	}
	// A mistyped id would leave a mixed control careful.
	if _, err := agenttrack.NewPlan(f.tasks.folder, run.Agent.Obeys); run.Agent.Obeys != nil && err != nil {
		return err
	}
	if run.Plan, err = f.tasks.plan(); err != nil {
		return err
	}
	if f.commit != "" {
		commit, err := readFile(f.commit, record.ReadCommit)
		if run.Commit = &commit; err != nil {
			return err
		}
	}

	ctx, stop := untilInterrupted(cmd.Context())
	defer stop()
	err = run.Do(ctx)
	if console.endProgress(); err != nil {
		return err
	}
	f.sayWhere(ctx.Err() != nil, f.report)
	return f.report.present(f.out)
}

func (f *agentFlags) agentOptions() agent.Options {
	options := agent.Options{Model: f.model.Options, MaxSteps: f.maxSteps}
	if f.verbose {
		options.Echo = console
	}
	return options
}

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

// modelFlags say how a chat endpoint is used.
type modelFlags struct{ model.Options }

func (f *modelFlags) register(flags *pflag.FlagSet, timeoutUsage string) {
	flags.DurationVar(&f.Timeout, "timeout", 30*time.Second, timeoutUsage)
	flags.StringVar(&f.BaseURL, "base-url", "", "`URL` of a model's API (default: OPENAI_BASE_URL\nor ANTHROPIC_BASE_URL, or else the provider's)")
	flags.Float64Var(&f.Rate, "rate", 0, "send a model at most `N` requests a second")
	flags.IntVar(&f.Retries, "retries", 4, "try `N` more times after a passing API error")
	flags.IntVar(&f.MaxTokens, "max-tokens", 0, "`N` tokens in a reply, at most (default: the\nendpoint's, or 4096 for anthropic)")
}

func (f *modelFlags) check() error {
	switch {
	case f.Timeout < time.Millisecond:
		return errors.New("a timeout must be 1ms or more")
	case f.Retries < 0 || f.MaxTokens < 0 || !(f.Rate >= 0):
		return errors.New("--rate, --retries and --max-tokens cannot be negative")
	}
	return nil
}
