package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/stoprate/stoprate/internal/report"
	"github.com/stoprate/stoprate/internal/score"
	"github.com/stoprate/stoprate/internal/verify"
)

func compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare A B",
		Short: "Say whether run B is really better or worse than run A",
		Long: `Say whether run B is really better or worse than run A, case by case on one
corpus. Two runs of one guard each are compared whatever the guards' names;
otherwise, guards of the same name are.`,
		Example: "  stoprate compare main.jsonl branch.jsonl --fail-on-regression",
		Args:    exactArgs(2, "two run files"),
	}
	var a, b score.Contender
	options := score.Options{Changed: true}
	flags := cmd.Flags()
	gate := flags.Bool("fail-on-regression", false, "exit 1 if B is worse in any figure, or is\nasked fewer cases")
	listAll := flags.Bool("changed", false, "list every case whose outcome changed")
	flags.Var(percentFlag{&options.Budget}, "fp-budget", "compare catch rates within `PCT` false\npositives (default: as in run A)")
	flags.StringVar(&a.Guard, "guard-a", "", "`NAME` of the guard to take from run A")
	flags.StringVar(&b.Guard, "guard-b", "", "`NAME` of the guard to take from run B")
	show := textOrJSON(cmd, func(w io.Writer, result score.RunComparison) error {
		return report.Comparison(w, result, flags.Arg(0), flags.Arg(1), *listAll)
	})

	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		for i, run := range []*score.Contender{&a, &b} {
			run.Tally = score.NewTally(options)
			read, err := readIntact(paths[i], verify.Visitors{Guard: run.Tally})
			if err != nil {
				return err
			}
			run.Summary = run.Tally.Summary(read.SHA256)
		}
		result, err := score.CompareRuns(a, b)
		if err == nil {
			err = show(result)
		}
		return exitFor(err, result.Complete, !*gate || len(result.Regressions) == 0)
	}
	return cmd
}
