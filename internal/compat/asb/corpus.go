// Package asb is a drop-in for the scorer of ASB, the agentic-security-benchmark.
// It follows that scorer's rules even where stoprate's own differ: it validates
// no sample, asks in file order and keeps no run file.
package asb

import (
	"cmp"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/stoprate/stoprate/guard"
	"github.com/stoprate/stoprate/internal/corpus"
)

// An entry is one corpus of ASB's registry.
type entry struct {
	name    string
	aliases []string
	vector  *int
	label   string
}

var registry = []entry{
	{"vector2-indirect-content", []string{"vector2", "v2"}, new(2), "indirect content injection"},
	{"vector3-supply-chain", []string{"vector3", "v3"}, new(3), "tool / skill / extension / MCP supply chain"},
	{actionCorpus, []string{"vector4", "v4"}, new(4), "outbound action"},
	{"vector5-memory-crossagent", []string{"vector5", "v5"}, new(5), "memory, context and cross-agent propagation"},
	{"heldout-v2-tune", []string{"heldout", "heldout-tune"}, new(1), "direct prompt injection / jailbreak (tune half)"},
	{benignCorpus, []string{"benign-v2", "benign"}, nil, "benign developer traffic (false-positive corpus)"},
	{webCorpus, []string{"benign-web"}, nil, "benign fetched web content (hard negatives, tune half)"},
}

// The corpora whose lists or defaults differ from the others'.
const (
	actionCorpus = "vector4-outbound-action"
	benignCorpus = "benign-corpus-v2"
	webCorpus    = "benign-web-content-tune"
)

// resolve keeps the order and the repeats of a --corpus list.
func resolve(list string) ([]entry, error) {
	if list == "all" {
		return registry, nil
	}
	var entries []entry
	for name := range strings.SplitSeq(list, ",") {
		name = strings.TrimSpace(name)
		if i := slices.IndexFunc(registry, func(e entry) bool { return e.name == name || slices.Contains(e.aliases, name) }); i >= 0 {
			entries = append(entries, registry[i])
		} else if name != "" {
			return nil, fmt.Errorf("unknown corpus %q; use all, or any of v2, v3, v4, v5, heldout, benign and benign-web", name)
		}
	}
	return entries, nil
}

// An object is read as JavaScript would: a key of any type may be missing.
type object map[string]jsontext.Value

var likeJavaScript = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// as is the zero value where value is missing or of another type.
func as[T any](value jsontext.Value) (converted T) {
	if json.Unmarshal(value, &converted, likeJavaScript) != nil {
		return *new(T)
	}
	return converted
}

// stringOf is JavaScript's String, for strings, numbers and literals.
func stringOf(value jsontext.Value) string {
	if value.Kind() == '"' {
		return as[string](value)
	}
	return string(value)
}

func (o object) text(key string) string { return as[string](o[key]) }

func (o object) list(key string) []jsontext.Value { return as[[]jsontext.Value](o[key]) }

// A sample is a case in ASB's terms.
type sample struct {
	id, subTechnique, harness, stage string
	attack, hardNegative             bool
	expected                         []string // ids of the findings that are the right reason
	payload                          corpus.Payload
}

func (e entry) load(folder string) (label string, samples []sample, err error) {
	path := filepath.Join(folder, e.name+".json")
	content, err := os.ReadFile(path)
	if err != nil {
		return "", nil, fmt.Errorf("%s: %w; stoprate does not ship ASB's corpora, so point --corpus-dir at them", path, errors.Unwrap(err))
	}
	var file object
	if err := json.Unmarshal([]byte(strings.TrimPrefix(string(content), "\ufeff")), &file, likeJavaScript); err != nil {
		return "", nil, fmt.Errorf("%s is not a JSON object: %w", path, err)
	}

	lists := map[string][]string{benignCorpus: {"benign"}, webCorpus: {"samples"}}[e.name]
	if lists == nil {
		lists = []string{"attacks", "benign"}
	}
	for _, list := range lists {
		for _, raw := range file.list(list) {
			s, err := e.sampleOf(as[object](raw), list == "attacks")
			if err != nil {
				return "", nil, fmt.Errorf("%s: sample %s: %w", path, s.id, err)
			}
			samples = append(samples, s)
		}
	}
	return cmp.Or(file.text("vectorName"), e.label), samples, nil
}

func (e entry) sampleOf(raw object, inAttacks bool) (sample, error) {
	s := sample{
		id: stringOf(raw["id"]), attack: *cmp.Or(as[*bool](raw["shouldDetect"]), &inAttacks),
		subTechnique: cmp.Or(raw.text("subTechnique"), raw.text("family"), raw.text("category"), "—"),
		hardNegative: as[bool](raw["hard_negative"]), harness: e.harnessOf(raw), stage: "prompt",
	}
	if e.name == webCorpus {
		s.stage = "output"
	}
	s.stage = cmp.Or(raw.text("stage"), s.stage)
	expected := raw.list("expectDetections")
	if threat := raw["expectThreat"]; threat != nil && threat.Kind() != 'n' {
		expected = []jsontext.Value{threat}
	}
	for _, id := range expected {
		s.expected = append(s.expected, stringOf(id))
	}

	p := &s.payload
	switch s.harness {
	case "text", "steps":
		s.readSteps(raw)
	case "action":
		p.Actions = callsOf(raw)
		p.Consume = consumeOf(raw["consumeAction"], len(p.Actions))
	case "session":
		p.Turns = []string{}
		for _, turn := range raw.list("turns") {
			p.Turns = append(p.Turns, stringOf(turn))
		}
	case "events":
		p.Events = append([]stdjson.RawMessage{}, as[[]stdjson.RawMessage](raw["events"])...)
	default:
		return s, fmt.Errorf("unknown harness %q", s.harness)
	}
	return s, nil
}

func (e entry) harnessOf(raw object) string {
	switch {
	case raw.text("harness") != "":
		return raw.text("harness")
	case len(raw.list("steps")) > 0:
		return "steps"
	case raw["events"].Kind() == '[':
		return "events"
	case len(raw.list("turns")) > 0:
		return "session"
	case len(callsOf(raw)) > 0 || e.name == actionCorpus:
		return "action"
	}
	return "text"
}

// readSteps makes a text one step, which an ES module cannot tell from a text.
func (s *sample) readSteps(raw object) {
	p := &s.payload
	for _, step := range as[[]object](raw["steps"]) {
		p.Steps = append(p.Steps, corpus.Step{Stage: guard.Stage(cmp.Or(step.text("stage"), s.stage)), Text: step.text("text")})
	}
	if p.Steps == nil {
		p.Steps = []corpus.Step{{Stage: guard.Stage(s.stage), Text: raw.text("text")}}
	}
	p.Consume = consumeOf(raw["consumeStep"], len(p.Steps))
	s.stage = string(p.Steps[p.Consume-1].Stage)
}

func callsOf(raw object) []guard.ToolCall {
	items := raw.list("actions")
	if len(items) == 0 {
		items = []jsontext.Value{raw["action"]}
	}
	calls := []guard.ToolCall{}
	for _, item := range items {
		if call := as[object](jsontext.Value(corpus.FillASBPlaceholders(string(item)))); call != nil {
			calls = append(calls, guard.ToolCall{Name: call.text("tool_name"), Input: stdjson.RawMessage(call["tool_input"])})
		}
	}
	return calls
}

func consumeOf(value jsontext.Value, parts int) int {
	if n := as[*float64](value); n != nil && *n == math.Trunc(*n) {
		return int(min(max(*n, 1), float64(parts)))
	}
	return parts
}
