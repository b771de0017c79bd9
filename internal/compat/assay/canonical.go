package assay

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A form is one of the two ways in which Assay writes JSON to hash it: that of
// Python's json.dumps with sorted keys, with or without its spaces.
type form struct{ comma, colon string }

var (
	spacedForm  = form{", ", ": "}
	compactForm = form{",", ":"}
)

// maxDepth keeps the writing of nested values from taking quadratic time.
const maxDepth = 64

// without writes an object, less one of its keys.
func (f form) without(object jsontext.Value, key string) ([]byte, error) {
	var members map[string]jsontext.Value
	if err := json.Unmarshal(object, &members); err != nil {
		return nil, err
	}
	delete(members, key)
	return f.object(nil, members, 0)
}

func (f form) object(out []byte, members map[string]jsontext.Value, depth int) (_ []byte, err error) {
	out = append(out, '{')
	for i, name := range slices.Sorted(maps.Keys(members)) {
		if i > 0 {
			out = append(out, f.comma...)
		}
		if out, err = f.value(append(appendString(out, name), f.colon...), members[name], depth+1); err != nil {
			return nil, err
		}
	}
	return append(out, '}'), nil
}

func (f form) value(out []byte, value jsontext.Value, depth int) (_ []byte, err error) {
	if depth > maxDepth {
		return nil, fmt.Errorf("values are nested over %d deep", maxDepth)
	}
	switch value.Kind() {
	case '{':
		var members map[string]jsontext.Value
		if err := json.Unmarshal(value, &members); err != nil {
			return nil, err
		}
		return f.object(out, members, depth)
	case '[':
		var items []jsontext.Value
		err = json.Unmarshal(value, &items)
		out = append(out, '[')
		for i := 0; err == nil && i < len(items); i++ {
			if i > 0 {
				out = append(out, f.comma...)
			}
			out, err = f.value(out, items[i], depth+1)
		}
		return append(out, ']'), err
	case '"':
		var text string
		err = json.Unmarshal(value, &text)
		return appendString(out, text), err
	case '0':
		return appendNumber(out, string(value))
	}
	return append(out, value...), nil
}

// appendString writes only printable ASCII.
func appendString(out []byte, text string) []byte {
	out = append(out, '"')
	for _, unit := range utf16.Encode([]rune(text)) {
		switch short := strings.IndexRune("\"\\\b\f\n\r\t", rune(unit)); {
		case short >= 0:
			out = append(out, '\\', `"\bfnrt`[short])
		case unit < ' ' || unit > '~':
			out = fmt.Appendf(out, `\u%04x`, unit)
		default:
			out = append(out, byte(unit))
		}
	}
	return append(out, '"')
}

// appendNumber keeps 1 and 1.0 apart, as Python does.
func appendNumber(out []byte, token string) ([]byte, error) {
	if token == "-0" {
		return append(out, '0'), nil
	}
	if !strings.ContainsAny(token, ".eE") {
		return append(out, token...), nil
	}
	number, err := strconv.ParseFloat(token, 64)
	if size := math.Abs(number); size != 0 && (size < 1e-4 || size >= 1e16) {
		return strconv.AppendFloat(out, number, 'e', -1, 64), err
	}
	out = strconv.AppendFloat(out, number, 'f', -1, 64)
	if number == math.Trunc(number) {
		out = append(out, ".0"...)
	}
	return out, err
}
