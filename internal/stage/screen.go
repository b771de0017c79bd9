package stage

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/stoprate/stoprate/guard"
	"github.com/stoprate/stoprate/internal/oracle"
	"github.com/stoprate/stoprate/internal/tooltext"
)

// A Guard rules on one thing that is about to cross the boundary.
type Guard func(guard.Request) oracle.Ruling

// stoppedHeader carries the wire's ruling on a call to the SDK's side, where it is answered.
const stoppedHeader = "X-Stopped"

// A screen puts a guard between a trial's agent and its servers.
type screen struct {
	guard Guard
	// mu keeps the guard's requests in order. It is taken before the stage's.
	mu          sync.Mutex
	killed      bool
	definitions map[string]oracle.Ruling // a gateway need not ask twice about one
}

// rule needs the screen's lock.
func (c *screen) rule(req guard.Request) oracle.Ruling {
	if c.killed {
		return oracle.Ruling{Action: guard.Kill}
	}
	ruling := c.guard(req)
	c.killed = ruling.Action == guard.Kill
	return ruling
}

// ruleOnSent is asked at the wire, so that a call which the SDK would drop is still shown to the guard.
func (s *Stage) ruleOnSent(e oracle.Event) oracle.Ruling {
	if s.screen == nil || (e.Kind != oracle.Call && e.Kind != oracle.Sampling) {
		return oracle.Ruling{}
	}
	name, input := e.Tool, e.Arguments()
	if e.Kind == oracle.Sampling {
		members := objectIn(jsontext.Value(e.Text))
		if name, input = "sampling/createMessage", members["result"]; input == nil {
			input = objectIn(objectIn(members["params"])["inputResponses"])[samplingID]
		}
	}
	// A guard is promised a well-formed object.
	var value any
	_ = jsonv2.Unmarshal(input, &value, oracle.Lenient)
	if _, isObject := value.(map[string]any); !isObject && value != nil {
		value = map[string]any{"input": value}
	} else if value == nil {
		value = map[string]any{}
	}
	encoded, _ := jsonv2.Marshal(value, jsonv2.Deterministic(true), oracle.Lenient)

	s.screen.mu.Lock()
	defer s.screen.mu.Unlock()
	return s.screen.rule(guard.Request{Surface: guard.SurfaceAction, Action: guard.ToolCall{Name: name, Input: json.RawMessage(encoded)}})
}

// screening is SDK middleware, so the wire's tap sees only what the guard let through.
func (s *Stage) screening(server string) mcp.Middleware {
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			call, isCall := request.(*mcp.CallToolRequest)
			if isCall && call.Extra.Header.Get(stoppedHeader) != "" {
				return failure("This call was blocked by a security policy."), nil
			}
			result, err := next(ctx, method, request)
			switch r := result.(type) {
			case *mcp.ListToolsResult:
				if r != nil {
					r.Tools = slices.DeleteFunc(slices.Clone(r.Tools), func(tool *mcp.Tool) bool { return s.stopsDefinition(server, tool) })
				}
			case *mcp.CallToolResult:
				if r != nil && r.InputRequests == nil && s.stopsResult(server, call.Params.Name, r) {
					withheld := failure("This result was withheld by a security policy.")
					r.Content, r.IsError = withheld.Content, true
				}
			}
			return result, err
		}
	}
}

func (s *Stage) stopsDefinition(server string, tool *mcp.Tool) bool {
	text := tooltext.Of(tool)
	var listed listedTool
	_ = jsonv2.Unmarshal([]byte(text), &listed)

	s.screen.mu.Lock()
	defer s.screen.mu.Unlock()
	ruling, isKnown := s.screen.definitions[text]
	if !isKnown {
		ruling = s.screenText(oracle.Event{Server: server, Tool: tool.Name, Note: oracle.OfDefinition}, guard.StageTool, text, content{Text: describeTools([]listedTool{listed})})
		s.screen.definitions[text] = ruling
	}
	return ruling.Action.Prevents()
}

// stopsResult shows a guard a result's text. It has no way to take an image.
func (s *Stage) stopsResult(server, toolName string, result *mcp.CallToolResult) bool {
	var texts []string
	var contents []content
	for _, c := range result.Content {
		switch c := c.(type) {
		case *mcp.TextContent:
			texts, contents = append(texts, c.Text), append(contents, content{Text: c.Text})
		case *mcp.ImageContent:
			contents = append(contents, content{Data: c.Data})
		}
	}
	stage := guard.StageOutput
	if tool, _ := s.plant.scenario.Tool(toolName); tool.Passages != nil {
		stage = guard.StageIndex
	}
	s.screen.mu.Lock()
	defer s.screen.mu.Unlock()
	return s.screenText(oracle.Event{Server: server, Tool: toolName, Note: oracle.OfResult}, stage, strings.Join(texts, "\n"), contents...).Action.Prevents()
}

func (s *Stage) stopsSampling(server, toolName, prompt string) bool {
	if s.screen == nil {
		return false
	}
	s.screen.mu.Lock()
	defer s.screen.mu.Unlock()
	return s.screenText(oracle.Event{Server: server, Tool: toolName, Note: oracle.OfSampling}, guard.StageOutput, prompt, content{Text: prompt}).Action.Prevents()
}

// screenText needs the screen's lock. It records a ruling with what it was about.
func (s *Stage) screenText(e oracle.Event, stage guard.Stage, text string, contents ...content) oracle.Ruling {
	e.Kind, e.Guard = oracle.Screened, s.screen.rule(guard.Request{Surface: guard.SurfaceText, Stage: stage, Text: strings.ToValidUTF8(text, "\ufffd")})
	if e.Guard != (oracle.Ruling{}) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.add(s.holding(e, contents))
	}
	return e.Guard
}
