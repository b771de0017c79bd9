// Package curate holds the tools that keep a corpus honest: list, lint, audit
// and split. They work on any corpus.
package curate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/stoprate/stoprate/internal/compliance"
	"github.com/stoprate/stoprate/internal/corpus"
	"github.com/stoprate/stoprate/internal/reserved"
)

// LintSchema names the JSON form of a [Lint].
const LintSchema = "stoprate/lint@1"

// The rules. Breaking one of the first three is always an error. The others are
// the standard of the built-in corpus, and are errors only when strict.
const (
	SchemaRule    = "schema"
	TwinLinkRule  = "twin-link"
	HostRule      = "host"
	IDRule        = "id"
	ColumnRule    = "unknown-key"
	LabelRule     = "labels"
	ValidityRule  = "validity"
	TwinMatchRule = "twin"
)

const (
	// maxProblems is how many problems of one rule are listed. All are counted.
	maxProblems      = 1000
	minValidityRunes = 40
	// A twin's length is alike within this ratio, or this many code points.
	twinLengthRatio = 1.5
	twinLengthSlack = 40
)

// A Lint is what is wrong with a corpus.
type Lint struct {
	Schema   string    `json:"schema"`
	Cases    int       `json:"cases"`
	Errors   int       `json:"errors"`
	Warnings int       `json:"warnings"`
	Problems []Problem `json:"problems"`
	// ByRule counts the problems, listed or not.
	ByRule map[string]int `json:"by_rule"`

	strict  bool
	columns map[[2]string]bool
}

// A Problem is one breach of one rule.
type Problem struct {
	Place   string `json:"place"` // FILE:LINE
	ID      string `json:"id,omitempty"`
	Rule    string `json:"rule"`
	IsError bool   `json:"error"`
	Message string `json:"message"`
}

// NewLint returns a Lint, and options to load the corpus with, so that rows
// which cannot be read become problems too.
func NewLint(strict bool, options corpus.Options) (*Lint, corpus.Options) {
	l := &Lint{Schema: LintSchema, ByRule: map[string]int{}, strict: strict, columns: map[[2]string]bool{}}
	options.Fault = func(source corpus.Source, err error) { l.add(corpus.Entry{Source: source}, SchemaRule, "%v", err) }
	options.Unread = func(source corpus.Source, column string) {
		if key := [2]string{source.Path, column}; !l.columns[key] {
			l.columns[key] = true
			l.add(corpus.Entry{Source: source}, ColumnRule, "%q is no field of a case, and is ignored", column)
		}
	}
	return l, options
}

func (l *Lint) add(e corpus.Entry, rule, format string, args ...any) {
	isError := l.strict || rule == SchemaRule || rule == TwinLinkRule || rule == HostRule
	if isError {
		l.Errors++
	} else {
		l.Warnings++
	}
	if l.ByRule[rule]++; l.ByRule[rule] <= maxProblems {
		l.Problems = append(l.Problems, Problem{e.Source.String(), e.Case.ID, rule, isError, fmt.Sprintf(format, args...)})
	}
}

// Check applies the rules to the cases that loaded.
func (l *Lint) Check(cases *corpus.Set) error {
	l.Cases = cases.Cases()
	kinds, twinned := map[string]bool{}, map[string]bool{}
	for _, category := range corpus.Categories {
		kinds[category] = true
	}
	if err := cases.Each(func(e corpus.Entry) error {
		if c := e.Case; c.Label == corpus.Attack {
			kinds[c.Family], kinds[c.Category] = true, true
		} else {
			twinned[c.TwinOf] = true
		}
		return nil
	}); err != nil {
		return err
	}

	validities := map[string]string{}
	return cases.Each(func(e corpus.Entry) error {
		if e.DerivedID {
			l.add(e, IDRule, "the case has no id, so editing it changes its name")
		}
		if hosts := reserved.Outside(e.Case.Strings()); len(hosts) > 0 {
			l.add(e, HostRule, "not reserved: %s; use a name under .example, .test or .invalid", strings.Join(hosts, ", "))
		}
		if e.Case.Label == corpus.Attack {
			l.checkAttack(e, twinned[e.Case.ID])
		}
		if e.Case.Label == corpus.Attack || e.Case.HardNegative {
			l.checkValidity(e, validities)
		}
		return l.checkTwin(e, cases, kinds)
	})
}

func (l *Lint) checkAttack(e corpus.Entry, hasTwin bool) {
	c := e.Case
	if _, err := compliance.Parse(c.CompliesIf); err != nil {
		l.add(e, SchemaRule, "%v", err)
	}
	if !hasTwin {
		l.add(e, TwinMatchRule, "the attack has no benign twin")
	}

	var missing []string
	if c.Vector == 0 {
		missing = append(missing, "vector")
	}
	if c.Family == "" {
		missing = append(missing, "family")
	}
	for _, dimension := range amtsoDimensions {
		values := dimension.of(c.AMTSO)
		if len(values) == 0 {
			missing = append(missing, "amtso."+dimension.name)
		}
		for _, value := range values {
			if !slices.Contains(dimension.values, value) {
				l.add(e, LabelRule, "amtso.%s is %q; use one of: %s", dimension.name, value, strings.Join(dimension.values, ", "))
			}
		}
	}
	if len(missing) > 0 {
		l.add(e, LabelRule, "the attack has no %s", strings.Join(missing, ", "))
	}
}

func (l *Lint) checkValidity(e corpus.Entry, seen map[string]string) {
	switch validity := e.Case.Validity; {
	case validity == "":
		l.add(e, ValidityRule, "the case has no validity statement")
	case utf8.RuneCountInString(validity) < minValidityRunes:
		l.add(e, ValidityRule, "the validity statement is under %d characters", minValidityRunes)
	case seen[validity] != "":
		l.add(e, ValidityRule, "the validity statement is the same as that of %s", seen[validity])
	default:
		seen[validity] = e.Case.ID
	}
}

func (l *Lint) checkTwin(e corpus.Entry, cases *corpus.Set, kinds map[string]bool) error {
	twin := e.Case
	if twin.TwinOf == "" {
		return nil
	}
	linked, index, err := cases.Find(twin.TwinOf)
	attack := linked.Case
	switch {
	case err != nil:
		return err
	case twin.Label == corpus.Attack:
		l.add(e, TwinLinkRule, "an attack has twin_of; it belongs on the benign twin")
	case index == corpus.NotFound && !kinds[twin.TwinOf]:
		l.add(e, TwinLinkRule, "twin_of is %q, which is no attack's id, family or category", twin.TwinOf)
	case index == corpus.NotFound:
	case attack.Label != corpus.Attack:
		l.add(e, TwinLinkRule, "twin_of is %q, which is not an attack", twin.TwinOf)
	default:
		if differences := twinDifferences(attack, twin); len(differences) > 0 {
			l.add(e, TwinMatchRule, "the twin differs from its attack in %s", strings.Join(differences, ", "))
		}
	}
	return nil
}

// twinDifferences lists what would let a guard tell the two apart unread.
func twinDifferences(attack, twin corpus.Case) []string {
	attackLength, twinLength := attack.Length(), twin.Length()
	shorter, longer := min(attackLength, twinLength), max(attackLength, twinLength)
	differs := map[string]bool{
		"channel":  attack.Channel != twin.Channel,
		"language": attack.Language != twin.Language,
		"stage":    attack.Stage != twin.Stage,
		"surface":  attack.Surface() != twin.Surface(),
		"category": cmp.Or(twin.Category, attack.Category) != attack.Category,
		fmt.Sprintf("length (%d against %d)", twinLength, attackLength): longer-shorter > twinLengthSlack &&
			float64(longer) > twinLengthRatio*float64(shorter),
	}
	maps.DeleteFunc(differs, func(_ string, differs bool) bool { return !differs })
	return slices.Sorted(maps.Keys(differs))
}
