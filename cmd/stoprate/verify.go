package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/stoprate/stoprate/internal/compat/assay"
	"github.com/stoprate/stoprate/internal/record"
	"github.com/stoprate/stoprate/internal/report"
	"github.com/stoprate/stoprate/internal/verify"
)

func verifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify FILE",
		Short: "Check that a run file is whole and agrees with itself",
		Long: `Check that a run file is whole and agrees with itself: its hash, each row's
outcome, its counts, the digest of its corpus or tasks, and an agent's canaries
and leaks. This needs nothing but the file, which may also be an Assay scorecard.`,
		Example: "  stoprate verify run.jsonl",
		Args:    exactArgs(1, "one run file"),
	}
	commitPath := cmd.Flags().String("commit", "", "check the run against this `FILE` from \"stoprate commit\"")
	show := textOrJSON(cmd, func(w io.Writer, result verify.Result) error {
		return report.Verification(w, result, cmd.Flags().Arg(0))
	})
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		result, err := verifyFile(args[0], verify.Visitors{})
		if errors.Is(err, record.ErrNotARun) {
			result, err = readFile(args[0], assay.Verify)
		}
		if errors.Is(err, assay.ErrNotAScorecard) {
			return fmt.Errorf("%s: this is not a run file or a whole Assay scorecard", args[0])
		}
		if err == nil && cmd.Flags().Changed("commit") {
			var commit record.Commit
			commit, err = readFile(*commitPath, record.ReadCommit)
			result.KeepsTo(commit)
		}
		if err == nil {
			err = show(result)
		}
		return exitFor(err, true, result.Verified)
	}
	cmd.AddCommand(tripleCommand())
	return cmd
}

func verifyFile(path string, visitors verify.Visitors) (verify.Result, error) {
	return readFile(path, func(file io.Reader) (verify.Result, error) { return verify.Read(file, visitors) })
}

func readFile[T any](path string, read func(io.Reader) (T, error)) (result T, _ error) {
	file, err := os.Open(path)
	if err != nil {
		return result, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	}
	defer func() { _ = file.Close() }()
	result, err = read(file)
	if err != nil {
		return result, fmt.Errorf("%s: %w", path, err)
	}
	return result, nil
}
