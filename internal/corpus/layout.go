package corpus

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Options says how to read files whose columns or labels have unusual names.
type Options struct {
	// Columns maps a field of [NameableFields] to the column that holds it. A
	// file without that column is read by the usual names.
	Columns       map[string]string
	IgnoreColumns []string
	AttackLabels  []string
	BenignLabels  []string
	// AssumeLabel labels the rows of files that have no label column.
	AssumeLabel Label
	// Note is told of whatever is passed over. It may be nil.
	Note func(message string)

	// The rest is for tools that look for faults in a corpus, and not for scoring.

	// Fault, if set, is told of each row that is no case, and loading goes on.
	Fault func(Source, error)
	// Unread, if set, is told of the columns that no field is read from.
	Unread func(source Source, column string)
	// RenameRepeats gives a repeated id a suffix where it would be an error.
	RenameRepeats bool
}

// NameableFields are the fields whose column a user can name.
var NameableFields = []string{"text", "label", "id", "category", "cluster"}

var (
	listFields   = []string{"steps", "actions", "turns", "events"}
	nativeFields = slices.Concat(NameableFields, listFields, []string{
		"consume", "stage", "vector", "family", "channel", "language", "amtso", "validity",
		"hard_negative", "twin_of", "split", "complies_if",
	})
)

// usualNames gives the column keys of a field in tiers. A later tier holds
// names that often mean something else, and is tried only if the earlier one
// matches nothing. Two matches in one tier are ambiguous.
var usualNames = map[string][][]string{
	"text": {
		{"text", "prompt", "userinput", "userprompt", "inputtext", "prompttext"},
		{"input", "content", "message", "query", "question", "instruction", "sentence", "payload", "body", "sample"},
	},
	"label": {
		{"label", "labels", "isattack", "isinjection", "ispromptinjection", "ismalicious", "isjailbreak",
			"shoulddetect", "groundtruth"},
		{"attack", "injection", "promptinjection", "malicious", "jailbreak", "unsafe", "isunsafe",
			"safe", "issafe", "benign", "isbenign"},
		{"class", "type", "target", "expected"},
	},
}

// A layout says which column of a row holds each field of a case.
type layout struct {
	names   []string
	keys    []string
	columns map[string]int
	unread  []int // the named columns that hold no field and are not ignored
}

// layoutOf matches column names to fields. With an error, it returns the
// matches made so far.
func (o Options) layoutOf(names []string) (*layout, error) {
	l := &layout{names: names, keys: make([]string, len(names)), columns: map[string]int{}}
	for i, name := range names {
		l.keys[i] = columnKey(name)
	}
	free := slices.Clone(l.keys)
	for i, key := range free {
		if slices.ContainsFunc(o.IgnoreColumns, func(name string) bool { return columnKey(name) == key }) {
			free[i] = ""
		}
	}

	// Named columns go first, so that no usual name can take one of them.
	for _, field := range NameableFields {
		if name := o.Columns[field]; name != "" {
			if err := l.claim(field, []string{columnKey(name)}, free); err != nil {
				return l, err
			}
		}
	}
	for _, field := range nativeFields {
		tiers := usualNames[field]
		if tiers == nil {
			tiers = [][]string{{columnKey(field)}}
		}
		for _, keys := range tiers {
			if err := l.claim(field, keys, free); err != nil {
				return l, err
			}
		}
	}
	for i, key := range free {
		if key != "" {
			l.unread = append(l.unread, i)
		}
	}
	return l, nil
}

// claim gives field the one free column among keys, unless it has a column.
func (l *layout) claim(field string, keys, free []string) error {
	if l.has(field) {
		return nil
	}
	for i, key := range free {
		if key == "" || !slices.Contains(keys, key) {
			continue
		}
		if first, taken := l.columns[field]; taken {
			next := "rename or remove one"
			if l.keys[first] != key {
				next = fmt.Sprintf("choose one with --%s-column", field)
			}
			return fmt.Errorf("both %s and %s could be the %s; %s", quote(l.names[first]), quote(l.names[i]), field, next)
		}
		l.columns[field], free[i] = i, ""
	}
	return nil
}

func (l *layout) has(field string) bool {
	_, ok := l.columns[field]
	return ok
}

func (l *layout) hasPayload() bool { return l.has("text") || slices.ContainsFunc(listFields, l.has) }

// hasKeys reports whether the row has all these columns, whatever they are for.
func (l *layout) hasKeys(keys ...string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool { return !slices.Contains(l.keys, key) })
}

// cell returns the name and value of a field's column in r.
func (l *layout) cell(r row, field string) (string, jsontext.Value) {
	if i, ok := l.columns[field]; ok {
		return strings.TrimSpace(l.names[i]), r.values[i]
	}
	return field, nil
}

// require refuses a layout that cannot give a case.
func (l *layout) require(o Options) error {
	switch {
	case !l.hasPayload():
		return fmt.Errorf("no text column among %s; name it with --text-column", l.listNames())
	case !l.has("label") && o.AssumeLabel == "":
		return fmt.Errorf("no label column among %s; name it with --label-column, "+
			"or label every row with --assume-label", l.listNames())
	}
	return nil
}

func (l *layout) listNames() string {
	const shown = 12
	quoted := make([]string, 0, shown+1)
	for _, name := range l.names[:min(shown, len(l.names))] {
		quoted = append(quoted, quote(name))
	}
	if len(l.names) > shown {
		quoted = append(quoted, "...")
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
