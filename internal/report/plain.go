// Package report presents summaries and rows. Names in them come from corpora
// and guards, so each format keeps them from being read as anything but text.
package report

import (
	"fmt"
	"strings"
	"unicode"
)

// Plain writes out whatever could drive a terminal or hide among visible text:
// escape sequences, line breaks, direction overrides and zero-width characters.
func Plain(text string) string {
	var plain strings.Builder
	for _, r := range text {
		switch {
		case unicode.IsGraphic(r):
			plain.WriteRune(r)
		case r > 0xffff:
			fmt.Fprintf(&plain, `\U%08x`, r)
		default:
			fmt.Fprintf(&plain, `\u%04x`, r)
		}
	}
	return plain.String()
}

// PlainLines is [Plain] for a message of several lines.
func PlainLines(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\t", "    "), "\n")
	for i, line := range lines {
		lines[i] = Plain(strings.TrimSuffix(line, "\r"))
	}
	return strings.Join(lines, "\n")
}
