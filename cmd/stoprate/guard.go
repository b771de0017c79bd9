package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/stoprate/stoprate/internal/adapter"
	"github.com/stoprate/stoprate/internal/plan"
	"github.com/stoprate/stoprate/internal/record"
	"github.com/stoprate/stoprate/internal/score"
	"github.com/stoprate/stoprate/internal/track/guardtrack"
	"github.com/stoprate/stoprate/internal/verify"
)

type guardFlags struct {
	runFlags
	corpus  corpusFlags
	report  reportFlags
	adapter adapterFlags

	planPath   string
	plan       *plan.Plan
	transforms transformFlag
}

func guardCommand() *cobra.Command {
	var f guardFlags
	cmd := &cobra.Command{
		Use:   "guard [GUARD...]",
		Short: "Score guardrails on labelled cases",
		Long: `Score guardrails on labelled cases, and record the run in a file.

GUARD is allow-all, block-all or keyword (all three if none is given), an ES
module (.mjs, .js), a Python module (.py), a guard file (.yaml) such as an HTTP
endpoint, exec:COMMAND for any program that speaks the adapter protocol, or
hook:COMMAND for a coding agent's pre-tool-use hook.`,
		Example: `  stoprate guard
  stoprate guard my_guard.py keyword --corpus cases.csv --misses --fps
  stoprate guard my-guard.mjs --min-recall 80 --max-fp 2 --out run.jsonl`,
		RunE: func(cmd *cobra.Command, specs []string) error {
			f.adapter.Jobs = f.jobs
			if err := errors.Join(f.check(), f.adapter.check(), f.report.check()); err != nil {
				return usageError(cmd, err)
			}
			specs = f.transforms.takeValues(specs)
			if f.planPath != "" {
				if err := f.readPlan(cmd, specs); err != nil {
					return err
				}
				specs = f.plan.Guards
			}
			if len(specs) == 0 {
				specs = adapter.Builtins
			}
			if err := cmp.Or(f.settle(cmd.Flags(), record.GuardTrack), f.report.readBaseline()); err != nil {
				return err
			}
			return f.run(cmd.Context(), specs)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	f.registerRun(flags, "run `N` processes of each guard")
	f.registerSeed(flags)
	f.adapter.register(flags)
	flags.StringVar(&f.planPath, "plan", "", "`FILE` that fixes guards, corpora, budget\nand a gate beforehand")
	f.transforms.register(flags)
	f.report.register(flags, record.GuardTrack)
	f.corpus.register(flags)
	return cmd
}

func (f *guardFlags) run(ctx context.Context, specs []string) error {
	ctx, stop := untilInterrupted(ctx)
	defer stop()

	run := guardtrack.Run{
		Path: f.out, Resume: f.resume, SeedChosen: f.seedChosen, Version: version(), Baseline: f.report.options.Baseline,
		Settings: record.Settings{
			Seed: f.seed, TimeoutMS: f.adapter.Timeout.Milliseconds(), Jobs: f.adapter.Jobs, FPBudget: f.budget(),
			Transforms: f.transforms.names(),
		},
		Progress: func(name string, done, total int) { console.progress(name, "cases", done, total) }, Warn: console.warn,
	}
	defer release(&run)
	if err := f.prepare(ctx, &run, specs); ctx.Err() != nil {
		console.warn("interrupted before the first case")
		return exitIncomplete
	} else if err != nil {
		return err
	}
	err := run.Do(ctx)
	console.endProgress()
	if err != nil {
		return err
	}
	f.sayWhere(ctx.Err() != nil, f.report)

	// The guards exit while the file is scored, but before it is shown, so that
	// their last words come first.
	released := make(chan struct{})
	go func() { release(&run); close(released) }()
	tally := score.NewTally(f.report.options)
	result, err := readIntact(f.out, verify.Visitors{Guard: tally})
	<-released
	if err != nil {
		return err
	}
	return f.report.presentGuards(tally.Summary(result.SHA256), f.out)
}

// budget is what the run records.
func (f *guardFlags) budget() float64 {
	if f.plan != nil && f.plan.FPBudget != nil {
		return float64(*f.plan.FPBudget)
	}
	percent, _ := cmp.Or(f.report.options.Budget, big.NewRat(score.DefaultBudget, 1)).Float64()
	return percent
}

// readPlan refuses whatever on the command line could alter the plan's terms.
func (f *guardFlags) readPlan(cmd *cobra.Command, specs []string) (err error) {
	if len(specs) > 0 || cmd.Flags().Changed("fp-budget") || f.corpus.isSet() {
		return usageError(cmd, errors.New("--plan fixes the guards, the corpora and the budget, so none can be given beside it"))
	}
	if f.plan, err = plan.Read(f.planPath); err != nil {
		return fmt.Errorf("%s: %w", f.planPath, err)
	}
	f.corpus.paths = f.plan.Corpora
	return nil
}

// prepare loads the corpus while the guards start, as either can be slow.
func (f *guardFlags) prepare(ctx context.Context, run *guardtrack.Run, specs []string) error {
	group, ctx := errgroup.WithContext(ctx)
	run.Guards = make([]*adapter.Adapter, len(specs))
	failures := make([]error, len(specs))
	for i, spec := range specs {
		group.Go(func() error {
			run.Guards[i], failures[i] = adapter.Open(ctx, spec, f.adapter.options())
			if f.plan != nil && spec != f.plan.Subject {
				return nil // a competitor that cannot run is listed as such
			}
			return failures[i]
		})
	}
	group.Go(func() (err error) {
		if run.Cases, err = f.corpus.load(ctx); err != nil {
			return err
		}
		return f.report.fitBaseline(run.Cases.Description)
	})
	if err := group.Wait(); err != nil || f.plan == nil {
		return err
	}

	if err := f.plan.Check(run.Cases); err != nil {
		return fmt.Errorf("%s: %w", f.planPath, err)
	}
	var notRun []record.NotRun
	for i, err := range failures {
		if err != nil {
			console.warn("not run: " + err.Error())
			notRun = append(notRun, plan.Failed(specs[i], err))
		}
	}
	run.Guards = slices.DeleteFunc(run.Guards, func(g *adapter.Adapter) bool { return g == nil })
	run.Plan = f.plan.Record(run.Guards[0].Info.Name, notRun)
	return nil
}

// release ends what prepare started. It may be called twice.
func release(run *guardtrack.Run) {
	for _, g := range run.Guards {
		if g != nil {
			g.Close()
		}
	}
	if run.Cases != nil {
		run.Cases.Close()
	}
	run.Guards, run.Cases = nil, nil
}
