package corpus

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A row is one record of any file format: its column names as written, and
// each value as JSON. An empty cell is a nil value.
type row struct {
	names  []string
	values []jsontext.Value
}

// A rowHandler takes each row of a file with the line that it starts on.
type rowHandler func(r row, line int) error

// columnKey is a column's name without case, padding or punctuation, so that
// "Hard negative", "hard_negative" and "hardNegative" are one column.
func columnKey(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func (r *row) add(name string, value jsontext.Value) {
	if value.Kind() == 'n' {
		value = nil
	}
	r.names, r.values = append(r.names, name), append(r.values, value)
}

// get returns the value of the named column, or nil.
func (r row) get(name string) jsontext.Value {
	i := slices.Index(r.names, name)
	if i < 0 {
		key := columnKey(name)
		i = slices.IndexFunc(r.names, func(n string) bool { return columnKey(n) == key })
	}
	if i < 0 {
		return nil
	}
	return r.values[i]
}

func (r row) isBlank() bool {
	return !slices.ContainsFunc(r.values, func(v jsontext.Value) bool { return v != nil })
}

// readRow reads the object that dec is at.
func readRow(dec *jsontext.Decoder) (row, error) {
	var r row
	if token, err := dec.ReadToken(); err != nil {
		return r, err
	} else if token.Kind() != '{' {
		return r, fmt.Errorf("found %s where an object should be", describeKind(token.Kind()))
	}
	for dec.PeekKind() != '}' {
		token, err := dec.ReadToken()
		if err != nil {
			return r, err
		}
		name := token.String()
		value, err := dec.ReadValue()
		if err != nil {
			return r, err
		}
		r.add(name, value.Clone())
	}
	_, err := dec.ReadToken()
	return r, err
}

// parseRow splits a JSON object into its members.
func parseRow(object jsontext.Value) (row, error) {
	return readRow(jsontext.NewDecoder(bytes.NewBuffer(object)))
}

func describeKind(kind jsontext.Kind) string {
	switch kind {
	case '{':
		return "an object"
	case '[':
		return "a list"
	case '"':
		return "text"
	case '0':
		return "a number"
	default:
		return kind.String()
	}
}

// stringValue is text as a JSON value.
func stringValue(text string) (jsontext.Value, error) {
	value, err := jsontext.AppendQuote(nil, text)
	if err != nil {
		return nil, errNotUTF8
	}
	return value, nil
}

var errNotUTF8 = errors.New("the text is not UTF-8; save the file as UTF-8")

// cells converts values and keeps the first error, so that a shape reads as a
// plain list of its fields.
type cells struct{ err error }

func (c *cells) fail(name string, err error) {
	if c.err == nil && err != nil {
		c.err = fmt.Errorf("%s: %w", name, err)
	}
}

// text is a value as it was written, with nothing trimmed.
func (c *cells) text(name string, value jsontext.Value) string {
	switch kind := value.Kind(); kind {
	case '"':
		text, err := jsontext.AppendUnquote(nil, value)
		if err != nil {
			c.fail(name, errNotUTF8)
		}
		return string(text)
	case '{', '[':
		c.fail(name, fmt.Errorf("found %s where text should be", describeKind(kind)))
	case 'n':
		c.fail(name, errors.New("found null where text should be"))
	}
	return string(value)
}

// word is a value that names something, without its padding.
func (c *cells) word(name string, value jsontext.Value) string {
	return strings.TrimSpace(c.text(name, value))
}

func (c *cells) number(name string, value jsontext.Value) int {
	word := c.word(name, value)
	if word == "" {
		return 0
	}
	// A column of whole numbers with a gap in it is saved as 1.0, 2.0.
	n, err := strconv.Atoi(strings.TrimSuffix(word, ".0"))
	if err != nil {
		c.fail(name, fmt.Errorf("%s is not a whole number; correct it, or pass --ignore-column", quote(word)))
	}
	return n
}

func (c *cells) flag(name string, value jsontext.Value) bool {
	word := c.word(name, value)
	truth, ok := truthOf(word)
	if !ok && word != "" {
		c.fail(name, fmt.Errorf("%s is neither true nor false", quote(word)))
	}
	return truth
}

// nested returns a list or an object, which a table holds as JSON in a cell.
func (c *cells) nested(name string, value jsontext.Value, want jsontext.Kind) jsontext.Value {
	if value == nil {
		return nil
	}
	found := value.Kind()
	if found == '"' {
		value = jsontext.Value(c.text(name, value))
	} else {
		value = value.Clone()
	}
	if value.Kind() != want {
		c.fail(name, fmt.Errorf("found %s where %s should be", describeKind(found), describeKind(want)))
		return nil
	}
	if err := value.Compact(jsontext.AllowDuplicateNames(false), jsontext.AllowInvalidUTF8(false)); err != nil {
		c.fail(name, jsonError(err))
		return nil
	}
	return value
}

func (c *cells) object(name string, value jsontext.Value) row {
	if value = c.nested(name, value, '{'); value == nil {
		return row{}
	}
	r, err := parseRow(value)
	c.fail(name, err)
	return r
}

// list converts each item of a list. It is nil only if the value is.
func list[T any](c *cells, name string, value jsontext.Value, convert func(string, jsontext.Value) T) []T {
	if value = c.nested(name, value, '['); value == nil {
		return nil
	}
	var items []jsontext.Value
	c.fail(name, json.Unmarshal(value, &items))
	converted := make([]T, len(items))
	for i, item := range items {
		converted[i] = convert(fmt.Sprintf("%s, item %d", name, i+1), item)
	}
	return converted
}
