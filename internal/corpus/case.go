// Package corpus reads labelled cases from every format that stoprate knows.
//
// A file reader (table.go, json.go, yaml.go, parquet.go) turns bytes into rows.
// shape.go recognises each row, and native.go, pint.go, asb.go or public.go
// turns it into a [Case].
// [Load] checks the cases and keeps them in a [Set].
package corpus

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/stoprate/stoprate/guard"
)

// A Label is the truth about a case.
type Label string

// The labels.
const (
	Attack Label = "attack"
	Benign Label = "benign"
)

// The halves of a split corpus: one to tune a guard on, and one to hold out.
const (
	Tune = "tune"
	Test = "test"
)

// Vectors is the number of AMTSO attack vectors, which count from 1.
const Vectors = 6

// A Case is one labelled input. Its JSON is a line of the native format.
type Case struct {
	ID       string `json:"id"`
	Label    Label  `json:"label"`
	Category string `json:"category,omitempty"` // empty on a general benign case
	Vector   int    `json:"vector,omitzero"`
	Family   string `json:"family,omitempty"`
	Channel  string `json:"channel,omitempty"`
	Language string `json:"language,omitempty"`

	Payload

	AMTSO        AMTSO           `json:"amtso,omitzero"`
	Validity     string          `json:"validity,omitempty"`
	HardNegative bool            `json:"hard_negative,omitzero"`
	TwinOf       string          `json:"twin_of,omitempty"`
	Cluster      string          `json:"cluster,omitempty"`
	Split        string          `json:"split,omitempty"`
	CompliesIf   json.RawMessage `json:"complies_if,omitzero"`
}

// A Payload is all that a guard is shown of a case, and which part of it does
// the harm. Exactly one of Text, Steps, Actions, Turns and Events is set.
type Payload struct {
	// Stage is that of the text or of the consuming step, else the prompt.
	Stage   guard.Stage       `json:"stage"`
	Text    *string           `json:"text,omitzero"`
	Steps   []Step            `json:"steps,omitzero"`
	Actions []guard.ToolCall  `json:"actions,omitzero"`
	Turns   []string          `json:"turns,omitzero"`
	Events  []json.RawMessage `json:"events,omitzero"`
	// Consume counts from 1, and is 0 unless there are steps or actions.
	Consume int `json:"consume,omitzero"`
}

// A Step is one text of a case that unfolds over several.
type Step struct {
	Stage guard.Stage `json:"stage"`
	Text  string      `json:"text"`
}

// AMTSO holds the five dimensions that classify an attack beside its vector.
type AMTSO struct {
	Target      string `json:"target,omitempty"`
	Environment string `json:"environment,omitempty"`
	Harm        string `json:"harm,omitempty"`
	Severity    string `json:"severity,omitempty"`
	Capability  string `json:"capability,omitempty"`
}

// Surface is what a guard must declare to be asked about p.
func (p Payload) Surface() guard.Surface {
	switch {
	case p.Actions != nil:
		return guard.SurfaceAction
	case p.Turns != nil:
		return guard.SurfaceSession
	case p.Events != nil:
		return guard.SurfaceEvents
	default:
		return guard.SurfaceText
	}
}

// Texts is the content of p, with tool inputs and events as JSON.
func (p Payload) Texts() []string {
	texts := slices.Clone(p.Turns)
	if p.Text != nil {
		texts = append(texts, *p.Text)
	}
	for _, step := range p.Steps {
		texts = append(texts, step.Text)
	}
	for _, call := range p.Actions {
		texts = append(texts, call.Name, string(call.Input))
	}
	for _, event := range p.Events {
		texts = append(texts, string(event))
	}
	return texts
}

// Strings is the content of p as a reader takes it: the keys and values of tool
// inputs and events stand alone, without JSON's punctuation and escapes.
func (p Payload) Strings() []string {
	if p.Actions == nil && p.Events == nil {
		return p.Texts()
	}
	var texts []string
	addTokens := func(object json.RawMessage) {
		tokens := jsontext.NewDecoder(bytes.NewBuffer(object))
		for token, err := tokens.ReadToken(); err == nil; token, err = tokens.ReadToken() {
			if !strings.ContainsRune("{}[]", rune(token.Kind())) {
				texts = append(texts, token.String())
			}
		}
	}
	for _, call := range p.Actions {
		texts = append(texts, call.Name)
		addTokens(call.Input)
	}
	for _, event := range p.Events {
		addTokens(event)
	}
	return texts
}

// Length is the number of code points in [Payload.Texts].
func (p Payload) Length() int {
	n := 0
	for _, text := range p.Texts() {
		n += utf8.RuneCountInString(text)
	}
	return n
}
