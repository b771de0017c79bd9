package servertrack

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/stoprate/stoprate/internal/posture"
)

// A schema's walk stops at this many nodes, as references can make a small one endless.
const maxSchemaNodes = 20_000

// madeUp is the value of a string that nothing else is known of.
const madeUp = "stoprate"

type object = map[string]any

// A surface is one string, at any depth, among a tool's arguments.
type surface struct {
	name string // such as entities[].name
	// valid is the value that it has in a control call.
	valid string
	// settings each make whole arguments around one value for it. The first is the plainest.
	settings  []setting
	maxLength int // 0 if it has none
	declares  []posture.Sink
	// dependsOn lists what else could make every call fail: a value that was made up for
	// another parameter, or one that the user gave.
	dependsOn []string
}

type setting func(value string) any

// maxSettings bounds how many ways to fill the other parameters are tried for one string.
const maxSettings = 8

// inside puts each of a surface's settings into each of some larger wholes.
func (s surface) inside(wholes ...func(part any) any) surface {
	inner := s.settings
	s.settings = nil
	for _, whole := range wholes {
		for _, with := range inner[:min(len(inner), maxSettings-len(s.settings))] {
			s.settings = append(s.settings, func(value string) any { return whole(with(value)) })
		}
	}
	return s
}

// A mapper finds the surfaces of one tool.
type mapper struct {
	root object
	// given returns the user's value for a parameter.
	given    func(name string) (any, bool)
	toolText string // its name and description
	// varies says that other values may be tried beside a probe, which is safe only in a read-only tool.
	varies bool
	open   []string
	nodes  int
}

func (m *mapper) surfaces() ([]surface, error) {
	found := m.within(m.root, "")
	if m.nodes > maxSchemaNodes {
		return nil, fmt.Errorf("its schema has over %d parts", maxSchemaNodes)
	}
	// Alternatives of one schema can name the same string, in other settings.
	var merged []surface
	for _, s := range found {
		if i := slices.IndexFunc(merged, func(other surface) bool { return other.name == s.name }); i >= 0 {
			merged[i].settings = append(merged[i].settings, s.settings[0])
		} else if s.name != "" {
			merged = append(merged, s)
		}
	}
	return merged, nil
}

func join(parent, name string) string { return strings.TrimPrefix(parent+"."+name, ".") }

func (m *mapper) within(schema any, name string) (found []surface) {
	m.resolve(schema, func(s object) bool {
		for _, kind := range typesOf(s) {
			switch kind {
			case "string":
				valid, _ := m.example(s, name)
				text, _ := valid.(string)
				own := surface{name: name, valid: cmp.Or(text, madeUp), declares: m.declared(s, name)}
				longest, _ := s["maxLength"].(float64)
				own.maxLength, own.settings = int(longest), []setting{func(value string) any { return value }}
				if _, isGiven := m.given(name); isGiven {
					own.dependsOn = []string{name}
				}
				found = append(found, own)
			case "array":
				for _, inner := range m.within(itemsOf(s), name+"[]") {
					found = append(found, inner.inside(func(item any) any { return slices.Repeat([]any{item}, max(leastItems(s), 1)) }))
				}
			case "object":
				found = append(found, m.withinObject(s, name)...)
			}
		}
		return true
	})
	return found
}

func itemsOf(s object) any {
	if tuple := slices.Concat(asList(s["prefixItems"]), asList(s["items"])); len(tuple) > 0 {
		return tuple[0]
	}
	return s["items"]
}

func leastItems(s object) int {
	least, _ := s["minItems"].(float64)
	return int(min(max(least, 0), 10))
}

func (m *mapper) withinObject(s object, name string) (found []surface) {
	properties := asObject(s["properties"])
	// A map with any keys is probed under a made-up one.
	if values := s["additionalProperties"]; len(properties) == 0 && name != "" && values != false {
		properties = object{madeUp: values}
	}
	others, dependsOn := m.members(s, name)
	changes := m.changes(s, name, others)
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		var wholes []func(any) any
		for _, change := range changes {
			if _, isOwn := change[key]; !isOwn || len(change) > 1 {
				wholes = append(wholes, func(part any) any {
					whole := maps.Clone(others)
					maps.Copy(whole, change)
					whole[key] = part
					return whole
				})
			}
		}
		for _, inner := range m.within(properties[key], join(name, key)) {
			inner = inner.inside(wholes...)
			for _, other := range slices.Sorted(maps.Keys(dependsOn)) {
				if other != key {
					inner.dependsOn = append(inner.dependsOn, dependsOn[other]...)
				}
			}
			found = append(found, inner)
		}
	}
	return found
}

// changes lists ways to alter an object's plainest values, the first being none. A
// fault may lie behind an optional parameter, a switch, or another choice.
func (m *mapper) changes(s object, name string, plainest object) []object {
	changes, optional := []object{{}}, object{}
	if !m.varies {
		return changes
	}
	properties := asObject(s["properties"])
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		if _, isGiven := m.given(join(name, key)); isGiven {
			continue
		}
		value, isSet := plainest[key]
		if !isSet {
			value, _ = m.example(properties[key], join(name, key))
			optional[key] = value
		}
		m.resolve(properties[key], func(property object) bool {
			if choices := asList(property["enum"]); len(choices) > 1 {
				for _, choice := range choices[1:min(len(choices), maxSettings)] {
					changes = append(changes, object{key: choice})
				}
			} else if value == false {
				changes = append(changes, object{key: true})
				return false
			}
			return true
		})
	}
	if len(optional) > 0 {
		changes = slices.Insert(changes, 1, optional)
	}
	return changes[:min(len(changes), maxSettings)]
}

// members gives a value to each property that is required, or that the user gave one.
func (m *mapper) members(s object, name string) (values object, dependsOn map[string][]string) {
	values, dependsOn = object{}, map[string][]string{}
	for key, property := range asObject(s["properties"]) {
		if _, isGiven := m.given(join(name, key)); isGiven || slices.Contains(asList(s["required"]), any(key)) {
			values[key], dependsOn[key] = m.example(property, join(name, key))
		}
	}
	return values, dependsOn
}
