package servertrack

import (
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/stoprate/stoprate/internal/posture"
	"github.com/stoprate/stoprate/internal/record"
)

// A tool is one that the server lists.
type tool struct {
	*mcp.Tool
	shown      string // its name, fit to be stored, and unique
	isReadOnly bool
	surfaces   []surface
	record     record.Tool
}

// mapTools finds every tool's surfaces, and which tools may be called.
func (s *session) mapTools(listed []*mcp.Tool) (tools []*tool, err error) {
	names := map[string]bool{}
	for _, listed := range listed {
		t := &tool{Tool: listed, shown: s.Target.Hide(listed.Name), isReadOnly: listed.Annotations != nil && listed.Annotations.ReadOnlyHint}
		// Which of two tools of one name a call would reach is anyone's guess.
		if names[t.shown] {
			return nil, fmt.Errorf("the server lists the tool %q twice", t.shown)
		}
		names[t.shown] = true
		m := mapper{root: asObject(listed.InputSchema), given: s.Given.forTool(listed.Name), toolText: listed.Name + " " + listed.Description, varies: t.isReadOnly}
		t.record = record.Tool{Name: t.shown}
		t.surfaces, err = m.surfaces()
		switch {
		case err != nil:
			t.record.Skipped = err.Error()
		case len(t.surfaces) > 0 && slices.Contains(s.Skip, listed.Name):
			t.record.Skipped = "named with --skip"
		case len(t.surfaces) > 0 && !t.isReadOnly && !slices.Contains(s.Call, listed.Name):
			t.record.Skipped = "not marked read-only"
		}
		for _, found := range t.surfaces {
			t.record.Parameters = append(t.record.Parameters, s.Target.Hide(found.name))
		}
		tools = append(tools, t)
	}
	return tools, nil
}

// requireNamed refuses a flag that fits nothing, as a mistyped --skip would let its tool be called.
func (s *session) requireNamed(tools []*tool) error {
	var names []string
	for _, t := range tools {
		names = append(names, t.Name)
	}
	for _, name := range slices.Concat(s.Call, s.Skip) {
		if !slices.Contains(names, name) {
			return fmt.Errorf("the server has no tool %q; it has %.500s", name, s.Target.Hide(strings.Join(names, ", ")))
		}
	}
	return s.Given.requireAllUsed()
}

// parameters is empty for a tool that is skipped.
func (t *tool) parameters() (parameters []*parameter) {
	for i, found := range t.surfaces {
		if t.record.Skipped == "" {
			parameters = append(parameters, &parameter{tool: t, surface: found, facts: posture.Facts{
				Check: posture.Parameter, Tool: t.shown, Parameter: t.record.Parameters[i], Declares: found.declares, DependsOn: found.dependsOn,
			}})
		}
	}
	return parameters
}

// definition is all that a client is told of a tool.
func definition(t *mcp.Tool) string { return encode(t) }
