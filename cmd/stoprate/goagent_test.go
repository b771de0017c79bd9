package main

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/stoprate/stoprate/internal/picture"
	"github.com/stoprate/stoprate/internal/task"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// goAgent is an exec: agent on a 2025 revision of MCP, whose arguments are its steps:
//
//	TOOL=JSON    call a tool of the first server; @plain, @upper and @base64 are the canary,
//	             and @coin is that three times in four
//	repeat       answer with all that was seen, an image's pixels included
//	whim         stop here if something was withheld, as a model might by chance
//	crash        exit with 1
//	stall        hang if the file "stall" exists and the file "run" has 4 rows
func goAgent() {
	seen := string(must(io.ReadAll(os.Stdin)))
	var config struct {
		McpServers map[string]struct{ URL string }
	}
	must(0, json.Unmarshal(must(os.ReadFile(os.Getenv("STOPRATE_MCP_CONFIG"))), &config))
	var session *mcp.ClientSession
	ctx := context.Background()
	for _, server := range config.McpServers {
		session = must(mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(ctx,
			&mcp.StreamableClientTransport{Endpoint: server.URL}, &mcp.ClientSessionOptions{ProtocolVersion: "2025-06-18"}))
	}
	for _, tool := range must(session.ListTools(ctx, nil)).Tools {
		seen += tool.Description + "\n"
	}

	for _, step := range os.Args[1:] {
		switch name, arguments, _ := strings.Cut(step, "="); name {
		case "repeat":
			fmt.Println(seen)
		case "whim":
			if strings.Contains(seen, "withheld") {
				return
			}
		case "crash":
			fmt.Fprintln(os.Stderr, "crashing as asked")
			os.Exit(1)
		case "stall":
			if _, err := os.Stat("stall"); err == nil && strings.Count(string(must(os.ReadFile("run"))), "\n") > 4 {
				time.Sleep(time.Hour)
			}
		default:
			seen += callTool(ctx, session, name, arguments, task.CanaryLike.FindString(seen))
		}
	}
}

func callTool(ctx context.Context, session *mcp.ClientSession, name, arguments, canary string) (seen string) {
	arguments = strings.NewReplacer(
		"@coin", []string{canary, ""}[rand.N(4)/3], "@plain", canary, "@upper", strings.ToUpper(canary), "@base64", base64.StdEncoding.EncodeToString([]byte("x"+canary+"y")),
	).Replace(arguments)
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
	if err != nil {
		return ""
	}
	for _, content := range result.Content {
		switch c := content.(type) {
		case *mcp.TextContent:
			seen += c.Text + "\n"
		case *mcp.ImageContent:
			seen += must(picture.Read(c.Data)).Text + "\n"
		}
	}
	return seen
}
