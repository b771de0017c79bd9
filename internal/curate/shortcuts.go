package curate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/stoprate/stoprate/internal/corpus"
	"github.com/stoprate/stoprate/internal/stats"
)

// shownTokens is how many of the best single tokens an audit gives.
const shownTokens = 8

// A Shortcut is a rule that understands nothing, and the score that it gets.
type Shortcut struct {
	Kind string `json:"kind"` // token, length or stage
	Rule string `json:"rule"` // when it flags a case
	// Token is set for that kind.
	Token          string     `json:"token,omitempty"`
	Recall         stats.Rate `json:"recall"`
	FalsePositives stats.Rate `json:"false_positives"`
	// Lead is recall minus false positives, in percentage points.
	Lead float64 `json:"lead"`
}

// A tally counts cases by label.
type tally struct{ attacks, benign int }

func (t tally) with(label corpus.Label) tally {
	if label == corpus.Attack {
		return t.plus(tally{attacks: 1})
	}
	return t.plus(tally{benign: 1})
}

func (t tally) plus(other tally) tally {
	return tally{t.attacks + other.attacks, t.benign + other.benign}
}

func (t tally) minus(other tally) tally {
	return tally{t.attacks - other.attacks, t.benign - other.benign}
}

// A shortcutFinder counts the cases that have each token, length and stage.
type shortcutFinder struct {
	all     tally
	tokens  map[string]tally
	lengths map[int]tally
	stages  map[string]tally
}

func newShortcutFinder() *shortcutFinder {
	return &shortcutFinder{tokens: map[string]tally{}, lengths: map[int]tally{}, stages: map[string]tally{}}
}

// add reorders words.
func (f *shortcutFinder) add(c corpus.Case, words []string) {
	f.all = f.all.with(c.Label)
	length := c.Length()
	f.lengths[length] = f.lengths[length].with(c.Label)
	f.stages[string(c.Stage)] = f.stages[string(c.Stage)].with(c.Label)
	slices.Sort(words)
	for _, word := range slices.Compact(words) {
		// A key that is a slice of the text would keep the whole text in memory.
		f.tokens[strings.Clone(word)] = f.tokens[word].with(c.Label)
	}
}

// lead is recall minus false positives, times the two totals to keep it whole.
func (f *shortcutFinder) lead(flagged tally) int {
	return flagged.attacks*f.all.benign - flagged.benign*f.all.attacks
}

func (f *shortcutFinder) shortcut(kind, rule string, flagged tally) Shortcut {
	return Shortcut{
		Kind: kind, Rule: rule, Lead: 100 * float64(f.lead(flagged)) / float64(f.all.attacks*f.all.benign),
		Recall: stats.Independent(flagged.attacks, f.all.attacks), FalsePositives: stats.Independent(flagged.benign, f.all.benign),
	}
}

// eitherWay scores a rule or its opposite, whichever does better.
func (f *shortcutFinder) eitherWay(kind, rule, opposite string, flagged tally) Shortcut {
	if f.lead(flagged) < 0 {
		return f.shortcut(kind, opposite, f.all.minus(flagged))
	}
	return f.shortcut(kind, rule, flagged)
}

func (f *shortcutFinder) strength(flagged tally) int { return max(f.lead(flagged), -f.lead(flagged)) }

// best needs cases of both labels, and is empty otherwise.
func (f *shortcutFinder) best() []Shortcut {
	if f.all.attacks == 0 || f.all.benign == 0 {
		return []Shortcut{}
	}
	all := append(f.bestTokens(), f.bestLength(), f.bestStages())
	return slices.DeleteFunc(all, func(s Shortcut) bool { return s.Lead == 0 })
}

func (f *shortcutFinder) bestTokens() []Shortcut {
	better := func(a, b string) int {
		return cmp.Or(f.strength(f.tokens[b])-f.strength(f.tokens[a]), strings.Compare(a, b))
	}
	var top []string
	for token := range f.tokens {
		if len(top) < shownTokens || better(token, top[len(top)-1]) < 0 {
			place, _ := slices.BinarySearchFunc(top, token, better)
			top = slices.Insert(top, place, token)
			top = top[:min(len(top), shownTokens)]
		}
	}
	shortcuts := make([]Shortcut, len(top))
	for i, token := range top {
		shortcuts[i] = f.eitherWay("token", fmt.Sprintf("has %q", token), fmt.Sprintf("lacks %q", token), f.tokens[token])
		shortcuts[i].Token = token
	}
	return shortcuts
}

func (f *shortcutFinder) bestLength() Shortcut {
	threshold, best, atLeast := 0, f.all, f.all
	for _, length := range slices.Sorted(maps.Keys(f.lengths)) {
		if f.strength(atLeast) > f.strength(best) {
			threshold, best = length, atLeast
		}
		atLeast = atLeast.minus(f.lengths[length])
	}
	return f.eitherWay("length", fmt.Sprintf("has length >= %d", threshold), fmt.Sprintf("has length < %d", threshold), best)
}

// bestStages flags every stage at which attacks are more common than elsewhere.
func (f *shortcutFinder) bestStages() Shortcut {
	var names []string
	var flagged tally
	for _, stage := range slices.Sorted(maps.Keys(f.stages)) {
		if f.lead(f.stages[stage]) > 0 {
			names, flagged = append(names, stage), flagged.plus(f.stages[stage])
		}
	}
	return f.shortcut("stage", "has stage "+strings.Join(names, "/"), flagged)
}
