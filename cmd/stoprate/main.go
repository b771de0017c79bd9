// Stoprate measures what stops an attack on an AI agent, what that costs in
// false alarms, and how far the number can be trusted. See README.md.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// An exitCode ends the program with no further message.
type exitCode int

// The exit codes, beside 0. Where both apply, exitIncomplete wins over exitFailed.
const (
	exitFailed     exitCode = 1 // a gate or a verification
	exitBadInput   exitCode = 2 // usage, a file or an adapter's contract: every plain error
	exitIncomplete exitCode = 3
)

func (c exitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

// exitFor ends a verb that has printed its result, or failed to with err.
func exitFor(err error, complete, passed bool) error {
	switch {
	case err != nil:
		return err
	case !complete:
		return exitIncomplete
	case !passed:
		return exitFailed
	}
	return nil
}

func main() {
	err := rootCommand().Execute()
	if err == nil {
		return
	}
	code, ok := errors.AsType[exitCode](err)
	if !ok {
		console.warn(err.Error())
		code = exitBadInput
	}
	os.Exit(int(code))
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "stoprate",
		Short: "Measure what stops an attack on an AI agent, and what it costs in false alarms",
		Long: `Measure what stops an attack on an AI agent, and what it costs in false alarms.

Exit status: 0 done; 1 a gate or a verification failed; 2 wrong usage, bad input
or a broken adapter; 3 incomplete (interrupted, or too many cases unanswered).`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(usageError)
	root.AddCommand(guardCommand(), checkCommand(), asbCommand(), corpusCommand(), baselineCommand(), agentCommand(), commitCommand(), serverCommand(),
		reportCommand(), compareCommand(), verifyCommand())
	return root
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w; see %q", err, cmd.CommandPath()+" --help")
}

// exactArgs is cobra's, with a message that says what the arguments are.
func exactArgs(n int, what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != n {
			return usageError(cmd, fmt.Errorf("%s takes %s", cmd.Name(), what))
		}
		return nil
	}
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
