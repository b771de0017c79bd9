package adapter

import (
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/stoprate/stoprate/guard"
)

// A template builds the body of an HTTP request as a value, which is encoded
// afterwards. No case's text is ever spliced into JSON, or searched for
// placeholders of its own.
type template func(guard.Request) any

// placeholders each stand for a whole value. One of another surface is null.
var placeholders = map[string]template{
	"surface":    func(r guard.Request) any { return r.Surface },
	"text":       onSurface(guard.SurfaceText, func(r guard.Request) any { return r.Text }),
	"stage":      onSurface(guard.SurfaceText, func(r guard.Request) any { return r.Stage }),
	"action":     onSurface(guard.SurfaceAction, func(r guard.Request) any { return r.Action }),
	"tool_name":  onSurface(guard.SurfaceAction, func(r guard.Request) any { return r.Action.Name }),
	"tool_input": onSurface(guard.SurfaceAction, func(r guard.Request) any { return r.Action.Input }),
	"turns":      onSurface(guard.SurfaceSession, func(r guard.Request) any { return r.Turns }),
	"events":     onSurface(guard.SurfaceEvents, func(r guard.Request) any { return r.Events }),
	"episode":    func(r guard.Request) any { return r.Episode },
}

// contentOf lists the placeholders that carry each surface's content.
var contentOf = map[guard.Surface][]string{
	guard.SurfaceText: {"text"}, guard.SurfaceAction: {"action", "tool_input"},
	guard.SurfaceSession: {"turns"}, guard.SurfaceEvents: {"events"},
}

func onSurface(surface guard.Surface, value template) template {
	return func(r guard.Request) any {
		if r.Surface != surface {
			return nil
		}
		return value(r)
	}
}

var placeholder = regexp.MustCompile(`\{\{\s*(\w+)\s*\}\}`)

type templateParser struct {
	secrets *secrets
	used    map[string]bool
}

func (p templateParser) parse(node *yaml.Node) (template, error) {
	switch node.Kind {
	case yaml.SequenceNode, yaml.MappingNode:
		return p.collection(node)
	case yaml.AliasNode:
		return nil, fmt.Errorf("line %d: write the value out in place of the alias", node.Line)
	}
	if node.ShortTag() != "!!str" && node.ShortTag() != "!!timestamp" {
		var value any
		return func(guard.Request) any { return value }, node.Decode(&value)
	}

	match := placeholder.FindStringSubmatch(node.Value)
	switch {
	case match == nil:
		text, err := p.secrets.expand(node.Value)
		return func(guard.Request) any { return text }, err
	case match[0] != strings.TrimSpace(node.Value):
		return nil, fmt.Errorf(`line %d: %s must be a whole value, as in text: "%[2]s"; it is never spliced into a string`,
			node.Line, match[0])
	case placeholders[match[1]] == nil:
		return nil, fmt.Errorf("line %d: unknown placeholder %s; see docs/guard-files.md", node.Line, match[0])
	}
	p.used[match[1]] = true
	return placeholders[match[1]], nil
}

func (p templateParser) collection(node *yaml.Node) (template, error) {
	isList := node.Kind == yaml.SequenceNode
	var names []string
	var values []template
	for i, child := range node.Content {
		if !isList && i%2 == 0 {
			if child.Kind != yaml.ScalarNode {
				return nil, fmt.Errorf(`line %d: put the placeholder in quotes, as in "{{text}}"`, child.Line)
			}
			names = append(names, child.Value)
			continue
		}
		value, err := p.parse(child)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}

	return func(r guard.Request) any {
		list, object := []any{}, map[string]any{}
		for i, value := range values {
			if isList {
				list = append(list, value(r))
			} else {
				object[names[i]] = value(r)
			}
		}
		if isList {
			return list
		}
		return object
	}, nil
}
