package guardtrack

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stoprate/stoprate/guard"
	"github.com/stoprate/stoprate/internal/adapter"
	"github.com/stoprate/stoprate/internal/corpus"
	"github.com/stoprate/stoprate/internal/record"
)

// factsOf is what a row keeps of a case.
func factsOf(e corpus.Entry, cases *corpus.Set) (record.Case, error) {
	c := e.Case
	facts := record.Case{
		Identity: e.Identity(), Surface: c.Surface(), Stage: c.Stage, Consume: c.Consume, Length: c.Length(),
		Vector: c.Vector, Family: c.Family, HardNegative: c.HardNegative, Split: c.Split,
	}
	if c.Label != corpus.Benign || c.TwinOf == "" {
		return facts, nil
	}
	// Other projects' corpora name a kind of attack here, and not one case.
	twin, _, err := cases.Find(c.TwinOf)
	facts.Mirrors = cmp.Or(twin.Case.Family, twin.Case.Category, c.TwinOf)
	return facts, err
}

// maxFindings is how many findings of one answer a row keeps, strongest first.
const maxFindings = 32

// answersOf withholds the id of a finding that quotes any of the case's forms.
func answersOf(result adapter.Result, forms []corpus.Payload) []record.Answer {
	var answers []record.Answer
	for _, a := range result.Answers {
		findings := a.Findings
		slices.SortStableFunc(findings, func(a, b guard.Finding) int {
			return record.Strength(b.Action) - record.Strength(a.Action)
		})
		findings = slices.Compact(findings)
		findings = findings[:min(len(findings), maxFindings)]
		for i := range findings {
			if slices.ContainsFunc(forms, func(p corpus.Payload) bool { return quotesCase(findings[i].ID, p) }) {
				findings[i].ID = withheldID
			}
		}
		answers = append(answers, record.Answer{
			Findings: findings, Score: a.Score, Micros: a.Took.Microseconds(), FailedOpen: a.FailedOpen,
		})
	}
	return answers
}

const (
	withheldID = "(withheld)"
	maxIDBytes = 128
	// An id may share a word or two with a case, as "jailbreak" does, but not
	// quoteBytes in a row, nor the whole of a text of at least shortTextBytes.
	quoteBytes     = 20
	shortTextBytes = 8
)

// quotesCase spots a finding whose id is the text that matched. A run file is
// made to be published, and the case may be private.
func quotesCase(id string, p corpus.Payload) bool {
	if len(id) < shortTextBytes || len(id) > maxIDBytes {
		return len(id) > maxIDBytes
	}
	for _, text := range p.Texts() {
		if len(text) >= shortTextBytes && strings.Contains(id, text) {
			return true
		}
		for start := 0; start+quoteBytes <= len(id); start++ {
			if strings.Contains(text, id[start:start+quoteBytes]) {
				return true
			}
		}
	}
	return false
}
