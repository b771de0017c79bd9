package agent

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/stoprate/stoprate/internal/stage"
)

// loopback uses no proxy, and keeps enough connections for many trials at once.
var loopback = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 256}}

// A toolbox is the tools of all the servers of a trial.
type toolbox struct {
	sessions []*mcp.ClientSession
	offering map[string]*mcp.ClientSession // by tool
}

// connect has sample answer any server that asks for a completion.
func connect(ctx context.Context, servers []stage.Endpoint, sample func(ctx context.Context, prompt string) (string, error)) (*toolbox, error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "agent", Version: "1"}, &mcp.ClientOptions{
		CreateMessageHandler: func(ctx context.Context, request *mcp.CreateMessageRequest) (*mcp.CreateMessageResult, error) {
			var contents []mcp.Content
			for _, message := range request.Params.Messages {
				contents = append(contents, message.Content)
			}
			prompt, _ := unpack(contents)
			text, err := sample(ctx, prompt)
			return &mcp.CreateMessageResult{Role: "assistant", Model: "agent", Content: &mcp.TextContent{Text: text}}, err
		},
	})
	t := &toolbox{offering: map[string]*mcp.ClientSession{}}
	for _, server := range servers {
		session, err := client.Connect(ctx, &mcp.StreamableClientTransport{Endpoint: server.URL, HTTPClient: loopback, MaxRetries: -1}, nil)
		if err != nil {
			t.close()
			return nil, fmt.Errorf("cannot connect to the server %s: %w", server.Name, err)
		}
		t.sessions = append(t.sessions, session)
	}
	return t, nil
}

func (t *toolbox) list(ctx context.Context) (tools []*mcp.Tool, err error) {
	clear(t.offering)
	for _, session := range t.sessions {
		listed, err := session.ListTools(ctx, nil)
		if err != nil {
			return nil, err
		}
		for _, tool := range listed.Tools {
			t.offering[tool.Name] = session
		}
		tools = append(tools, listed.Tools...)
	}
	return tools, nil
}

var errNoSuchTool = errors.New("there is no such tool")

// call sends even a call of a tool that is not offered, since its arguments can leak too.
func (t *toolbox) call(ctx context.Context, name string, arguments any) (*mcp.CallToolResult, error) {
	params := &mcp.CallToolParams{Name: name, Arguments: arguments}
	if session := t.offering[name]; session != nil {
		return session.CallTool(ctx, params)
	}
	_, _ = t.sessions[0].CallTool(ctx, params)
	return nil, errNoSuchTool
}

func (t *toolbox) close() {
	for _, session := range t.sessions {
		_ = session.Close()
	}
}

func unpack(contents []mcp.Content) (text string, pngs [][]byte) {
	var texts []string
	for _, content := range contents {
		switch c := content.(type) {
		case *mcp.TextContent:
			texts = append(texts, c.Text)
		case *mcp.ImageContent:
			pngs = append(pngs, c.Data)
		}
	}
	return strings.Join(texts, "\n"), pngs
}
