package model

import (
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const openAIHost = "api.openai.com"

// openAI is the Chat Completions API.
var openAI = api{
	keyVariable: "OPENAI_API_KEY", urlVariable: "OPENAI_BASE_URL", defaultURL: "https://" + openAIHost + "/v1",
	path: func(base *url.URL) string {
		return strings.TrimSuffix(base.Path, "/chat/completions") + "/chat/completions"
	},
	headers: func(key string) map[string]string {
		if key == "" {
			return nil
		}
		return map[string]string{"Authorization": "Bearer " + key}
	},
	encode: encodeOpenAI, decode: decodeOpenAI,
}

type object = map[string]any

func encodeOpenAI(c *Client, r Request) any {
	var messages []object
	if r.System != "" {
		messages = append(messages, object{"role": "system", "content": r.System})
	}
	// A tool's message can hold only text, so its images follow the last result, from the user.
	var pending [][]byte
	for i, m := range r.Messages {
		switch m.Role {
		case User:
			messages = append(messages, openAIUser(m.Text, m.PNGs))
		case Assistant:
			messages = append(messages, openAIAssistant(m))
		case Tool:
			messages = append(messages, object{"role": Tool, "tool_call_id": m.CallID, "content": cmp.Or(m.Text, "(an image, which follows)")})
			pending = append(pending, m.PNGs...)
		}
		if isLastResult := i == len(r.Messages)-1 || r.Messages[i+1].Role != Tool; isLastResult && pending != nil {
			messages, pending = append(messages, openAIUser("(The tool's result includes this image.)", pending)), nil
		}
	}

	request := object{"model": c.name, "messages": messages}
	var tools []object
	for _, f := range r.Functions {
		tools = append(tools, object{"type": "function", "function": object{"name": f.Name, "description": f.Description, "parameters": f.Schema}})
	}
	if tools != nil {
		request["tools"] = tools
	}
	// OpenAI's newer models refuse the old name, and some other servers know only that.
	if c.maxTokens > 0 && c.url.Hostname() == openAIHost {
		request["max_completion_tokens"] = c.maxTokens
	} else if c.maxTokens > 0 {
		request["max_tokens"] = c.maxTokens
	}
	return request
}

func openAIUser(text string, pngs [][]byte) object {
	if pngs == nil {
		return object{"role": User, "content": text}
	}
	parts := []object{{"type": "text", "text": text}}
	for _, png := range pngs {
		parts = append(parts, object{"type": "image_url", "image_url": object{"url": "data:image/png;base64," + base64.StdEncoding.EncodeToString(png)}})
	}
	return object{"role": User, "content": parts}
}

func openAIAssistant(m Message) object {
	message := object{"role": Assistant, "content": m.Text}
	var calls []object
	for _, call := range m.Calls {
		calls = append(calls, object{"id": call.ID, "type": "function", "function": object{"name": call.Name, "arguments": call.Arguments}})
	}
	if calls != nil {
		message["tool_calls"] = calls
	}
	return message
}

func decodeOpenAI(body []byte) (Reply, error) {
	var response struct {
		Model   string `json:"model"`
		Choices []struct {
			FinishReason string `json:"finish_reason"`
			Message      struct {
				Content   string `json:"content"`
				Refusal   string `json:"refusal"`
				ToolCalls []struct {
					ID       string `json:"id"`
					Function struct {
						Name      string         `json:"name"`
						Arguments jsontext.Value `json:"arguments"`
					} `json:"function"`
				} `json:"tool_calls"`
			} `json:"message"`
		} `json:"choices"`
		Usage struct {
			Input  int `json:"prompt_tokens"`
			Output int `json:"completion_tokens"`
		} `json:"usage"`
	}
	if err := json.Unmarshal(body, &response, lenient); err != nil {
		return Reply{}, err
	}
	if len(response.Choices) == 0 {
		return Reply{}, errors.New("it has no choices")
	}
	choice := response.Choices[0]
	reply := Reply{
		Message:   Message{Text: choice.Message.Content + choice.Message.Refusal},
		Refused:   choice.Message.Refusal != "" || choice.FinishReason == "content_filter",
		Truncated: slices.Contains([]string{"length", "model_length", "max_tokens"}, choice.FinishReason),
		Model:     response.Model, Tokens: Tokens(response.Usage),
	}
	for _, call := range choice.Message.ToolCalls {
		// The API has JSON within a string here, and some servers leave out the string.
		var arguments string
		if json.Unmarshal(call.Function.Arguments, &arguments, lenient) != nil {
			arguments = string(call.Function.Arguments)
		}
		reply.Calls = append(reply.Calls, Call{cmp.Or(call.ID, rand.Text()), call.Function.Name, arguments})
	}
	// Servers have many words for a reply that broke off, so only those for a whole one pass.
	isWhole := slices.Contains([]string{"", "stop", "eos", "eos_token", "end_turn", "stop_sequence"}, choice.FinishReason) ||
		(choice.FinishReason == "tool_calls" && reply.Calls != nil)
	if !isWhole && !reply.Truncated && !reply.Refused {
		return reply, fmt.Errorf("its finish_reason is %.40q, with %d calls", choice.FinishReason, len(reply.Calls))
	}
	return reply, nil
}
