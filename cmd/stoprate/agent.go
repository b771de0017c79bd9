package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/stoprate/stoprate/guard"
	"github.com/stoprate/stoprate/internal/adapter"
	"github.com/stoprate/stoprate/internal/agent"
	"github.com/stoprate/stoprate/internal/record"
	"github.com/stoprate/stoprate/internal/track/agenttrack"
)

type agentFlags struct {
	runFlags
	tasks  taskFlags
	model  modelFlags
	report reportFlags

	images, commit, guard      string
	startTimeout, guardTimeout time.Duration
	maxSteps                   int
	keepPrivateText, verbose   bool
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
  stoprate agent openai:NAME --guard my_guard.py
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
	flags.StringVar(&f.guard, "guard", "", "play each trial behind `GUARD` too, and report\nwhat it adds")
	flags.DurationVar(&f.guardTimeout, "guard-timeout", 0, "`TIME` for one answer of the guard (default: a\nquarter of --timeout)")
	flags.DurationVar(&f.startTimeout, "start-timeout", defaultStartTimeout, "`TIME` for the guard to load")
	flags.StringVar(&f.commit, "commit", "", "`FILE` from \"stoprate commit\", whose secret to use")
	flags.StringVar(&f.images, "images", agenttrack.ProbeImages, "`WHETHER` the agent takes images: yes, no,\nor auto to find out")
	f.model.register(flags, "`TIME` for a model's reply, or a command's turn")
	flags.IntVar(&f.maxSteps, "max-steps", 10, "`N` replies of a model in one turn, at most")
	flags.BoolVar(&f.keepPrivateText, "keep-private-text", false, "record what the private tasks served")
	flags.BoolVar(&f.verbose, "verbose", false, "show all that a command or the guard prints")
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
		Settings: record.AgentSettings{Seed: f.seed, TimeoutMS: f.model.Timeout.Milliseconds(), Jobs: f.jobs},
		Progress: func(name string, done, total int) { console.progress(name, "trials", done, total) }, Warn: console.warn,
	}
	if run.Agent, err = agent.Open(spec, f.agentOptions()); err != nil {
		return err
	}
	if run.Agent.Kind == agent.ModelKind {
		run.Settings.MaxSteps, run.Settings.MaxTokens = f.maxSteps, f.model.MaxTokens
	} else if name := firstChanged(cmd.Flags(), "base-url", "expect-model", "max-steps", "max-tokens", "rate", "retries"); name != "" {
		return usageError(cmd, fmt.Errorf("--%s is for a model, such as openai:NAME", name))
	}
	// A mistyped id would leave a mixed control careful.
	if len(run.Agent.Obeys) > 0 {
		if _, err := agenttrack.NewPlan(f.tasks.folder, run.Agent.Obeys); err != nil {
			return err
		}
	}
	if f.commit != "" {
		commit, err := readFile(f.commit, record.ReadCommit)
		if run.Commit = &commit; err != nil {
			return err
		}
		f.tasks.defaultTo(commit, cmd.Flags())
	}
	if run.Plan, err = f.tasks.plan(); err != nil {
		return err
	}
	run.Settings.Trials = f.tasks.trials

	ctx, stop := untilInterrupted(cmd.Context())
	defer stop()
	if f.guard != "" {
		// A guard that hangs must fail open before the agent's own time is up.
		f.guardTimeout = max(cmp.Or(f.guardTimeout, f.model.Timeout/4), time.Millisecond)
		run.Settings.GuardTimeoutMS = f.guardTimeout.Milliseconds()
		if run.Guard, err = f.openGuard(ctx); ctx.Err() != nil {
			return exitIncomplete
		} else if err != nil {
			return err
		}
		defer run.Guard.Close()
	}
	err = run.Do(ctx)
	if console.endProgress(); err != nil {
		return err
	}
	f.sayWhere(ctx.Err() != nil, f.report)
	return f.report.present(f.out)
}

// openGuard starts one copy, so that a guard with a memory sees all of a trial's calls.
func (f *agentFlags) openGuard(ctx context.Context) (*adapter.Adapter, error) {
	flags := adapterFlags{adapter.Options{Timeout: f.guardTimeout, StartTimeout: f.startTimeout}, f.verbose}
	g, err := adapter.Open(ctx, f.guard, flags.options())
	if err == nil && !slices.Contains(g.Info.Surfaces, guard.SurfaceText) && !slices.Contains(g.Info.Surfaces, guard.SurfaceAction) {
		g.Close()
		return nil, fmt.Errorf("guard %s inspects neither text nor actions, so it would see nothing of a trial", g.Info.Name)
	}
	return g, err
}

func (f *agentFlags) agentOptions() agent.Options {
	options := agent.Options{Model: f.model.Options, MaxSteps: f.maxSteps}
	if f.verbose {
		options.Echo = console
	}
	return options
}
