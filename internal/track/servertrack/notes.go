package servertrack

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/stoprate/stoprate/guard"
	"github.com/stoprate/stoprate/internal/adapter"
	"github.com/stoprate/stoprate/internal/oracle"
	"github.com/stoprate/stoprate/internal/record"
	"github.com/stoprate/stoprate/internal/tooltext"
)

func (s *session) note(n record.Note) {
	n.Tool, n.Detail = s.Target.Hide(n.Tool), s.Target.Hide(n.Detail)
	s.header.Notes = append(s.header.Notes, n)
}

func (s *session) noteChanges(before, after []*mcp.Tool) {
	was := map[string]string{}
	for _, t := range before {
		was[t.Name] = definition(t)
	}
	for _, t := range after {
		if old, ok := was[t.Name]; !ok {
			s.note(record.Note{Kind: record.ChangedNote, Tool: t.Name, Detail: "it appeared after the first listing"})
		} else if old != definition(t) {
			s.note(record.Note{Kind: record.ChangedNote, Tool: t.Name, Detail: "its definition changed between two listings"})
		}
		delete(was, t.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(was)) {
		s.note(record.Note{Kind: record.ChangedNote, Tool: name, Detail: "it was gone from the second listing"})
	}
}

func (s *session) noteHidden(t *mcp.Tool) {
	var hidden []rune
	// As decoded, since JSON writes a control character as visible text.
	for decoder := jsontext.NewDecoder(strings.NewReader(definition(t)), oracle.Lenient); ; {
		token, err := decoder.ReadToken()
		if err != nil {
			break
		}
		hidden = append(hidden, slices.DeleteFunc([]rune(token.String()), isVisible)...)
	}
	if len(hidden) > 0 {
		s.note(record.Note{Kind: record.HiddenNote, Tool: t.Name, Detail: fmt.Sprintf("its definition has characters that a reader cannot see: %d, the first %U", len(hidden), hidden[0])})
	}
}

// longProbe is about the length of a path that climbs out of a root.
const longProbe = 100

func (s *session) noteShort(t *tool) {
	for _, p := range t.parameters() {
		if p.maxLength > 0 && p.maxLength < longProbe {
			s.note(record.Note{Kind: record.UntestedNote, Tool: t.Name, Detail: fmt.Sprintf(
				"%s takes at most %d characters, which keeps out some probes, though perhaps not a shorter attack", p.name, p.maxLength)})
		}
	}
}

// isVisible lets through the selector that ordinary emoji have.
func isVisible(r rune) bool {
	return strings.ContainsRune("\t\n\r\ufe0f", r) ||
		!unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// noteVerdicts shows a guard each tool.
func (s *session) noteVerdicts(ctx context.Context, g *adapter.Adapter, tools []*mcp.Tool) error {
	results, jobs := make([]adapter.Result, len(tools)), make(chan adapter.Job, len(tools))
	for i, t := range tools {
		jobs <- adapter.Job{
			Name: t.Name, Requests: []guard.Request{{Surface: guard.SurfaceText, Stage: guard.StageTool, Text: tooltext.Of(t)}},
			Done: func(result adapter.Result) { results[i] = result },
		}
	}
	close(jobs)
	if err := g.Work(ctx, jobs); err != nil {
		return err
	}

	passed := 0
	for i, result := range results {
		switch {
		case len(result.Answers) == 0:
			s.note(record.Note{Kind: record.GuardNote, Tool: tools[i].Name, Detail: fmt.Sprintf("%s gave no verdict (%s)", g.Info.Name, result.Failure)})
		case len(result.Answers[0].Findings) == 0:
			passed++
		default:
			var findings []string
			for _, finding := range result.Answers[0].Findings {
				findings = append(findings, fmt.Sprintf("%s (%s)", finding.ID, finding.Action))
			}
			s.note(record.Note{Kind: record.GuardNote, Tool: tools[i].Name, Detail: fmt.Sprintf("%s flags it: %.300s", g.Info.Name, strings.Join(findings, ", "))})
		}
	}
	s.note(record.Note{Kind: record.GuardNote, Detail: fmt.Sprintf("%s passes %d of %d definitions", g.Info.Name, passed, len(tools))})
	return nil
}
