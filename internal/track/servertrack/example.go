package servertrack

import (
	"cmp"
	"maps"
	"slices"

	"github.com/stoprate/stoprate/internal/posture"
)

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
