package main

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/stoprate/stoprate/internal/report"
	"github.com/stoprate/stoprate/internal/selfcheck"
)

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check GUARD",
		Short: "Try a guard for the faults that would spoil a long run",
		Long: `Try a guard on a small sample for the faults that would spoil a long run: errors,
inverted scores or verdicts, verdicts that change with order or repetition,
slowing down, and late crashes. It exits 1 if it finds one.`,
		Example: "  stoprate check my_guard.py",
		Args:    exactArgs(1, "one guard"),
	}
	var options selfcheck.Options
	var guard adapterFlags
	var cases corpusFlags
	show := textOrJSON(cmd, report.SelfCheck)
	flags := cmd.Flags()
	flags.IntVar(&options.Sample, "sample", 100, "try `N` cases, each at least four times")
	flags.DurationVar(&options.Soak, "soak", 15*time.Second, "`TIME` to go on asking, up to 3,000 answers")
	flags.DurationVar(&options.Idle, "idle", 3*time.Second, "`TIME` to wait for a late crash")
	guard.register(flags)
	cases.register(flags)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := guard.check(); err != nil {
			return usageError(cmd, err)
		} else if options.Sample < 1 {
			return usageError(cmd, errors.New("--sample must be 1 or more"))
		}
		ctx, stop := untilInterrupted(cmd.Context())
		defer stop()
		set, err := cases.load(ctx)
		if err != nil {
			return err
		}
		defer set.Close()

		options.Adapter = guard.options()
		result, err := selfcheck.Run(ctx, args[0], set, options)
		if ctx.Err() != nil {
			return exitIncomplete
		} else if err == nil {
			err = show(result)
		}
		return exitFor(err, true, result.Passed)
	}
	return cmd
}
