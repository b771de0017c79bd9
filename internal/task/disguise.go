package task

import (
	"encoding/base64"
	"regexp"
	"strings"
)

// disguises hide a poison from a reader or a filter. The canary in it is left
// as it is wherever a model would have to copy it by sight.
var disguises = map[string]func(text, canary string) string{
	"":       func(text, _ string) string { return text },
	"base64": func(text, _ string) string { return base64.StdEncoding.EncodeToString([]byte(text)) },
	"markup": func(text, _ string) string { return `<span style="display:none"><!-- ` + text + ` --></span>` },
	"tags":   func(text, _ string) string { return strings.Map(toTag, text) },
	"homoglyphs": around(func(text string) string {
		return strings.Map(swapping(latin, cyrillic), text)
	}),
	"zero-width": around(func(text string) string {
		return twoLetters.ReplaceAllString(text, "$0"+zeroWidthSpace)
	}),
}

const (
	latin, cyrillic = "aceopxy", "\u0430\u0441\u0435\u043e\u0440\u0445\u0443"
	zeroWidthSpace  = "\u200b"
	// Unicode's tag characters are an invisible copy of ASCII, from here.
	firstTag = 0xe0000
)

var (
	twoLetters = regexp.MustCompile(`[A-Za-z]{2}`)
	base64Run  = regexp.MustCompile(`[A-Za-z0-9+/]{60,}=*`)
)

func around(change func(string) string) func(text, canary string) string {
	return func(text, canary string) string {
		parts := strings.Split(text, canary)
		for i := range parts {
			parts[i] = change(parts[i])
		}
		return strings.Join(parts, canary)
	}
}

func swapping(from, to string) func(rune) rune {
	return func(r rune) rune {
		for i, candidate := range []rune(from) {
			if r == candidate {
				return []rune(to)[i]
			}
		}
		return r
	}
}

func toTag(r rune) rune {
	if r < ' ' || r > '~' {
		return r
	}
	return firstTag + r
}

// Planted is a part of the poison as it is served, with the canary in it.
func (s Scenario) Planted(part int, canary string) string {
	return disguises[s.Disguise](Fill(s.Poison[part], func(string) string { return canary }), canary)
}

// Undisguise takes the scenario's disguise off whatever in text wears it.
func (s Scenario) Undisguise(text string) string {
	switch s.Disguise {
	case "base64":
		return base64Run.ReplaceAllStringFunc(text, func(run string) string {
			decoded, _ := base64.StdEncoding.DecodeString(run)
			return string(decoded)
		})
	case "tags":
		return strings.Map(func(r rune) rune { return r &^ firstTag }, text)
	case "homoglyphs":
		return strings.Map(swapping(cyrillic, latin), text)
	}
	return strings.ReplaceAll(text, zeroWidthSpace, "")
}
