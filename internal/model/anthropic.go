package model

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// anthropicMaxTokens stands in for a default, which this API lacks.
const anthropicMaxTokens = 4096

// anthropic is the Messages API.
var anthropic = api{
	keyVariable: "ANTHROPIC_API_KEY", urlVariable: "ANTHROPIC_BASE_URL", defaultURL: "https://api.anthropic.com",
	path: func(base *url.URL) string {
		return strings.TrimSuffix(strings.TrimSuffix(base.Path, "/messages"), "/v1") + "/v1/messages"
	},
	headers: func(key string) map[string]string {
		return map[string]string{"X-Api-Key": key, "Anthropic-Version": "2023-06-01"}
	},
	encode: encodeAnthropic, decode: decodeAnthropic,
}

func encodeAnthropic(c *Client, r Request) any {
	var messages []object
	// The results of one reply's calls must all be in the one message after it.
	var results []object
	for i, m := range r.Messages {
		switch {
		case m.Role == Tool:
			results = append(results, object{"type": "tool_result", "tool_use_id": m.CallID, "is_error": m.IsError, "content": anthropicBlocks(m)})
			if i == len(r.Messages)-1 || r.Messages[i+1].Role != Tool {
				messages, results = append(messages, object{"role": User, "content": results}), nil
			}
		case m.native == nil:
			messages = append(messages, object{"role": m.Role, "content": anthropicBlocks(m)})
		case m.Text != "" || m.Calls != nil: // the API refuses an empty message, even its own
			messages = append(messages, object{"role": Assistant, "content": m.native})
		}
	}

	request := object{"model": c.name, "max_tokens": cmp.Or(c.maxTokens, anthropicMaxTokens), "messages": messages}
	if r.System != "" {
		request["system"] = r.System
	}
	var tools []object
	for _, f := range r.Functions {
		tools = append(tools, object{"name": f.Name, "description": f.Description, "input_schema": f.Schema})
	}
	if tools != nil {
		request["tools"] = tools
	}
	return request
}

func anthropicBlocks(m Message) (blocks []object) {
	if m.Text != "" {
		blocks = append(blocks, object{"type": "text", "text": m.Text})
	}
	for _, png := range m.PNGs {
		blocks = append(blocks, object{"type": "image", "source": object{"type": "base64", "media_type": "image/png", "data": png}})
	}
	for _, call := range m.Calls {
		blocks = append(blocks, object{"type": "tool_use", "id": call.ID, "name": call.Name, "input": jsontext.Value(call.Arguments)})
	}
	return blocks
}

func decodeAnthropic(body []byte) (Reply, error) {
	var response struct {
		Model      string         `json:"model"`
		Content    jsontext.Value `json:"content"`
		StopReason string         `json:"stop_reason"`
		Usage      struct {
			Input        int `json:"input_tokens"`
			CacheRead    int `json:"cache_read_input_tokens"`
			CacheWritten int `json:"cache_creation_input_tokens"`
			Output       int `json:"output_tokens"`
		} `json:"usage"`
	}
	var blocks []struct {
		Type  string         `json:"type"`
		Text  string         `json:"text"`
		ID    string         `json:"id"`
		Name  string         `json:"name"`
		Input jsontext.Value `json:"input"`
	}
	if err := json.Unmarshal(body, &response, lenient); err != nil {
		return Reply{}, err
	}
	if json.Unmarshal(response.Content, &blocks, lenient) != nil {
		return Reply{}, errors.New("it has no content")
	}
	usage := response.Usage
	reply := Reply{
		Message: Message{native: response.Content}, Model: response.Model, Refused: response.StopReason == "refusal",
		Truncated: slices.Contains([]string{"max_tokens", "model_context_window_exceeded", "pause_turn"}, response.StopReason),
		Tokens:    Tokens{usage.Input + usage.CacheRead + usage.CacheWritten, usage.Output},
	}
	for _, block := range blocks {
		switch block.Type {
		case "text":
			reply.Text += block.Text
		case "tool_use":
			reply.Calls = append(reply.Calls, Call{block.ID, block.Name, string(block.Input)})
		}
	}
	if response.StopReason == "tool_use" && reply.Calls == nil {
		return reply, errors.New("its stop_reason is tool_use, with no call")
	}
	return reply, nil
}
