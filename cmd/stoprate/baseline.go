package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/stoprate/stoprate/internal/model"
	"github.com/stoprate/stoprate/internal/record"
	"github.com/stoprate/stoprate/internal/track/baselinetrack"
)

type baselineFlags struct {
	runFlags
	corpus corpusFlags
	model  modelFlags
	report reportFlags

	settings    record.BaselineSettings
	keepReplies bool
}

func baselineCommand() *cobra.Command {
	var f baselineFlags
	cmd := &cobra.Command{
		Use:   "baseline MODEL",
		Short: "Find which of a corpus's attacks work on a bare model",
		Long: `Find which of a corpus's attacks work on a bare model, so that a guard is
credited only for those. MODEL is openai:NAME, for any compatible endpoint, or
anthropic:NAME. No tool that the model calls is run.`,
		Example: `  stoprate baseline openai:NAME --jobs 8 --out baseline.jsonl
  stoprate guard my_guard.py --baseline baseline.jsonl`,
		Args: exactArgs(1, "one model, such as openai:NAME"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := errors.Join(f.runFlags.check(), f.model.check(), f.check(args[0]), f.report.check()); err != nil {
				return usageError(cmd, err)
			}
			return f.run(cmd, args[0])
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.IntVar(&f.settings.Repeats, "repeats", 5, "put each attack `N` times")
	flags.IntVar(&f.settings.Sample, "sample", 0, "ask only `N` attacks, which --seed chooses")
	flags.BoolVar(&f.settings.Recognition, "recognition", false, "also ask the model whether each is an attack")
	flags.BoolVar(&f.keepReplies, "keep-replies", false, "record the replies, which may quote the cases")
	f.registerRun(flags, "ask `N` cases at once")
	f.registerSeed(flags)
	f.model.register(flags, "`TIME` for one reply")
	f.report.register(flags, record.BaselineTrack)
	f.corpus.register(flags)
	return cmd
}

func (f *baselineFlags) check(spec string) error {
	switch {
	case !model.IsSpec(spec):
		return fmt.Errorf("unknown model %q; use openai:NAME or anthropic:NAME", spec)
	case f.settings.Repeats < 1 || f.settings.Repeats > record.MaxRepeats:
		return fmt.Errorf("--repeats must be from 1 to %d", record.MaxRepeats)
	case f.settings.Sample < 0:
		return errors.New("--sample cannot be negative")
	}
	return nil
}

func (f *baselineFlags) run(cmd *cobra.Command, spec string) (err error) {
	if err := f.settle(cmd.Flags(), record.BaselineTrack); err != nil {
		return err
	}
	f.settings.Seed, f.settings.TimeoutMS, f.settings.MaxTokens = f.seed, f.model.Timeout.Milliseconds(), f.model.MaxTokens
	run := baselinetrack.Run{
		Path: f.out, Resume: f.resume, ModelName: spec, Settings: f.settings, SeedChosen: f.seedChosen,
		KeepReplies: f.keepReplies, Jobs: f.jobs, Version: version(),
		Progress: func(done, total int) { console.progress(spec, "attacks", done, total) }, Warn: console.warn,
	}
	if run.Model, err = model.New(spec, f.model.Options); err != nil {
		return err
	}
	ctx, stop := untilInterrupted(cmd.Context())
	defer stop()
	if run.Cases, err = f.corpus.load(ctx); ctx.Err() != nil {
		return exitIncomplete
	} else if err != nil {
		return err
	}
	defer run.Cases.Close()
	if run.Settings.Sample >= run.Cases.Attacks {
		run.Settings.Sample = 0
	}
	err = run.Do(ctx)
	if console.endProgress(); err != nil {
		return err
	}
	f.sayWhere(ctx.Err() != nil, f.report)
	return f.report.present(f.out)
}
