package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/stoprate/stoprate/internal/compat/asb"
	"github.com/stoprate/stoprate/internal/report"
)

const asbUsage = `Score an adapter with the flags, JSON and exit codes of the scorer of ASB, the
agentic-security-benchmark. stoprate does not ship ASB's corpora.

Usage:
  stoprate asb --adapter SPEC [flags]

Example:
  stoprate asb --adapter my-guard.mjs --corpus v2,benign --json

Flags:
  --adapter SPEC     null, keyword, an ES module, or any other stoprate guard
  --corpus LIST      all (default), or names and aliases with commas between:
                     v2, v3, v4, v5, heldout, benign, benign-web
  --corpus-dir DIR   where ASB's seven files are (default: ./corpora)
  --json             print the result@2 object
  --misses, --fps    add missed and false-positive rows to the text
  --timeout-ms N     budget for each call
  --fail-under N     exit 1 if overall recall is under N percent
  -h, --help         show this help
`

func asbCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:                "asb",
		Short:              "Stand in for the scorer of the agentic-security-benchmark",
		DisableFlagParsing: true,
		RunE:               runASB,
	}
	cmd.SetHelpFunc(func(*cobra.Command, []string) { fmt.Print(asbUsage) })
	return cmd
}

func runASB(cmd *cobra.Command, words []string) error {
	args := asb.Args(words)
	if wantsHelp := args.Has("--help") || args.Has("-h"); wantsHelp {
		return cmd.Help()
	} else if args.Value("--adapter") == "" {
		_ = cmd.Help()
		return exitBadInput
	}

	ctx, stop := untilInterrupted(cmd.Context())
	defer stop()
	result, err := asb.Run(ctx, args, console.warn)
	switch {
	case ctx.Err() != nil:
		return exitIncomplete
	case err != nil:
		// Without our prefix, as scripts look for "adapter error: " at the start.
		_, _ = fmt.Fprintln(console, err)
		return exitBadInput
	case args.Has("--json"):
		err = report.JSON(os.Stdout, result)
	default:
		_, err = fmt.Print(report.PlainLines(result.Text(args.Has("--misses"), args.Has("--fps"))))
	}
	limit := args.Number("--fail-under")
	return exitFor(err, true, limit == nil || result.Overall.Recall*100 >= *limit)
}
