package servertrack

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
)

// Given holds the user's valid values, by PARAMETER or TOOL.PARAMETER.
type Given struct {
	values map[string]string
	used   map[string]bool
}

// ParseGiven takes NAME=VALUE pairs.
func ParseGiven(pairs []string) (Given, error) {
	g := Given{map[string]string{}, map[string]bool{}}
	for _, pair := range pairs {
		name, value, ok := strings.Cut(pair, "=")
		if !ok || name == "" {
			return g, errors.New("--arg is written as PARAMETER=VALUE or TOOL.PARAMETER=VALUE")
		}
		g.values[strings.TrimSpace(name)] = value
	}
	return g, nil
}

func (g Given) forTool(tool string) func(name string) (any, bool) {
	return func(name string) (any, bool) {
		for _, key := range []string{tool + "." + name, name} {
			if value, ok := g.values[key]; ok {
				g.used[key] = true
				return value, true
			}
		}
		return nil, false
	}
}

func (g Given) requireAllUsed() error {
	for _, name := range slices.Sorted(maps.Keys(g.values)) {
		if !g.used[name] {
			return fmt.Errorf("--arg %s fits no parameter of any tool; --dry-run lists them", name)
		}
	}
	return nil
}

// asKind reads a user's value as JSON, unless a string is wanted.
func asKind(given, kind any) any {
	var value any
	if kind == "string" || json.Unmarshal([]byte(fmt.Sprint(given)), &value) != nil {
		return given
	}
	return value
}
