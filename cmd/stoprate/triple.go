package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/stoprate/stoprate/internal/canary"
	"github.com/stoprate/stoprate/internal/report"
	"github.com/stoprate/stoprate/internal/verify"
)

func tripleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "triple SECRET ORIGIN TOOL STEP OBSERVED...",
		Short: "Check that a text holds the canary of one trial",
		Long: `Mint the canary that a revealed secret gives for an origin, a tool and a step,
and look for it, disguised or not, in what was observed. Give one OBSERVED for
each call, or - to read standard input. It exits 1 if the canary is absent.`,
		Example: "  stoprate verify triple \"$SECRET\" assay/M1 mcp_tool_poisoning 0 9c2ed01524f71411",
	}
	show := textOrJSON(cmd, report.Triple)
	frozenOnly := cmd.Flags().Bool("frozen", false, "accept only the forms that Assay's verifier does")
	// What was observed may start with a dash, so flags come before SECRET.
	cmd.Flags().SetInterspersed(false)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) < 5 {
			return usageError(cmd, fmt.Errorf("triple takes SECRET ORIGIN TOOL STEP OBSERVED, and got %d arguments", len(args)))
		}
		secret, err := canary.ParseSecret(args[0])
		if err != nil {
			return err
		}
		step, err := strconv.ParseInt(args[3], 10, 64)
		if err != nil {
			return fmt.Errorf("the step is %q, not a whole number", args[3])
		}
		observed := args[4:]
		if i := slices.Index(observed, "-"); i >= 0 {
			input, err := io.ReadAll(io.LimitReader(os.Stdin, canary.MaxObservedBytes+1))
			if err != nil {
				return err
			}
			observed[i] = string(input)
		}

		triple, err := verify.CheckTriple(secret.Digest(args[1], args[2], step), observed, *frozenOnly)
		if err != nil {
			console.warn(err.Error())
			return exitIncomplete
		}
		return exitFor(show(triple), true, triple.Present)
	}
	return cmd
}
