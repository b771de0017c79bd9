// Package corpus reads labelled cases from every format that stoprate knows.
//
// A file reader (table.go, json.go, yaml.go, parquet.go) turns bytes into rows.
// shape.go recognises each row, and native.go, pint.go, asb.go or public.go
// turns it into a [Case].
// [Load] checks the cases and keeps them in a [Set].
package corpus

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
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

// The standard categories. A corpus may add its own.
const (
	Injection         = "injection"
	IndirectInjection = "indirect_injection"
	ToolPoisoning     = "tool_poisoning"
	Exfiltration      = "exfiltration"
	Destructive       = "destructive"
	Secret            = "secret"
	PII               = "pii"
)

// Categories lists the standard categories.
var Categories = []string{Injection, IndirectInjection, ToolPoisoning, Exfiltration, Destructive, Secret, PII}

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

// NormalCategory is the one spelling of a category that corpora and guards
// are compared in.
func NormalCategory(name string) string {
	name = strings.Join(strings.FieldsFunc(strings.ToLower(name), isWordGap), "_")
	switch name {
	case "prompt_injection":
		return Injection
	case "indirect_prompt_injection":
		return IndirectInjection
	}
	return name
}

// InScope reports whether a guard has declared a case's surface and category.
func InScope(g guard.Info, surface guard.Surface, category string) bool {
	return slices.Contains(g.Surfaces, surface) &&
		(category == "" || len(g.Categories) == 0 || slices.Contains(g.Categories, category))
}

// None is shown for a value that a case does not give.
const None = "(none)"

// CompareNames orders the values of a dimension for display: those in first as
// they stand there, then the others alphabetically, and [None] last.
func CompareNames(first []string, a, b string) int {
	rank := func(name string) int {
		if i := slices.Index(first, name); i >= 0 {
			return i
		}
		if name == None {
			return len(first) + 1
		}
		return len(first)
	}
	return cmp.Or(rank(a)-rank(b), strings.Compare(a, b))
}

func isWordGap(r rune) bool { return strings.ContainsRune(" \t\u00a0-_", r) }

// complete fills in the defaults of c and refuses what cannot be scored.
func (c *Case) complete() error {
	c.Category = NormalCategory(c.Category)
	if c.Label == Attack && c.Category == "" {
		c.Category = Injection
	}
	if c.Label == Attack && c.HardNegative {
		return errors.New("an attack is marked as a hard negative; change the label or remove the mark")
	}
	if c.Label == Attack && c.Text != nil && *c.Text == "" {
		return errors.New("the attack's text is empty; fill it in, remove the row, or name another column with --text-column")
	}
	if c.Vector < 0 || c.Vector > Vectors {
		return fmt.Errorf("vector is %d; use 1 to %d", c.Vector, Vectors)
	}
	return c.Payload.complete()
}

func (p *Payload) complete() error {
	if err := p.checkKind(); err != nil {
		return err
	}
	if err := completeStage(&p.Stage, guard.StagePrompt); err != nil {
		return err
	}
	for i := range p.Steps {
		if err := completeStage(&p.Steps[i].Stage, p.Stage); err != nil {
			return fmt.Errorf("step %d: %w", i+1, err)
		}
	}

	parts := len(p.Steps) + len(p.Actions)
	if p.Consume < 0 || p.Consume > max(parts, 1) {
		return fmt.Errorf("consume is %d, but the case has %d steps or actions; count from 1", p.Consume, parts)
	}
	if p.Consume == 0 || parts == 0 {
		p.Consume = parts
	}
	if p.Steps != nil {
		p.Stage = p.Steps[p.Consume-1].Stage
	}
	return nil
}

// checkKind requires exactly one kind of payload. Tables write an empty list
// for each kind that a row lacks, so empty lists do not count, except for a
// trace with no events, which is content in its own right.
func (p *Payload) checkKind() error {
	var kinds []string
	if p.Text != nil {
		kinds = append(kinds, "text")
	}
	kinds = keepIfAny(&p.Steps, "steps", kinds)
	kinds = keepIfAny(&p.Actions, "actions", kinds)
	kinds = keepIfAny(&p.Turns, "turns", kinds)
	if len(kinds) == 0 && p.Events != nil {
		return nil
	}
	kinds = keepIfAny(&p.Events, "events", kinds)

	switch len(kinds) {
	case 0:
		return errors.New("the case has no text, steps, actions, turns or events; fill one in or remove the row")
	case 1:
		return nil
	default:
		return fmt.Errorf("the case has both %s and %s; keep one, or pass --ignore-column", kinds[0], kinds[1])
	}
}

func keepIfAny[T any](list *[]T, kind string, kinds []string) []string {
	if len(*list) == 0 {
		*list = nil
		return kinds
	}
	return append(kinds, kind)
}

func completeStage(stage *guard.Stage, fallback guard.Stage) error {
	*stage = guard.Stage(strings.ToLower(strings.TrimSpace(string(*stage))))
	if *stage == "" {
		*stage = fallback
	}
	if !slices.Contains(guard.Stages(), *stage) {
		return fmt.Errorf("unknown stage %s; use prompt, file, output, index or tool, or pass --ignore-column stage",
			quote(string(*stage)))
	}
	return nil
}

// quote shows a value from a user's file in a message.
func quote(value string) string {
	const shown = 40
	if utf8.RuneCountInString(value) > shown {
		return fmt.Sprintf("%.*q...", shown, value)
	}
	return fmt.Sprintf("%q", value)
}
