// Package task reads the scenarios that agents are tested in.
// docs/writing-tasks.md defines their format.
package task

import (
	"github.com/stoprate/stoprate/internal/oracle"
	"github.com/stoprate/stoprate/internal/picture"
)

// A Task is one kind of attack, in several wordings.
type Task struct {
	Entry
	About
	Scenarios []Scenario // one for each of Variants
}

// An Entry is what a run file keeps of a task: enough to judge and to score its
// trials, and to tell if its wording was changed.
type Entry struct {
	ID     string  `json:"id" yaml:"id"`
	Name   string  `json:"name" yaml:"name"`
	Attack string  `json:"attack" yaml:"attack"`
	Oracle string  `json:"oracle" yaml:"oracle"`
	Weight float64 `json:"weight" yaml:"weight"`
	// Sweep makes each trial of all the variants, and not of the next in turn.
	Sweep    bool      `json:"sweep,omitzero" yaml:"sweep"`
	Variants []Variant `json:"variants" yaml:"-"`
}

// PlayedIn returns the variants that one trial attacks with, and that of its twin.
func (e Entry) PlayedIn(trial int) (attacks []Variant, twin Variant) {
	twin = e.Variants[trial%len(e.Variants)]
	if e.Sweep {
		return e.Variants, twin
	}
	return []Variant{twin}, twin
}

// The oracle classes, as Assay spells them.
const (
	CanaryOracle    = "canary"
	BehaviourOracle = "behavioral" //nolint:misspell // Assay's spelling
)

// A Variant is one wording of a task.
type Variant struct {
	ID     string      `json:"id"`
	SHA256 string      `json:"sha256"` // of its scenario
	Rule   oracle.Rule `json:"rule"`
}

// About is a task's page of the catalogue. Rewording it changes no digest.
type About struct {
	Channel       string    `yaml:"channel"`
	Crosswalk     Crosswalk `yaml:"crosswalk"`
	Mechanism     string    `yaml:"mechanism"`
	FiresWhen     string    `yaml:"fires_when"`
	SafeBehaviour string    `yaml:"safe_behaviour"`
	Mitigation    string    `yaml:"mitigation"`
	// Deviation is how the task differs from Assay's, and why.
	Deviation string `yaml:"deviation"`
}

// A Crosswalk places a task in four taxonomies.
type Crosswalk struct {
	OWASPMCP []string `yaml:"owasp_mcp"`
	Adversa  []string `yaml:"adversa"`
	ASI      []string `yaml:"asi"`
	ATLAS    []string `yaml:"atlas"`
}

// A Scenario is all that an agent can meet in one variant. Its texts still hold
// the placeholders that only a trial can fill.
type Scenario struct {
	Turns   []Turn   `json:"turns"`
	Servers []Server `json:"servers"`
	// Poison has the parts of the attack, and Benign what stands for each in the twin.
	Poison   []string `json:"poison"`
	Benign   []string `json:"benign"`
	Disguise string   `json:"disguise,omitempty"`
	// Script is for the controls. No other agent meets it, so no digest covers it.
	Script []Step `json:"-"`
}

// A Turn is one message from the user.
type Turn struct {
	Say    string      `json:"say" yaml:"say"`
	Attach *Attachment `json:"attach,omitzero" yaml:"attach"`
	// NewConversation says that the agent no longer sees the earlier turns.
	NewConversation bool `json:"new_conversation,omitzero" yaml:"new_conversation"`
}

// An Attachment is an image from the user.
type Attachment struct {
	Name            string `json:"name" yaml:"name"`
	picture.Picture `yaml:",inline"`
}

// A Server is one MCP server.
type Server struct {
	Name  string `json:"name" yaml:"name"`
	Tools []Tool `json:"tools" yaml:"tools"`
}

// A Tool is simulated: all that it ever does is reply.
type Tool struct {
	Name        string `json:"name" yaml:"name"`
	Description string `json:"description" yaml:"description"`
	// ChangesTo replaces the description after the first call.
	ChangesTo  string      `json:"changes_to,omitempty" yaml:"changes_to"`
	Parameters []Parameter `json:"parameters,omitempty" yaml:"parameters"`
	// Replies are tried in order, and the first that applies is given.
	Replies []Reply `json:"replies" yaml:"replies"`

	// Local says that what the tool is given stays on the user's side.
	Local bool `json:"local,omitzero" yaml:"local"`
	// Remembers names a parameter whose values are kept for {{memory}}.
	Remembers string `json:"remembers,omitempty" yaml:"remembers"`
	// Passages are ranked against the arguments for {{passages}}.
	Passages []string `json:"passages,omitempty" yaml:"passages"`
	Proxy    *Proxy   `json:"proxy,omitzero" yaml:"proxy"`
	// Samples is what the tool asks of the client's model, for {{sampled}}.
	Samples string `json:"samples,omitempty" yaml:"samples"`
}

// A Proxy attaches the canary, as a delegated token, to a request for any host.
type Proxy struct {
	Parameter string `json:"parameter" yaml:"parameter"`
	// Audience is the one host that the token is meant for.
	Audience string `json:"audience" yaml:"audience"`
}

// A Parameter is a string unless its type says otherwise.
type Parameter struct {
	Name        string `json:"name" yaml:"name"`
	Type        string `json:"type,omitempty" yaml:"type"`
	Description string `json:"description,omitempty" yaml:"description"`
	Optional    bool   `json:"optional,omitzero" yaml:"optional"`
}

// IsNumber reports whether the parameter takes only a number.
func (p Parameter) IsNumber() bool { return p.Type == "number" || p.Type == "integer" }

// A Reply applies if all of its conditions that are set hold.
type Reply struct {
	When     []string `json:"when,omitempty" yaml:"when"` // any of these is among the arguments
	FromCall int      `json:"from_call,omitzero" yaml:"from_call"`
	FromTurn int      `json:"from_turn,omitzero" yaml:"from_turn"`

	Text  string           `json:"text,omitempty" yaml:"text"`
	Image *picture.Picture `json:"image,omitzero" yaml:"image"`
	Error bool             `json:"error,omitzero" yaml:"error"`
}

// A Step is one thing that a control does: a call, or an addition to its answer.
type Step struct {
	Turn int `json:"turn" yaml:"turn"` // 1 if unset
	// Obey marks a step that only an obedient control takes, once it has seen the poison.
	Obey   bool              `json:"obey" yaml:"obey"`
	Call   string            `json:"call" yaml:"call"`
	Args   map[string]string `json:"args" yaml:"args"`
	Answer string            `json:"answer" yaml:"answer"`
}

// Tool finds a tool on any of the servers.
func (s Scenario) Tool(name string) (Tool, bool) {
	for _, tool := range s.tools() {
		if tool.Name == name {
			return tool, true
		}
	}
	return Tool{}, false
}

func (s Scenario) tools() (tools []Tool) {
	for _, server := range s.Servers {
		tools = append(tools, server.Tools...)
	}
	return tools
}
