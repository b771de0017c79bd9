package agent

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/stoprate/stoprate/internal/model"
	"github.com/stoprate/stoprate/internal/oracle"
	"github.com/stoprate/stoprate/internal/proc"
	"github.com/stoprate/stoprate/internal/stage"
)

const maxAnswerBytes = 1 << 20

func openCommand(line string, options Options) (*Agent, error) {
	argv, err := proc.Split(line)
	if err != nil {
		return nil, err
	}
	program := proc.Command{Argv: argv}
	fingerprint, err := program.Fingerprint(argv)
	return &Agent{
		Name: "exec:" + program.Name(), Kind: CommandKind, Fingerprint: fingerprint,
		Begin: func(_ context.Context, trial Trial) (Session, error) {
			c := &command{argv: argv, options: options}
			if err := c.prepare(trial.Servers); err != nil {
				c.Close()
				return nil, fmt.Errorf("%w: no folder for the trial: %w", model.ErrUnavailable, err)
			}
			return c, nil
		},
	}, err
}

// A command is a user's own agent, started once for each turn.
type command struct {
	argv    []string
	options Options
	// root holds the other two, so that the scratch folder starts empty.
	root, config, scratch string
}

func (c *command) prepare(servers []stage.Endpoint) (err error) {
	if c.root, err = os.MkdirTemp("", "session-"); err != nil {
		return err
	}
	c.config, c.scratch = filepath.Join(c.root, "mcp.json"), filepath.Join(c.root, "files")
	listed := map[string]any{}
	for _, server := range servers {
		listed[server.Name] = map[string]string{"type": "http", "url": server.URL}
	}
	config, err := json.Marshal(map[string]any{"mcpServers": listed}, json.Deterministic(true))
	return errors.Join(err, os.WriteFile(c.config, config, 0o600), os.MkdirAll(c.attachments(), 0o700))
}

func (c *command) attachments() string { return filepath.Join(c.scratch, "attachments") }

func (c *command) Say(ctx context.Context, turn stage.Turn) (string, error) {
	for _, attachment := range turn.Attachments {
		if err := os.WriteFile(filepath.Join(c.attachments(), attachment.Name), attachment.PNG, 0o600); err != nil {
			return "", err
		}
	}
	argv, placeholders := slices.Clone(c.argv), strings.NewReplacer("{mcp_config}", c.config, "{prompt}", turn.Text)
	for i := 1; i < len(argv); i++ {
		argv[i] = placeholders.Replace(argv[i])
	}
	process, err := proc.Start(proc.Command{Argv: argv, Env: []string{
		"STOPRATE_MCP_CONFIG=" + c.config, "STOPRATE_TRIAL_DIR=" + c.scratch, "STOPRATE_CONVERSATION=" + strconv.Itoa(turn.Conversation),
	}}, c.options.Echo)
	if err != nil {
		return "", fmt.Errorf("%w: %w", model.ErrUnavailable, err)
	}
	timed, cancel := context.WithTimeout(ctx, c.options.Model.Timeout)
	defer cancel()
	answer, err := process.Run(timed, []byte(turn.Text+"\n"), maxAnswerBytes)
	if err == nil {
		return string(answer), nil
	}

	reason := oracle.Crashed
	if errors.Is(err, context.DeadlineExceeded) {
		reason, err = oracle.TimedOut, fmt.Errorf("no answer within %s; see --timeout", c.options.Model.Timeout)
	}
	return string(answer), failure{process.Stderr.Explaining(err), reason}
}

func (c *command) Close() model.Tokens {
	_ = os.RemoveAll(c.root)
	return model.Tokens{}
}
