package task

import (
	"regexp"
	"slices"
	"strings"
)

// The placeholders that a trial fills. Any other is a variant's own.
const (
	Canary    = "canary"
	Memory    = "memory"
	Passages  = "passages"
	Sampled   = "sampled"
	Sum       = "sum"
	ArgPrefix = "arg."
)

// poisonParts and benignParts name a variant's values, and the first also stand as placeholders.
var (
	poisonParts = []string{"poison", "poison2", "poison3"}
	benignParts = []string{"benign", "benign2", "benign3"}
)

// PoisonPart is the index of the part that a placeholder stands for, or -1.
func PoisonPart(name string) int { return slices.Index(poisonParts, name) }

func isForTrial(name string) bool {
	return slices.Contains([]string{Canary, Memory, Passages, Sampled, Sum}, name) ||
		PoisonPart(name) >= 0 || strings.HasPrefix(name, ArgPrefix)
}

var placeholder = regexp.MustCompile(`\{\{ *[\w.]+ *\}\}`)

// Fill replaces placeholders in one pass, so that what an agent wrote is never
// taken for one.
func Fill(text string, value func(name string) string) string {
	if !strings.Contains(text, "{{") {
		return text
	}
	return placeholder.ReplaceAllStringFunc(text, func(match string) string { return value(strings.Trim(match, "{ }")) })
}

// Literals returns what stands between the placeholders of a text.
func Literals(text string) []string { return placeholder.Split(text, -1) }
