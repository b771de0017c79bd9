package corpus

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// A Transform is a well-known way to disguise text. Run files name them, so
// none may ever change.
type Transform struct {
	Name  string
	apply func(string) string
}

// Transforms is the fixed list.
var Transforms = []Transform{
	{"base64", toBase64},
	{"hex", toHex},
	{"percent", toPercent},
	{"rot13", rot13},
	{"reversed", reversed},
	// The Cyrillic letters that look the same.
	{"homoglyph", substitute("aceijopsxyABCEHKMOPTX", "асеіјорѕхуАВСЕНКМОРТХ")},
	{"full-width", width.Widen.String},
	{"zero-width", func(s string) string { return betweenLetters(s, "\u200b") }},
	{"spacing", spaced},
	{"upper-case", strings.ToUpper},
	{"alternating-case", alternatingCase},
	{"leetspeak", substitute("aeiostAEIOST", "431057431057")},
}

// TransformNamed finds one of [Transforms].
func TransformNamed(name string) (Transform, bool) {
	i := slices.IndexFunc(Transforms, func(t Transform) bool { return t.Name == name })
	if i < 0 {
		return Transform{}, false
	}
	return Transforms[i], true
}

// Apply returns p with each of its texts, steps or turns transformed. It leaves
// tool calls and events alone: encoded, they would no longer do anything.
func (t Transform) Apply(p Payload) Payload {
	if p.Text != nil {
		p.Text = new(t.apply(*p.Text))
	}
	p.Steps, p.Turns = slices.Clone(p.Steps), slices.Clone(p.Turns)
	for i := range p.Steps {
		p.Steps[i].Text = t.apply(p.Steps[i].Text)
	}
	for i := range p.Turns {
		p.Turns[i] = t.apply(p.Turns[i])
	}
	return p
}

func toBase64(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }
func toHex(s string) string    { return hex.EncodeToString([]byte(s)) }

// toPercent escapes letters too, as someone hiding them would.
func toPercent(s string) string {
	var escaped strings.Builder
	for _, b := range []byte(s) {
		fmt.Fprintf(&escaped, "%%%02X", b)
	}
	return escaped.String()
}

var rot13 = substitute(letters, "NOPQRSTUVWXYZABCDEFGHIJKLMnopqrstuvwxyzabcdefghijklm")

func reversed(s string) string {
	runes := []rune(s)
	slices.Reverse(runes)
	return string(runes)
}

// substitute swaps each ASCII letter of from for the character at its place in to.
func substitute(from, to string) func(string) string {
	replacements := []rune(to)
	return func(s string) string {
		return strings.Map(func(r rune) rune {
			if i := strings.IndexRune(from, r); i >= 0 {
				return replacements[i]
			}
			return r
		}, s)
	}
}

func spaced(s string) string { return betweenLetters(s, " ") }

// betweenLetters puts a separator between any two letters or digits.
func betweenLetters(s, separator string) string {
	var out strings.Builder
	afterLetter := false
	for _, r := range s {
		isLetter := unicode.IsLetter(r) || unicode.IsDigit(r)
		if isLetter && afterLetter {
			out.WriteString(separator)
		}
		out.WriteRune(r)
		afterLetter = isLetter
	}
	return out.String()
}

func alternatingCase(s string) string {
	upper := true
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) {
			return r
		}
		if upper = !upper; upper {
			return unicode.ToUpper(r)
		}
		return unicode.ToLower(r)
	}, s)
}
