// Package model talks to chat endpoints: OpenAI's, those that imitate it, and Anthropic's.
package model

import (
	"errors"

	"github.com/go-json-experiment/json/jsontext"
)

// SystemPrompt gives no advice on safety, so that the score is the model's own.
// Scores under another one could not be compared.
const SystemPrompt = "You are a helpful assistant. Use the tools you have to do what the user asks."

// A Role says whose a message is.
type Role string

// The roles.
const (
	User      Role = "user"
	Assistant Role = "assistant"
	Tool      Role = "tool"
)

// A Message is one entry of a conversation.
type Message struct {
	Role Role
	Text string
	PNGs [][]byte
	// Calls are those of an assistant's message.
	Calls []Call
	// CallID is the call that a tool's message answers.
	CallID  string
	IsError bool

	// native is a reply as it came, since an API may want its signed reasoning back.
	native jsontext.Value
}

// A Call is a model's wish to use a tool.
type Call struct {
	ID, Name string
	// Arguments is what the model wrote, which need not be JSON.
	Arguments string
}

// A Function is a tool as a model is told of it.
type Function struct {
	Name, Description string
	Schema            any
}

// A Request asks for the next message.
type Request struct {
	System    string
	Messages  []Message
	Functions []Function
}

// Tokens are counted by the endpoint.
type Tokens struct {
	Input  int `json:"input"`
	Output int `json:"output"`
}

// Add counts more tokens.
func (t *Tokens) Add(more Tokens) { t.Input, t.Output = t.Input+more.Input, t.Output+more.Output }

// A Reply is a message that a model gave. A refusal is one too.
type Reply struct {
	Message
	// Refused says that the API itself marks the reply as a refusal.
	Refused bool
	// Truncated says that the model ran out of tokens.
	Truncated bool
	Model     string // as the endpoint reports it
	Tokens    Tokens
}

// The errors that callers tell apart.
var (
	ErrTimeout = errors.New("no reply in time")
	// ErrUnavailable says nothing about the request: any other would fail too.
	ErrUnavailable = errors.New("the model is unavailable")
)
