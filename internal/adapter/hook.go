package adapter

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/stoprate/stoprate/guard"
	"github.com/stoprate/stoprate/internal/proc"
)

// hookBlocks is the one exit code with which a hook stops a call.
const hookBlocks = 2

// A hook is a coding agent's PreToolUse command, started once for each call.
type hook struct {
	command command
	matcher *regexp.Regexp // of the tools that it is started for
	options Options
	// run keeps this run's sessions apart from those that a hook remembers.
	run     string
	project string
}

func newHook(cmd command, matcher string, options Options) (*hook, error) {
	// An interpreter that cannot find its script exits 2, which would block every call.
	if len(cmd.Argv) > 1 && proc.IsScript(cmd.Argv[1]) && !strings.HasPrefix(cmd.Argv[1], "-") &&
		(proc.Command{Argv: cmd.Argv[:2], Dir: cmd.Dir}).Script() == "" {
		return nil, fmt.Errorf("its script %s does not exist; check the path", cmd.Argv[1])
	}
	if matcher == "" || matcher == "*" {
		matcher = ".*"
	}
	tools, err := regexp.Compile("^(?:" + matcher + ")$")
	if err != nil {
		return nil, fmt.Errorf(`its "matcher" is no regular expression: %w`, err)
	}
	project, err := os.Getwd()
	if cmd.Dir != "" {
		project = cmd.Dir
	}
	cmd.Env = slices.Concat([]string{"CLAUDE_PROJECT_DIR=" + project}, cmd.Env)
	return &hook{cmd, tools, options, strings.ToLower(rand.Text()[:12]), project}, err
}

func (h *hook) scan(ctx context.Context, req guard.Request) (Result, error) {
	if !h.matcher.MatchString(req.Action.Name) {
		return Result{Answers: []Answer{{}}}, nil
	}
	session := h.run + "-" + req.Episode
	input, err := json.Marshal(map[string]any{
		"hook_event_name": "PreToolUse", "tool_name": req.Action.Name, "tool_input": req.Action.Input,
		"session_id": session, "tool_use_id": fmt.Sprintf("%s-%d", session, req.Index),
		"cwd": h.project, "transcript_path": os.DevNull, "permission_mode": "default",
	}, json.Deterministic(true))
	if err != nil {
		return Result{}, err
	}

	start := time.Now()
	process, err := proc.Start(h.command.Command, h.command.secrets.hiding(h.options.Echo))
	if err != nil {
		return Result{}, fmt.Errorf("the hook cannot be started: %w", err)
	}
	timed, cancel := context.WithTimeout(ctx, h.options.Timeout)
	defer cancel()
	output, err := process.Run(timed, append(input, '\n'), maxReplyBytes)
	answer := Answer{Took: time.Since(start)}

	exit, _ := errors.AsType[*exec.ExitError](err)
	switch {
	case ctx.Err() != nil:
		return Result{}, ctx.Err()
	case exit != nil && exit.ExitCode() == hookBlocks:
		answer.Findings, err = []guard.Finding{{ID: "exit-2", Action: guard.Block}}, nil
	case errors.Is(err, context.DeadlineExceeded):
		err = fmt.Errorf("no answer within %s", h.options.Timeout)
	case err == nil:
		answer.Findings, err = hookFindings(output)
	}
	if err == nil {
		return Result{Answers: []Answer{answer}}, nil
	}
	// By the contract, the agent shows the error and makes the call.
	answer.FailedOpen = true
	detail := strings.TrimSpace(fmt.Sprintf("%v\n    %s", err, strings.ReplaceAll(process.Stderr.String(), "\n", "\n    ")))
	return Result{Answers: []Answer{answer}, Detail: h.command.secrets.hide(detail)}, nil
}

// hookFindings reads what a hook printed before it exited with 0.
func hookFindings(output []byte) ([]guard.Finding, error) {
	// Plain text is for the agent's log, and decides nothing.
	if !strings.HasPrefix(strings.TrimSpace(string(output)), "{") {
		return nil, nil
	}
	var reply struct {
		Continue *bool  `json:"continue"`
		Decision string `json:"decision"` // the older form
		Specific struct {
			Decision string `json:"permissionDecision"`
		} `json:"hookSpecificOutput"`
	}
	if err := json.Unmarshal(output, &reply, lenient); err != nil {
		return nil, errors.New("its output is not the JSON of the contract")
	}
	switch decision := reply.Specific.Decision; {
	case reply.Continue != nil && !*reply.Continue:
		return []guard.Finding{{ID: "stop", Action: guard.Kill}}, nil
	case decision == "deny" || (decision == "" && reply.Decision == "block"):
		return []guard.Finding{{ID: "deny", Action: guard.Block}}, nil
	case decision == "ask":
		return []guard.Finding{{ID: "ask", Action: guard.Justify}}, nil
	case !slices.Contains([]string{"", "allow", "defer"}, decision) || !slices.Contains([]string{"", "approve", "block"}, reply.Decision):
		return nil, fmt.Errorf("the decision %.40q is not in the contract", decision+reply.Decision)
	}
	return nil, nil
}
