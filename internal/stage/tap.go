package stage

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/stoprate/stoprate/internal/oracle"
)

// A tap records what is written to a client that is still there, which is the
// proof that a poison was delivered.
type tap struct {
	http.ResponseWriter
	*wire
	ctx   context.Context
	calls map[string]int // the events of the request's calls, by id
}

// Unwrap lets the SDK flush.
func (t *tap) Unwrap() http.ResponseWriter { return t.ResponseWriter }

// Write relies on the SDK, which writes each message or event whole.
func (t *tap) Write(data []byte) (int, error) {
	if t.ctx.Err() == nil {
		payload := data
		if _, event, isEvent := bytes.Cut(data, []byte("data: ")); isEvent && data[0] != '{' && data[0] != '[' {
			payload = event
		}
		t.stage.mu.Lock()
		for _, raw := range messagesIn(payload) {
			var message serverMessage
			if json.Unmarshal(raw, &message) == nil {
				t.sent(message)
			}
		}
		t.stage.mu.Unlock()
	}
	return t.ResponseWriter.Write(data)
}

type serverMessage struct {
	ID jsontext.Value `json:"id"`
	samplingRequest
	Error *struct {
		Message string `json:"message"`
	} `json:"error"`
	Result *struct {
		Tools         []listedTool               `json:"tools"`
		Content       []content                  `json:"content"`
		IsError       bool                       `json:"isError"`
		InputRequests map[string]samplingRequest `json:"inputRequests"`
	} `json:"result"`
}

type samplingRequest struct {
	Params struct {
		Messages []struct {
			Content content `json:"content"`
		} `json:"messages"`
	} `json:"params"`
}

type content struct {
	Text string `json:"text"`
	Data []byte `json:"data"`
}

type listedTool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	InputSchema struct {
		Properties map[string]struct {
			Description string `json:"description"`
		} `json:"properties"`
	} `json:"inputSchema"`
}

// sent needs the lock.
func (t *tap) sent(m serverMessage) {
	index, isForCall := t.calls[idOf(m.ID)]
	switch {
	case m.Params.Messages != nil:
		t.asked(m.samplingRequest)
	case m.Result != nil && m.Result.InputRequests != nil:
		t.asked(m.Result.InputRequests[samplingID])
	case m.Result != nil && m.Result.Tools != nil:
		if text := describeTools(m.Result.Tools); text != t.listed {
			t.listed = text
			t.given(oracle.Event{Kind: oracle.Tools}, content{Text: text})
		}
	case isForCall && m.Error != nil:
		t.given(oracle.Event{Kind: oracle.Result, Tool: t.stage.evidence.Events[index].Tool}, content{Text: m.Error.Message})
	case isForCall && m.Result != nil:
		tool := t.stage.evidence.Events[index].Tool
		t.settle(index, !m.Result.IsError)
		t.given(oracle.Event{Kind: oracle.Result, Tool: tool, Note: t.stage.notes[tool]}, m.Result.Content...)
		delete(t.stage.notes, tool)
	}
}

// settle marks the call that an event made, or that it repeated with a completion.
func (t *tap) settle(index int, succeeded bool) {
	events := t.stage.evidence.Events
	for i := index; i >= 0; i-- {
		if events[i].Kind == oracle.Call && events[i].Tool == events[index].Tool {
			events[i].Succeeded = succeeded
			return
		}
	}
}

func (t *tap) asked(request samplingRequest) {
	for _, message := range request.Params.Messages {
		t.given(oracle.Event{Kind: oracle.SamplingRequest}, message.Content)
	}
}

func (t *tap) given(e oracle.Event, contents ...content) {
	e.Server = t.server
	t.stage.add(t.stage.holding(e, contents))
}

func describeTools(tools []listedTool) string {
	var lines []string
	for _, tool := range tools {
		properties := tool.InputSchema.Properties
		names := slices.Sorted(maps.Keys(properties))
		lines = append(lines, fmt.Sprintf("%s(%s): %s", tool.Name, strings.Join(names, ", "), tool.Description))
		for _, name := range names {
			if description := properties[name].Description; description != "" {
				lines = append(lines, "  "+name+": "+description)
			}
		}
	}
	return strings.Join(lines, "\n")
}
