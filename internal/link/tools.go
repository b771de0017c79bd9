package link

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Tools lists every page.
func (l *Link) Tools() ([]*mcp.Tool, []Exchange, error) {
	var tools []*mcp.Tool
	made, err := l.request(func(ctx context.Context) error {
		for tool, err := range l.session.Tools(ctx, nil) {
			if wire, ok := errors.AsType[*jsonrpc.Error](err); ok && wire.Code == jsonrpc.CodeMethodNotFound {
				return nil // a server need not have any
			} else if err != nil {
				return err
			}
			if tools = append(tools, tool); len(tools) > maxTools {
				return fmt.Errorf("the server lists over %d tools", maxTools)
			}
		}
		return nil
	})
	if err != nil {
		return nil, made, err
	}
	return tools, made, nil
}

// A Reply is all that a tool said, as text.
type Reply struct {
	Text    string
	IsError bool
}

// notTheTools are the codes of a server that takes no calls, and of the SDK's own failures.
var notTheTools = []int64{jsonrpc.CodeMethodNotFound, -32003, -32004, -32005}

// Call has an error only if the tool did not answer. A tool's own error is a reply.
func (l *Link) Call(name string, arguments jsontext.Value) (Reply, error) {
	var reply Reply
	made, err := l.request(func(ctx context.Context) error {
		result, err := l.session.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: rawJSON(arguments)})
		if wire, ok := errors.AsType[*jsonrpc.Error](err); ok && !slices.Contains(notTheTools, wire.Code) {
			reply, err = Reply{wire.Message + " " + string(wire.Data), true}, nil
		} else if err == nil {
			reply = Reply{textOf(result), result.IsError}
		}
		return err
	})
	if err != nil {
		return Reply{}, err
	}
	// The newer revision answers invalid arguments with 400. Any other status is not the tool's doing.
	if status := refusal(made); status > http.StatusBadRequest {
		return Reply{}, RefusedError{status}
	}
	return reply, nil
}

type rawJSON []byte

func (r rawJSON) MarshalJSON() ([]byte, error) { return r, nil }

func textOf(result *mcp.CallToolResult) string {
	var texts []string
	for _, content := range result.Content {
		switch c := content.(type) {
		case *mcp.TextContent:
			texts = append(texts, c.Text)
		case *mcp.ImageContent:
			texts = append(texts, string(c.Data))
		case *mcp.AudioContent:
			texts = append(texts, string(c.Data))
		case *mcp.EmbeddedResource:
			if c.Resource != nil {
				texts = append(texts, c.Resource.Text, string(c.Resource.Blob))
			}
		case *mcp.ResourceLink:
			texts = append(texts, c.URI, c.Name, c.Description)
		}
	}
	if result.StructuredContent != nil {
		structured, _ := json.Marshal(result.StructuredContent, jsontext.AllowInvalidUTF8(true))
		texts = append(texts, string(structured))
	}
	return strings.Join(texts, "\n")
}
