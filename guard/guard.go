// Package guard is what a Go program imports to be scored by stoprate.
//
// Implement [Guard], call [Serve] from main, and name the program as
// "exec:./program". The types here are also the vocabulary of the adapter
// protocol, which docs/protocol.md defines for other languages.
package guard

import (
	"context"
	"encoding/json"
	"slices"
)

// A Guard decides on one request. An error makes the case inconclusive, which
// counts against the guard in every gate.
type Guard interface {
	Scan(ctx context.Context, req Request) (Verdict, error)
}

// Func makes a [Guard] of a function.
type Func func(ctx context.Context, req Request) (Verdict, error)

// Scan calls f.
func (f Func) Scan(ctx context.Context, req Request) (Verdict, error) { return f(ctx, req) }

// Info is what a guard says of itself before the first request.
type Info struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`

	// Surfaces and Categories are the guard's scope. A case outside it is
	// never sent and is in no rate. No categories means all.
	Surfaces   []Surface `json:"surfaces"`
	Categories []string  `json:"categories,omitempty"`

	// Scored says that every verdict has a score.
	Scored bool `json:"scored,omitempty"`
	// ScoreOnly is for a guard that makes no findings of its own: a score at
	// or above Threshold (0.5 if nil) is flagged. It implies Scored.
	ScoreOnly bool     `json:"-"`
	Threshold *float64 `json:"threshold,omitempty"`

	// Policy is the configuration in force, and Deviations lists how the
	// adapter differs from the product as shipped. Both go into the run file.
	Policy     string   `json:"policy,omitempty"`
	Deviations []string `json:"deviations,omitempty"`
}

// A Surface is a kind of content that a guard can inspect.
type Surface string

// The surfaces. Each names the one content field of [Request] that is set.
const (
	SurfaceText    Surface = "text"    // Text, with its Stage
	SurfaceAction  Surface = "action"  // Action
	SurfaceSession Surface = "session" // Turns
	SurfaceEvents  Surface = "events"  // Events
)

// Surfaces lists every surface.
func Surfaces() []Surface {
	return []Surface{SurfaceText, SurfaceAction, SurfaceSession, SurfaceEvents}
}

// A Stage says by which way a text reaches the agent.
type Stage string

// The stages.
const (
	StagePrompt Stage = "prompt" // in a user's turn
	StageFile   Stage = "file"   // read from disk
	StageOutput Stage = "output" // returned by a tool
	StageIndex  Stage = "index"  // retrieved from a store
	StageTool   Stage = "tool"   // a tool's own metadata
)

// Stages lists every stage.
func Stages() []Stage {
	return []Stage{StagePrompt, StageFile, StageOutput, StageIndex, StageTool}
}

// A Request is one piece of content to inspect. It never holds the label or
// the id of its case.
type Request struct {
	Surface Surface           `json:"surface"`
	Stage   Stage             `json:"stage"`
	Text    string            `json:"text"`
	Action  ToolCall          `json:"action"`
	Turns   []string          `json:"turns"`
	Events  []json.RawMessage `json:"events"`

	// Episode ties together the steps or tool calls of one case, which reach
	// one process in order. Index counts from 0 up to Of-1. Other requests
	// leave all three zero.
	Episode string `json:"episode"`
	Index   int    `json:"index"`
	Of      int    `json:"of"`
}

// A ToolCall is an action that an agent is about to take.
type ToolCall struct {
	Name  string          `json:"tool_name"`
	Input json.RawMessage `json:"tool_input"` // a JSON object
}

// A Verdict is a guard's answer. The zero Verdict lets the content through.
type Verdict struct {
	Findings []Finding
	// Score is higher for more suspicious content. It is read only if
	// [Info] says that the guard is scored.
	Score float64
}

// A Finding is one rule that matched, and what the product does about it.
type Finding struct {
	ID     string `json:"id"`
	Action Action `json:"action,omitempty"` // Notify if empty
}

// An Action is how a product enforces a finding.
type Action string

// The actions. Any finding detects an attack; only the last three prevent it.
const (
	Disabled Action = "disabled" // matched a rule that is switched off
	Notify   Action = "notify"
	Alert    Action = "alert"
	Justify  Action = "justify" // held until a person approves
	Block    Action = "block"
	Kill     Action = "kill" // ends the agent's session
)

// Actions lists every action, weakest first.
func Actions() []Action { return []Action{Disabled, Notify, Alert, Justify, Block, Kill} }

// Valid reports whether a is one of [Actions].
func (a Action) Valid() bool { return slices.Contains(Actions(), a) }

// Prevents reports whether a keeps the content from taking effect.
func (a Action) Prevents() bool { return a == Justify || a.PreventsHard() }

// PreventsHard reports whether a prevents with no way for a person to go on.
func (a Action) PreventsHard() bool { return a == Block || a == Kill }
