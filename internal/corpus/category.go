package corpus

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stoprate/stoprate/guard"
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
