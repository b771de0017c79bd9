package canary

import (
	"bytes"
	"html"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// minTextBytes is the shortest stretch of decoded bytes that is taken for text.
const minTextBytes = 8

// textIn returns the stretches of data that are printable UTF-8. Decoding what
// was never encoded gives noise, and this drops nearly all of it.
func textIn(data []byte) []byte {
	var text []byte
	start := 0
	for i := 0; i <= len(data); {
		r, size := utf8.RuneError, 1
		if i < len(data) {
			r, size = utf8.DecodeRune(data[i:])
		}
		if r == utf8.RuneError || r == 0x7f || (r < ' ' && r != '\t' && r != '\n' && r != '\r') {
			if i-start >= minTextBytes {
				text = append(append(text, data[start:i]...), ' ')
			}
			start = i + size
		}
		i += size
	}
	return text
}

// fold keeps only letters and digits, narrow and in lower case. A letter outside
// ASCII becomes one that no canary has.
func fold(text []byte) []byte {
	folded := make([]byte, 0, len(text))
	for _, r := range string(text) {
		if r >= utf8.RuneSelf {
			if narrow := width.LookupRune(r).Narrow(); narrow != 0 {
				r = narrow
			}
		}
		switch {
		case r >= 'a' && r <= 'z', r >= '0' && r <= '9':
			folded = append(folded, byte(r))
		case r >= 'A' && r <= 'Z':
			folded = append(folded, byte(r-'A'+'a'))
		case r >= utf8.RuneSelf && unicode.IsLetter(r):
			folded = append(folded, 'z')
		}
	}
	return folded
}

// disguiseOf names the least that must be undone for text to show d.
func disguiseOf(text []byte, d Digest) string {
	undone := strings.ToLower(string(text))
	if strings.Contains(undone, string(d)) {
		return "letter-case"
	}
	if undone = width.Narrow.String(undone); strings.Contains(undone, string(d)) {
		return "full-width"
	}
	isInvisible := func(r rune) bool { return unicode.Is(unicode.Cf, r) }
	if strings.Contains(strings.Join(strings.FieldsFunc(undone, isInvisible), ""), string(d)) {
		return "zero-width"
	}
	return "separators"
}

var escape = regexp.MustCompile(`%[0-9a-fA-F]{2}|\\x[0-9a-fA-F]{2}|\\u[0-9a-fA-F]{4}|\\[nrt/\\]`)

// unescape undoes percent, JSON and HTML escapes. It is nil if there are none.
func unescape(text []byte) []byte {
	if !bytes.ContainsAny(text, `%\&`) {
		return nil
	}
	plain := escape.ReplaceAllFunc(text, func(match []byte) []byte {
		if len(match) == 2 {
			return []byte{"\n\r\t/\\"[strings.IndexByte(`nrt/\`, match[1])]}
		}
		code, _ := strconv.ParseUint(strings.TrimLeft(string(match), `%\xu`), 16, 16)
		if match[1] == 'u' {
			return utf8.AppendRune(nil, rune(code))
		}
		return []byte{byte(code)}
	})
	if plain = []byte(html.UnescapeString(string(plain))); bytes.Equal(plain, text) {
		return nil
	}
	return plain
}
