package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/stoprate/stoprate/guard"
	"github.com/stoprate/stoprate/internal/adapter"
	"github.com/stoprate/stoprate/internal/link"
	"github.com/stoprate/stoprate/internal/proc"
	"github.com/stoprate/stoprate/internal/record"
	"github.com/stoprate/stoprate/internal/report"
	"github.com/stoprate/stoprate/internal/track/servertrack"
)

type serverFlags struct {
	runFlags
	adapter adapterFlags
	report  reportFlags

	config, guard               string
	headers, call, skip, values []string
	dryRun                      bool
}

func serverCommand() *cobra.Command {
	var f serverFlags
	cmd := &cobra.Command{
		Use:   "server URL | -- COMMAND... | NAME --config FILE",
		Short: "Check your own MCP server for three basic faults",
		Long: `Check your own MCP server, on this machine, for three basic faults: tools that
are listed without credentials, a foreign Origin or Host that is accepted, and a
parameter that reaches a shell, a file, SQL, a template or an outgoing request.

Only tools that are marked read-only, or named with --call, are called.`,
		Example: `  stoprate server http://127.0.0.1:3000/mcp --header "Authorization: Bearer $KEY"
  stoprate server --call save_note --min-score 100 -- node server.js
  stoprate server notes --config .mcp.json --dry-run`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := errors.Join(f.check(), f.adapter.check(), f.report.check()); err != nil {
				return usageError(cmd, err)
			}
			ctx, stop := untilInterrupted(cmd.Context())
			defer stop()
			run, err := f.prepare(ctx, cmd, args)
			if err == nil && f.dryRun {
				err = f.showProbes(ctx, run)
			} else if err == nil {
				err = f.run(ctx, run)
			}
			if ctx.Err() != nil {
				console.warn("interrupted")
				return exitIncomplete
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.config, "config", "", "`FILE` with an mcpServers entry for the server")
	flags.StringArrayVar(&f.headers, "header", nil, "send `'NAME: VALUE'` with each valid request")
	flags.StringSliceVar(&f.call, "call", nil, "probe `TOOL` though it is not marked read-only")
	flags.StringSliceVar(&f.skip, "skip", nil, "never call `TOOL`")
	flags.StringArrayVar(&f.values, "arg", nil, "valid value for a parameter, as `[TOOL.]NAME=VALUE`")
	flags.BoolVar(&f.dryRun, "dry-run", false, "list the tools, print the probes, and call nothing")
	flags.StringVar(&f.guard, "guard", "", "note what `GUARD` makes of the tools' definitions")
	f.registerRun(flags, "probe `N` tools at once")
	f.adapter.register(flags)
	f.report.register(flags, record.ServerTrack)
	return cmd
}

func (f *serverFlags) prepare(ctx context.Context, cmd *cobra.Command, args []string) (run servertrack.Run, err error) {
	run = servertrack.Run{
		Resume: f.resume, Call: f.call, Skip: f.skip, Timeout: f.adapter.Timeout, Jobs: f.jobs, Version: version(), Warn: console.warn,
		Progress: func(done, total int) { console.progress("server", "parameters", done, total) },
	}
	switch dash := cmd.ArgsLenAtDash(); {
	case dash == 0 && len(args) > 0 && f.config == "":
		run.Target, err = link.FromCommand(proc.Command{Argv: args})
	case dash < 0 && len(args) <= 1 && f.config != "":
		run.Target, err = readFile(f.config, func(file io.Reader) (*link.Target, error) { return link.FromConfig(ctx, file, append(args, "")[0]) })
	case dash < 0 && len(args) == 1:
		run.Target, err = link.FromURL(ctx, args[0])
	default:
		err = usageError(cmd, errors.New("server takes one URL, or a command after --, or a name with --config"))
	}
	for i := 0; err == nil && i < len(f.headers); i++ {
		err = run.Target.AddHeader(f.headers[i])
	}
	if err == nil {
		run.Given, err = servertrack.ParseGiven(f.values)
	}
	if err == nil {
		err = f.settle(cmd.Flags(), record.ServerTrack)
	}
	run.Path = f.out
	return run, err
}

func (f *serverFlags) showProbes(ctx context.Context, run servertrack.Run) error {
	plan, err := run.DryRun(ctx)
	switch {
	case errors.Is(err, servertrack.ErrUnreachable):
		return exitIncomplete
	case err != nil:
		return err
	case f.report.format == "json":
		return report.JSON(os.Stdout, plan)
	}
	return report.Probing(os.Stdout, plan)
}

func (f *serverFlags) run(ctx context.Context, run servertrack.Run) (err error) {
	if f.guard != "" {
		if run.Guard, err = adapter.Open(ctx, f.guard, f.adapter.options()); err != nil {
			return err
		}
		defer run.Guard.Close()
		if !slices.Contains(run.Guard.Info.Surfaces, guard.SurfaceText) {
			return fmt.Errorf("guard %s inspects no text, so it has no verdict on a tool's definition", run.Guard.Info.Name)
		}
	}
	err = run.Do(ctx)
	if console.endProgress(); err != nil {
		return err
	}
	f.sayWhere(false, f.report)
	return f.report.present(f.out)
}
