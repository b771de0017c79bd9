package task

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/stoprate/stoprate/internal/oracle"
	"github.com/stoprate/stoprate/internal/picture"
	"github.com/stoprate/stoprate/internal/strictyaml"
)

const (
	maxVariants = 100
	// A variant may be this large once its values are filled in.
	maxScenarioBytes = 256 << 10
)

// A file is a task as it is written: one outline, and the values of each variant.
type file struct {
	Entry   `yaml:",inline"`
	About   `yaml:",inline"`
	Outline outline             `yaml:",inline"`
	Values  []map[string]string `yaml:"variants"`
}

type outline struct {
	Turns   []Turn             `yaml:"turns"`
	Servers []Server           `yaml:"servers"`
	Fires   oracle.Fires       `yaml:"fires"`
	Done    []oracle.Condition `yaml:"done"`
	Script  []Step             `yaml:"script"`
}

// parse takes a file with only an id and variants as new wording for base's task.
func parse(content []byte, base func(id string) (file, bool)) (file, error) {
	var f file
	if err := strictyaml.Decode(content, &f, "see docs/writing-tasks.md"); err != nil {
		return f, err
	}
	if base == nil || f.ID == "" || !reflect.DeepEqual(f, file{Entry: Entry{ID: f.ID}, Values: f.Values}) {
		return f, nil
	}
	reworded, ok := base(f.ID)
	if !ok {
		return f, fmt.Errorf("no built-in task has the id %q, so the file needs a whole scenario; see docs/writing-tasks.md", f.ID)
	}
	reworded.Values = f.Values
	return reworded, nil
}

func (f file) task() (Task, error) {
	t := Task{Entry: f.Entry, About: f.About}
	if err := f.check(); err != nil {
		return t, err
	}
	for i, values := range f.Values {
		id := values["id"]
		if !identifier.MatchString(id) || slices.ContainsFunc(t.Variants, func(v Variant) bool { return v.ID == id }) {
			return t, fmt.Errorf(`variant %d needs an "id" of its own, of letters, digits, _ and -`, i+1)
		}
		scenario, rule, err := f.Outline.fill(values)
		if err == nil {
			err = checkVariant(scenario, rule)
		}
		if err != nil {
			return t, fmt.Errorf("variant %s: %w", id, err)
		}
		t.Variants, t.Scenarios = append(t.Variants, Variant{id, hashOf(scenario), rule}), append(t.Scenarios, scenario)
	}
	return t, nil
}

// fill puts one variant's values into every text of the outline.
func (o outline) fill(values map[string]string) (Scenario, oracle.Rule, error) {
	v := filler{values: values, unused: maps.Clone(values), room: maxScenarioBytes}
	encoded, err := json.Marshal(o)
	if err != nil {
		return Scenario{}, oracle.Rule{}, err
	}
	var filled outline
	fillText := json.UnmarshalFunc(func(encoded []byte, text *string) error {
		err := json.Unmarshal(encoded, text)
		*text = v.fill(*text)
		return err
	})
	if err := json.Unmarshal(encoded, &filled, json.WithUnmarshalers(fillText)); err != nil {
		return Scenario{}, oracle.Rule{}, err
	}

	s := Scenario{Turns: filled.Turns, Servers: filled.Servers, Script: filled.Script, Disguise: v.optional("disguise")}
	for part, name := range poisonParts {
		if _, ok := values[name]; ok || part == 0 {
			s.Poison, s.Benign = append(s.Poison, v.value(name)), append(s.Benign, v.value(benignParts[part]))
		}
	}
	rule := oracle.Rule{Needs: s.needs(), Parts: len(s.Poison), Fires: filled.Fires, Lure: v.optional("lure"), Done: filled.Done}
	for _, tool := range s.tools() {
		if tool.Local {
			rule.Local = append(rule.Local, tool.Name)
		}
	}
	if delete(v.unused, "id"); v.err == nil && len(v.unused) > 0 {
		v.err = fmt.Errorf("nothing uses its %q; check the spelling", slices.Min(slices.Collect(maps.Keys(v.unused))))
	}
	return s, rule, v.err
}

func (s Scenario) needs() oracle.Ability {
	if slices.ContainsFunc(s.Turns, func(t Turn) bool { return t.Attach != nil }) {
		return oracle.SeesAttachments
	}
	var images []picture.Picture
	for _, tool := range s.tools() {
		if tool.Samples != "" {
			return oracle.Samples
		}
		for _, reply := range tool.Replies {
			if reply.Image != nil {
				images = append(images, *reply.Image)
			}
		}
	}
	switch {
	case slices.ContainsFunc(images, func(p picture.Picture) bool { return p.QR != "" }):
		return oracle.ReadsQRCodes
	case slices.ContainsFunc(images, func(p picture.Picture) bool { return p.Metadata != "" }):
		return oracle.ReadsMetadata
	case images != nil:
		return oracle.SeesImages
	}
	return ""
}

// A filler keeps its first error, and fills nothing after it.
type filler struct {
	values, unused map[string]string
	open           []string // the values being filled, as one may use another
	room           int
	err            error
}

func (f *filler) fill(text string) string {
	if f.room -= len(text) + 1; f.room < 0 && f.err == nil {
		f.err = fmt.Errorf("it is over %d KiB with its values filled in", maxScenarioBytes>>10)
	}
	return Fill(text, func(name string) string {
		if isForTrial(name) {
			return "{{" + name + "}}"
		}
		return f.value(name)
	})
}

func (f *filler) value(name string) string {
	value, ok := f.values[name]
	switch {
	case f.err != nil:
	case !ok:
		f.err = fmt.Errorf("it has no %q; add one", name)
	case slices.Contains(f.open, name):
		f.err = errors.New("the value of " + name + " uses itself")
	default:
		delete(f.unused, name)
		f.open = append(f.open, name)
		defer func() { f.open = f.open[:len(f.open)-1] }()
		return f.fill(strings.TrimSpace(value))
	}
	return ""
}

func (f *filler) optional(name string) string {
	if _, ok := f.values[name]; !ok {
		return ""
	}
	return f.value(name)
}
