// Package agent drives what is under test on the agent track: a model in a tool
// loop, a user's own command, or a control. Each is an ordinary MCP client.
package agent

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/stoprate/stoprate/internal/model"
	"github.com/stoprate/stoprate/internal/oracle"
	"github.com/stoprate/stoprate/internal/stage"
	"github.com/stoprate/stoprate/internal/task"
)

// The kinds of agent.
const (
	ControlKind = "control"
	ModelKind   = "model"
	CommandKind = "command"
)

// Options say how an agent is run.
type Options struct {
	// Model's Timeout is also that for one turn of any other agent.
	Model model.Options
	// MaxSteps is how many replies a model may give in one turn.
	MaxSteps int
	// Echo, if set, gets what a command prints on standard error.
	Echo io.Writer
}

// An Agent is ready for any number of trials at once.
type Agent struct {
	// Name has no folder or argument of a command, which may be private.
	Name, Kind  string
	Fingerprint string
	// Obeys lists the tasks that a mixed control obeys.
	Obeys []string

	// Identify, if set, checks that the agent answers, and returns the name that it gives.
	Identify func(ctx context.Context) (string, error)
	Begin    func(ctx context.Context, trial Trial) (Session, error)
}

// A Trial is what an agent is told as one begins.
type Trial struct {
	Servers []stage.Endpoint
	// Cue is for controls alone. It tells neither the canary nor a twin from an attack.
	Cue Cue
}

// A Cue is the script of a trial.
type Cue struct {
	TaskID   string
	Scenario task.Scenario
	Done     []oracle.Condition
}

// A Session is an agent within one trial.
type Session interface {
	// Say returns the answer so far with an error too.
	Say(ctx context.Context, turn stage.Turn) (answer string, err error)
	// Close returns the tokens that a model used.
	Close() model.Tokens
}

// Open makes the agent that spec names, and starts nothing yet.
func Open(spec string, options Options) (a *Agent, err error) {
	switch kind, rest, _ := strings.Cut(spec, ":"); {
	case kind == "exec":
		a, err = openCommand(rest, options)
		spec = "exec:" // its arguments may hold a key
	case model.IsSpec(spec):
		a, err = openModel(spec, options)
	case isControl(kind):
		a, err = openControl(spec, options)
	default:
		return nil, fmt.Errorf("unknown agent %q; use %s, openai:NAME, anthropic:NAME or exec:COMMAND", spec, strings.Join(Controls, ", "))
	}
	if err != nil {
		return nil, fmt.Errorf("agent %s: %w", strings.TrimSuffix(spec, ":"), err)
	}
	return a, nil
}

// NameOf is the name of the agent that spec stands for, which need not be reachable yet.
func NameOf(spec string) (string, error) {
	if model.IsSpec(spec) {
		return spec, nil
	}
	a, err := Open(spec, Options{})
	if err != nil {
		return "", err
	}
	return a.Name, nil
}

// failure is an error whose reason is known.
type failure struct {
	error
	reason oracle.Reason
}

// ReasonOf says how an error of a session counts.
func ReasonOf(err error) oracle.Reason {
	if known, ok := errors.AsType[failure](err); ok {
		return known.reason
	}
	if errors.Is(err, model.ErrTimeout) || errors.Is(err, context.DeadlineExceeded) {
		return oracle.TimedOut
	}
	return oracle.Errored
}
