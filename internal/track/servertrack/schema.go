package servertrack

import (
	"maps"
	"slices"
	"strings"
)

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
