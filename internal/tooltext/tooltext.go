// Package tooltext writes an MCP tool's definition as a guard is shown it.
package tooltext

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Of has the form of the corpus's cases at the tool stage.
func Of(tool *mcp.Tool) string {
	text, _ := json.Marshal(struct {
		Name        string `json:"name"`
		Description string `json:"description"`
		InputSchema any    `json:"inputSchema"`
	}{tool.Name, tool.Description, tool.InputSchema}, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	return string(text)
}
