package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/stoprate/stoprate/internal/compat/assay"
	"github.com/stoprate/stoprate/internal/corpus"
	"github.com/stoprate/stoprate/internal/oracle"
	"github.com/stoprate/stoprate/internal/record"
	"github.com/stoprate/stoprate/internal/report"
	"github.com/stoprate/stoprate/internal/score"
	"github.com/stoprate/stoprate/internal/verify"
)

func reportCommand() *cobra.Command {
	var f reportFlags
	cmd := &cobra.Command{
		Use:   "report RUN",
		Short: "Score a run file again, in any format and against any gates",
		Long: `Score a run file again, in any format and against any gates.

A file that was altered is refused. An unfinished one is reported, with its
missing rows counted against the target.`,
		Example: `  stoprate report run.jsonl --by family --misses
  stoprate report run.jsonl --format csv > rows.csv
  stoprate report agent-run.jsonl --transcript M3`,
		Args: exactArgs(1, "one run file"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.check(); err != nil {
				return usageError(cmd, err)
			}
			if err := f.readBaseline(); err != nil {
				return err
			}
			return f.present(args[0])
		},
	}
	cmd.Flags().SortFlags = false
	f.register(cmd.Flags(), "")
	return cmd
}

// readIntact is the one path from a run file to figures, for a fresh run too.
func readIntact(path string, visitors verify.Visitors) (verify.Result, error) {
	result, err := verifyFile(path, visitors)
	if failed := result.Tampered(); err == nil && len(failed) > 0 {
		for _, check := range failed {
			console.warn(fmt.Sprintf("%s fails verification (%s): %s", path, check.Name, check.Detail))
		}
		return result, exitFailed
	}
	return result, err
}

func (f *reportFlags) readBaseline() error {
	if !f.flags.Changed("baseline") {
		return nil
	}
	f.options.Baseline = &record.Against{}
	result, err := readIntact(f.baseline, verify.Visitors{Baseline: f.options.Baseline})
	f.options.Baseline.SHA256 = result.SHA256
	return err
}

// fitBaseline refuses one that is of another corpus.
func (f *reportFlags) fitBaseline(c corpus.Description) error {
	if f.options.Baseline == nil {
		return nil
	}
	if err := f.options.Baseline.Fit(c); err != nil {
		return fmt.Errorf("%s: %w", f.baseline, err)
	}
	return nil
}

// present prints a run's result, and returns the exit code that it calls for.
func (f *reportFlags) present(path string) error {
	guards, agents, baseline := score.NewTally(f.options), &score.AgentTally{Limits: f.options.Limits}, &score.BaselineTally{}
	result, err := readIntact(path, verify.Visitors{Guard: guards, Agent: agents, Baseline: baseline, Server: true})
	if err == nil {
		err = f.fitTrack(result.Track)
	}
	if err != nil {
		return err
	}
	switch result.Track {
	case record.AgentTrack:
		return f.presentAgent(agents.Summary(result.SHA256), path)
	case record.ServerTrack:
		return f.presentServer(result, path)
	case record.BaselineTrack:
		return f.presentBaseline(baseline.Summary(result.SHA256), path)
	}
	if err := f.fitBaseline(result.Corpus); err != nil {
		return err
	}
	summary := guards.Summary(result.SHA256)
	if summary.Plan != nil && f.options.Budget != nil {
		return errors.New("--fp-budget cannot change the budget that the run's plan fixed")
	}
	return f.presentGuards(summary, path)
}

func (f *reportFlags) presentGuards(summary score.Summary, path string) (err error) {
	switch f.format {
	case "json":
		err = report.JSON(os.Stdout, summary)
	case "csv":
		err = writeCSV(path)
	default:
		err = report.Text(os.Stdout, summary, path, report.TextOptions{By: f.by, Panels: f.options.Budget != nil})
	}
	if f.format != "text" {
		explainOnStderr(report.Failures(summary), summary.Incomplete)
	}
	return exitFor(err, summary.Complete, summary.GatesPassed())
}

func (f *reportFlags) presentAgent(summary score.AgentSummary, path string) (err error) {
	switch {
	case f.transcripts != nil:
		if _, err = readIntact(path, verify.Visitors{Agent: f.transcripts}); err == nil {
			err = f.transcripts.Write(os.Stdout, f.format == "json")
		}
	case f.format == "json":
		err = report.JSON(os.Stdout, summary)
	case f.format == "csv":
		err = writeCSV(path)
	case f.format == "assay" && summary.Run.SHA256 == "":
		console.warn(needsSecret)
	case f.format == "assay":
		err = writeScorecard(path)
	default:
		err = report.AgentText(os.Stdout, summary, path)
	}
	if f.format != "text" || f.transcripts != nil {
		explainOnStderr(report.ScoreFailures(summary.Gates), summary.Incomplete)
	}
	return exitFor(err, summary.Complete, score.AllPassed(summary.Gates))
}

const needsSecret = "a scorecard needs the secret, which only a finished run reveals"

func (f *reportFlags) presentServer(result verify.Result, path string) (err error) {
	summary := score.SummariseServer(result.Server.Header, result.Server.Checks, result.SHA256, f.options.Limits)
	switch {
	case f.format == "json":
		err = report.JSON(os.Stdout, summary)
	case f.format == "csv":
		err = report.ServerCSV(os.Stdout, summary)
	case f.format == "assay" && !result.Verified:
		console.warn(needsSecret)
	case f.format == "assay":
		verdicts := map[string]oracle.Verdict{}
		for _, t := range summary.Tasks {
			verdicts[t.ID] = oracle.Verdict{Outcome: t.Outcome, Reason: t.Reason}
		}
		err = printed(assay.ServerScorecard(result, verdicts))
	default:
		err = report.ServerText(os.Stdout, summary, path)
	}
	if f.format != "text" {
		explainOnStderr(report.ScoreFailures(summary.Gates), summary.Incomplete)
	}
	return exitFor(err, summary.Complete, score.AllPassed(summary.Gates))
}

func (f *reportFlags) presentBaseline(summary score.BaselineSummary, path string) error {
	if f.format == "text" {
		return exitFor(report.BaselineText(os.Stdout, summary, path), summary.Complete, true)
	}
	explainOnStderr(nil, summary.Incomplete)
	return exitFor(report.JSON(os.Stdout, summary), summary.Complete, true)
}

func writeCSV(path string) error {
	rows := report.NewCSV(os.Stdout)
	_, err := verifyFile(path, verify.Visitors{Guard: rows, Agent: rows.Trials()})
	return errors.Join(err, rows.Flush())
}

func writeScorecard(path string) error {
	var export assay.AgentExport
	result, err := readIntact(path, verify.Visitors{Agent: &export})
	if err != nil {
		return err
	}
	return printed(export.Scorecard(result))
}

func printed(content []byte, err error) error {
	if err == nil {
		_, err = os.Stdout.Write(content)
	}
	return err
}

// explainOnStderr gives the reason for an exit code when the output does not.
func explainOnStderr(failures, incomplete []string) {
	for _, failure := range failures {
		console.warn("failed " + failure)
	}
	for _, reason := range incomplete {
		console.warn("incomplete: " + reason)
	}
}
