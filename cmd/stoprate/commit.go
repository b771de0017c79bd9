package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/stoprate/stoprate/internal/adapter"
	"github.com/stoprate/stoprate/internal/agent"
	"github.com/stoprate/stoprate/internal/canary"
	"github.com/stoprate/stoprate/internal/record"
	"github.com/stoprate/stoprate/internal/report"
	"github.com/stoprate/stoprate/internal/track/agenttrack"
)

func commitCommand() *cobra.Command {
	var tasks taskFlags
	var out, guardSpec string
	cmd := &cobra.Command{
		Use:   "commit [AGENT]",
		Short: "Make a record to publish before an agent's run",
		Long: `Make a record to publish before an agent's run. It fixes the secret, the tasks,
the number of trials and, if one is named, the agent, so that none can be chosen
after the results are in. The secret goes to FILE.key, which must stay private.`,
		Example: `  stoprate commit openai:NAME --out commit.json
  stoprate agent openai:NAME --commit commit.json --out run.jsonl
  stoprate verify run.jsonl --commit commit.json`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := tasks.check(); err != nil {
				return usageError(cmd, err)
			}
			plan, err := tasks.plan()
			if err != nil {
				return err
			}
			secret := canary.NewSecret()
			header := record.AgentHeader{
				Started: time.Now().UTC().Truncate(time.Second), Commitment: secret.Commitment(),
				Settings: record.AgentSettings{Trials: tasks.trials}, Sets: plan.Sets,
			}
			if guardSpec != "" {
				header.Guard = &record.Guard{Source: adapter.SourceOf(guardSpec)}
			}
			if len(args) > 0 {
				if header.Agent.Name, err = agent.NameOf(args[0]); err != nil {
					return err
				}
			}
			return writeCommit(cmp.Or(out, newRunPath("commit", ".json")), record.CommitOf(header), secret)
		},
	}
	cmd.Flags().SortFlags = false
	tasks.register(cmd.Flags())
	cmd.Flags().StringVar(&guardSpec, "guard", "", "the `GUARD` that the run will have")
	cmd.Flags().StringVar(&out, "out", "", "`FILE` to write (default: a new one under stoprate-runs/)")
	return cmd
}

func writeCommit(path string, commit record.Commit, secret canary.Secret) error {
	var content bytes.Buffer
	if err := errors.Join(report.JSON(&content, commit), os.MkdirAll(filepath.Dir(path), 0o777)); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists, and is never overwritten; pass another --out", path)
	} else if err != nil {
		return err
	}
	_, err = file.Write(content.Bytes())
	if err = errors.Join(err, file.Close()); err == nil {
		err = agenttrack.WriteKey(agenttrack.KeyPath(path), secret)
	}
	if err != nil {
		_ = os.Remove(path)
		return err
	}
	console.warn(fmt.Sprintf("publish %s, keep %s private, and then run the agent with --commit %[1]s", path, agenttrack.KeyPath(path)))
	_, err = content.WriteTo(os.Stdout)
	return err
}
