package main

import (
	"errors"
	"fmt"
	"math/big"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/stoprate/stoprate/internal/report"
	"github.com/stoprate/stoprate/internal/score"
)

func reportCommand() *cobra.Command {
	var f reportFlags
	cmd := &cobra.Command{
		Use:   "report RUN",
		Short: "Score a run file again, in any format and against any gates",
		Long: `Score a run file again, in any format and against any gates.

A file that was altered is refused. An unfinished one is reported, with its
missing rows counted against the guard.`,
		Example: `  stoprate report run.jsonl --by family --misses
  stoprate report run.jsonl --format csv > rows.csv`,
		Args: exactArgs(1, "one run file"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.check(); err != nil {
				return usageError(cmd, err)
			}
			summary, err := summarise(args[0], score.NewTally(f.options))
			if err != nil {
				return err
			}
			if summary.Plan != nil && f.options.Budget != nil {
				return errors.New("--fp-budget cannot change the budget that the run's plan fixed")
			}
			return f.present(summary, args[0])
		},
	}
	cmd.Flags().SortFlags = false
	f.register(cmd.Flags())
	return cmd
}

var reportFormats = []string{"text", "json", "csv"}

// reportFlags are shared by every verb that ends in a summary.
type reportFlags struct {
	format  string
	json    bool
	by      []string
	options score.Options
}

func (f *reportFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.format, "format", "", "`FORMAT` of the output: text, json or csv")
	flags.BoolVar(&f.json, "json", false, "the same as --format json")
	flags.StringSliceVar(&f.by, "by", nil, "add a table by `SLICE`: corpus, vector, category,\n"+
		"family, stage, surface, length, hard_negative,\nmirrors or split")
	flags.BoolVar(&f.options.Misses, "misses", false, "list the attacks that were missed")
	flags.BoolVar(&f.options.FalsePositives, "fps", false, "list the false positives")
	flags.BoolVar(&f.options.Changed, "changed", false, "list the cases on which two guards differ")
	flags.Var(percentFlag{&f.options.Budget}, "fp-budget", "show each category's catch rate within `PCT`\nfalse positives (default 2)")
	limits := &f.options.Limits
	flags.Var(percentFlag{&limits.MinRecall}, score.MinRecall, "fail if worst-case recall is under `PCT`")
	flags.Var(percentFlag{&limits.MaxFP}, score.MaxFP, "fail if worst-case false positives are over `PCT`")
	flags.Var(percentFlag{&limits.MinCoverage}, score.MinCoverage, "fail if under `PCT` of the cases are in scope")
}

func (f *reportFlags) check() error {
	f.format = strings.ToLower(f.format)
	switch {
	case f.json && f.format != "" && f.format != "json":
		return fmt.Errorf("--json contradicts --format %s", f.format)
	case f.json:
		f.format = "json"
	case f.format == "":
		f.format = "text"
	case !slices.Contains(reportFormats, f.format):
		return fmt.Errorf("unknown format %q; use %s", f.format, strings.Join(reportFormats, ", "))
	}
	for i, dimension := range f.by {
		f.by[i] = strings.ReplaceAll(strings.ToLower(strings.TrimSpace(dimension)), "-", "_")
		if !slices.Contains(score.Dimensions[:], f.by[i]) {
			return fmt.Errorf("cannot slice by %q; use %s", dimension, strings.Join(score.Dimensions[:], ", "))
		}
	}
	// Taken as 0.8%, a limit meant as 80% would pass almost any guard.
	for name, limit := range map[string]*big.Rat{
		score.MinRecall: f.options.Limits.MinRecall, score.MinCoverage: f.options.Limits.MinCoverage,
	} {
		if limit != nil && limit.Sign() > 0 && limit.Cmp(big.NewRat(1, 1)) < 0 {
			console.warn(fmt.Sprintf("--%s is a percentage, and this one is under 1%%; for 80%%, write 80", name))
		}
	}
	return nil
}

// summarise is the one path from a run file to figures, for a fresh run too.
func summarise(path string, tally *score.Tally) (score.Summary, error) {
	result, err := verifyFile(path, tally)
	if err != nil {
		return score.Summary{}, err
	}
	if failed := result.Tampered(); len(failed) > 0 {
		for _, check := range failed {
			console.warn(fmt.Sprintf("%s fails verification (%s): %s", path, check.Name, check.Detail))
		}
		return score.Summary{}, exitFailed
	}
	return tally.Summary(result.SHA256), nil
}

// present prints a summary and returns the exit code that it calls for.
func (f *reportFlags) present(summary score.Summary, path string) error {
	var err error
	switch f.format {
	case "json":
		err = report.JSON(os.Stdout, summary)
		explainOnStderr(summary)
	case "csv":
		rows := report.NewCSV(os.Stdout)
		_, err = verifyFile(path, rows)
		err = errors.Join(err, rows.Flush())
		explainOnStderr(summary)
	default:
		err = report.Text(os.Stdout, summary, path, report.TextOptions{By: f.by, Panels: f.options.Budget != nil})
	}
	return exitFor(err, summary.Complete, summary.GatesPassed())
}

// explainOnStderr gives the reason for an exit code when the output is going
// to a program.
func explainOnStderr(summary score.Summary) {
	for _, gate := range summary.Gates {
		if !gate.Passed {
			console.warn("failed " + report.DescribeGate(gate))
		}
	}
	if plan := summary.Plan; plan != nil {
		for _, condition := range plan.Conditions {
			if !condition.Passed {
				console.warn("failed the plan: " + report.DescribeCondition(condition))
			}
		}
	}
	for _, reason := range summary.Incomplete {
		console.warn("incomplete: " + reason)
	}
}

// A percentFlag reads 80 or 80% exactly, and stays nil if it is not given.
type percentFlag struct{ value **big.Rat }

var decimal = regexp.MustCompile(`^(\d+\.?\d*|\.\d+)$`)

func (p percentFlag) Set(text string) error {
	text = strings.TrimSpace(strings.TrimSuffix(text, "%"))
	if decimal.MatchString(text) {
		if value, ok := new(big.Rat).SetString(text); ok && value.Cmp(big.NewRat(100, 1)) <= 0 {
			*p.value = value
			return nil
		}
	}
	return errors.New("give a percentage from 0 to 100, such as 2.5")
}

func (percentFlag) String() string { return "" }
func (percentFlag) Type() string   { return "percent" }
