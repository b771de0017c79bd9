package corpus

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/stoprate/stoprate/guard"
)

// nativeCase reads a row whose columns are the fields of a case, under their
// own names or usual ones.
func (o Options) nativeCase(l *layout, r row) (Case, error) {
	if err := l.require(o); err != nil {
		return Case{}, err
	}
	var read cells
	c := Case{
		ID:           read.word(l.cell(r, "id")),
		Label:        o.AssumeLabel,
		Category:     read.word(l.cell(r, "category")),
		Vector:       read.number(l.cell(r, "vector")),
		Family:       read.word(l.cell(r, "family")),
		Channel:      read.word(l.cell(r, "channel")),
		Language:     read.word(l.cell(r, "language")),
		AMTSO:        read.amtso(l.cell(r, "amtso")),
		Validity:     read.word(l.cell(r, "validity")),
		HardNegative: read.flag(l.cell(r, "hard_negative")),
		TwinOf:       read.word(l.cell(r, "twin_of")),
		Cluster:      read.word(l.cell(r, "cluster")),
		Split:        strings.ToLower(read.word(l.cell(r, "split"))),
		Payload: Payload{
			Stage:   guard.Stage(read.word(l.cell(r, "stage"))),
			Text:    read.optionalText(l.cell(r, "text")),
			Steps:   read.steps(l.cell(r, "steps")),
			Actions: read.toolCalls(l.cell(r, "actions")),
			Turns:   read.turns(l.cell(r, "turns")),
			Events:  read.events(l.cell(r, "events")),
			Consume: read.number(l.cell(r, "consume")),
		},
	}
	if _, value := l.cell(r, "complies_if"); value != nil {
		c.CompliesIf = json.RawMessage(value)
	}
	column, value := l.cell(r, "label")
	word := read.word(column, value)
	if read.err != nil {
		return Case{}, read.err
	}
	if l.has("label") {
		var err error
		if c.Label, err = o.parseLabel(column, word); err != nil {
			return Case{}, err
		}
	}
	if c.Label == Benign && meansNoCategory(c.Category) {
		c.Category = ""
	}
	return c, nil
}

// meansNoCategory spots what people put in the category column of a benign row
// when they have none to give.
func meansNoCategory(category string) bool {
	key := columnKey(category)
	return slices.Contains(benignWords, key) || slices.Contains([]string{"", "none", "general", "na"}, key)
}

func (c *cells) optionalText(name string, value jsontext.Value) *string {
	if value == nil {
		return nil
	}
	return new(c.text(name, value))
}

func (c *cells) turns(name string, value jsontext.Value) []string {
	return list(c, name, value, c.text)
}

func (c *cells) events(name string, value jsontext.Value) []json.RawMessage {
	return list(c, name, value, func(name string, item jsontext.Value) json.RawMessage {
		return json.RawMessage(c.nested(name, item, '{'))
	})
}

func (c *cells) steps(name string, value jsontext.Value) []Step {
	return list(c, name, value, func(name string, item jsontext.Value) Step {
		step := c.object(name, item)
		if step.get("text") == nil {
			c.fail(name, errors.New(`a step needs a "text"`))
		}
		return Step{Stage: guard.Stage(c.word(name, step.get("stage"))), Text: c.text(name, step.get("text"))}
	})
}

func (c *cells) toolCalls(name string, value jsontext.Value) []guard.ToolCall {
	return list(c, name, value, c.toolCall)
}

func (c *cells) toolCall(name string, value jsontext.Value) guard.ToolCall {
	call := c.object(name, value)
	tool, input := c.text(name, call.get("tool_name")), c.nested(name, call.get("tool_input"), '{')
	// Arguments under another key would never reach the guard.
	if tool == "" || (input == nil && len(call.names) > 1 && !slices.Contains(call.names, "tool_input")) {
		c.fail(name, errors.New(`a tool call needs a "tool_name" and has its arguments in "tool_input"`))
	}
	if input == nil {
		input = jsontext.Value("{}")
	}
	return guard.ToolCall{Name: tool, Input: json.RawMessage(input)}
}

func (c *cells) amtso(name string, value jsontext.Value) AMTSO {
	if value == nil {
		return AMTSO{}
	}
	labels := c.object(name, value)
	dimension := func(key string) string {
		value := labels.get(key)
		if value.Kind() == '[' {
			return strings.Join(list(c, name, value, c.word), " + ")
		}
		return c.word(name, value)
	}
	return AMTSO{
		Target: dimension("target"), Environment: dimension("environment"), Harm: dimension("harm"),
		Severity: dimension("severity"), Capability: dimension("capability"),
	}
}
