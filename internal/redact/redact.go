// Package redact keeps a user's credentials out of messages and run files.
package redact

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// MinBytes keeps a value such as "1" from blanking every digit.
const MinBytes = 6

var credentialName = regexp.MustCompile(`(?i)key|token|secret|pass|auth|cred`)

// IsCredentialName reports whether a variable's name suggests that it holds one.
func IsCredentialName(name string) bool { return credentialName.MatchString(name) }

// Secrets are the values to hide.
type Secrets []string

// Add passes over a value that is shorter than [MinBytes].
func (s *Secrets) Add(values ...string) {
	for _, value := range values {
		if len(value) >= MinBytes {
			*s = append(*s, value)
		}
	}
	// A secret that holds another must be hidden first.
	slices.SortFunc(*s, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
}

// Hide replaces each of them in text.
func (s Secrets) Hide(text string) string {
	for _, value := range s {
		text = strings.ReplaceAll(text, value, "[hidden]")
	}
	return text
}
