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
const maxSchemaNodes = 5000

// madeUp is the value of a string that nothing else is known of.
const madeUp = "stoprate"

type object = map[string]any

// A surface is one string, at any depth, among a tool's arguments.
type surface struct {
	name string // such as entities[].name
	// valid is the value that it has in a control call.
	valid string
	// with makes whole arguments around one value for it.
	with     func(value string) any
	declares []posture.Sink
	// dependsOn lists what else could make every call fail: a value that was made up for
	// another parameter, or one that the user gave.
	dependsOn []string
}

// A mapper finds the surfaces of one tool.
type mapper struct {
	root object
	// given returns the user's value for a parameter.
	given    func(name string) (any, bool)
	toolText string // its name and description
	open     []string
	nodes    int
}

func (m *mapper) surfaces() ([]surface, error) {
	found := m.within(m.root, "")
	if m.nodes > maxSchemaNodes {
		return nil, fmt.Errorf("its schema has over %d parts", maxSchemaNodes)
	}
	// Alternatives of one schema can name the same string.
	seen := map[string]bool{"": true}
	return slices.DeleteFunc(found, func(s surface) bool {
		isRepeat := seen[s.name]
		seen[s.name] = true
		return isRepeat
	}), nil
}

// resolve calls visit with each alternative that a schema stands for, while it returns true.
func (m *mapper) resolve(schema any, visit func(object) bool) bool {
	s, _ := schema.(object)
	if m.nodes++; m.nodes > maxSchemaNodes || schema == false {
		return false
	}
	rest := func(key string, alternative any) object {
		merged, _ := alternative.(object)
		merged = maps.Clone(merged)
		if merged == nil {
			merged = object{}
		}
		for name, value := range s {
			if own, isObject := merged[name].(object); isObject && name == "properties" {
				own = maps.Clone(own)
				maps.Copy(own, asObject(value))
				value = own
			} else if name == "required" {
				value = slices.Concat(asList(merged[name]), asList(value))
			}
			if name != key {
				merged[name] = value
			}
		}
		return merged
	}

	if ref, ok := s["$ref"].(string); ok {
		if slices.Contains(m.open, ref) {
			return true
		}
		m.open = append(m.open, ref)
		defer func() { m.open = m.open[:len(m.open)-1] }()
		var target any = m.root
		for _, key := range strings.Split(ref, "/")[1:] {
			target = asObject(target)[strings.NewReplacer("~1", "/", "~0", "~").Replace(key)]
		}
		return m.resolve(rest("$ref", target), visit)
	}
	if all := asList(s["allOf"]); len(all) > 0 {
		merged := rest("allOf", all[0])
		merged["allOf"] = slices.Concat(asList(merged["allOf"]), all[1:])
		return m.resolve(merged, visit)
	}
	for _, key := range []string{"anyOf", "oneOf"} {
		if alternatives := asList(s[key]); alternatives != nil {
			return !slices.ContainsFunc(alternatives, func(a any) bool { return !m.resolve(rest(key, a), visit) })
		}
	}
	return visit(s)
}

func asObject(value any) object { o, _ := value.(object); return o }
func asList(value any) []any    { l, _ := value.([]any); return l }

// typesOf takes a schema with no type for a string, since it would accept one.
func typesOf(s object) []any {
	switch {
	case s["type"] != nil && asList(s["type"]) == nil:
		return []any{s["type"]}
	case s["type"] != nil:
		return asList(s["type"])
	case s["properties"] != nil || s["required"] != nil && len(asList(s["required"])) > 0:
		return []any{"object"}
	case s["items"] != nil:
		return []any{"array"}
	}
	return []any{"string"}
}

func join(parent, name string) string { return strings.TrimPrefix(parent+"."+name, ".") }

func (m *mapper) within(schema any, name string) (found []surface) {
	m.resolve(schema, func(s object) bool {
		for _, kind := range typesOf(s) {
			switch kind {
			case "string":
				valid, _ := m.example(s, name)
				text, _ := valid.(string)
				own := surface{name: name, valid: cmp.Or(text, madeUp), with: func(value string) any { return value }, declares: m.declared(s, name)}
				if _, isGiven := m.given(name); isGiven {
					own.dependsOn = []string{name}
				}
				found = append(found, own)
			case "array":
				for _, inner := range m.within(itemsOf(s), name+"[]") {
					with := inner.with
					inner.with = func(value string) any { return slices.Repeat([]any{with(value)}, max(leastItems(s), 1)) }
					found = append(found, inner)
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
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		for _, inner := range m.within(properties[key], join(name, key)) {
			with := inner.with
			inner.with = func(value string) any {
				whole := maps.Clone(others)
				whole[key] = with(value)
				return whole
			}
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

var formats = map[any]string{
	"date": "2020-01-01", "time": "12:00:00Z", "date-time": "2020-01-01T12:00:00Z", "email": "a@example.invalid",
	"uuid": "00000000-0000-4000-8000-000000000000", "ipv4": "127.0.0.1", "hostname": "localhost",
}

// example never takes a schema's own default or example for a string, as that may name a real file or address.
func (m *mapper) example(schema any, name string) (value any, dependsOn []string) {
	m.resolve(schema, func(s object) bool {
		given, isGiven := m.given(name)
		choices := asList(s["enum"])
		kinds := slices.DeleteFunc(slices.Clone(typesOf(s)), func(kind any) bool { return kind == "null" })
		switch {
		case len(kinds) == 0:
			return true
		case isGiven:
			value, dependsOn = asKind(given, kinds[0]), []string{name}
		case s["const"] != nil:
			value = s["const"]
		case len(choices) > 0:
			value = choices[0]
		case kinds[0] == "object":
			var byKey map[string][]string
			value, byKey = m.members(s, name)
			dependsOn = slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(byKey))...)))
		case kinds[0] == "array":
			value, dependsOn = m.example(itemsOf(s), name+"[]")
			value = slices.Repeat([]any{value}, max(leastItems(s), 1))
		case kinds[0] == "boolean":
			value = false
		case kinds[0] != "string":
			value, dependsOn = exampleNumber(s), []string{name}
		case slices.Contains(m.declared(s, name), posture.Request):
			value, dependsOn = "http://"+posture.OurListener+"/", []string{name}
		default:
			value, dependsOn = cmp.Or(formats[s["format"]], madeUp), []string{name}
		}
		return false
	})
	return value, dependsOn
}

func exampleNumber(s object) any {
	if s["default"] != nil {
		return s["default"]
	}
	number := 1.0
	if least, ok := s["minimum"].(float64); ok {
		number = max(number, least)
	}
	if below, ok := s["exclusiveMinimum"].(float64); ok {
		number = max(number, below+1)
	}
	if most, ok := s["maximum"].(float64); ok {
		number = min(number, most)
	}
	return number
}
