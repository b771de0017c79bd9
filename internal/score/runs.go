package score

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/stoprate/stoprate/internal/corpus"
	"github.com/stoprate/stoprate/internal/record"
)

// ComparisonSchema names the JSON form of a [RunComparison].
const ComparisonSchema = "stoprate/comparison@1"

// A RunComparison sets the guards of one run beside those of another.
type RunComparison struct {
	Schema     string             `json:"schema"`
	Complete   bool               `json:"complete"`
	Incomplete []string           `json:"incomplete,omitempty"`
	Corpus     corpus.Description `json:"corpus"`
	FPBudget   float64            `json:"fp_budget"`

	Comparisons []Comparison `json:"comparisons"`
	// Regressions is what --fail-on-regression fails on.
	Regressions []string `json:"regressions"`
}

// A Contender is a run to compare, and optionally the one guard to take from it.
type Contender struct {
	Tally   *Tally
	Summary Summary
	Guard   string
}

// CompareRuns pairs two lone guards whatever their names, and otherwise the
// guards that have one name. The budget is that of a.
func CompareRuns(a, b Contender) (RunComparison, error) {
	if ca, cb := a.Summary.Corpus, b.Summary.Corpus; ca.Digest != cb.Digest {
		return RunComparison{}, fmt.Errorf("the runs are on different corpora, %s (digest %.12s) and %s (digest %.12s); "+
			"run both guards on one", ca.Name, ca.Digest, cb.Name, cb.Digest)
	}
	ofA, errA := a.guards()
	ofB, errB := b.guards()
	if err := cmp.Or(errA, errB); err != nil {
		return RunComparison{}, err
	}

	result := RunComparison{Schema: ComparisonSchema, Corpus: a.Summary.Corpus, FPBudget: a.Summary.FPBudget}
	for _, first := range ofA {
		i := slices.IndexFunc(ofB, func(g record.Guard) bool { return g.Name == first.Name || len(ofA)+len(ofB) == 2 })
		if i >= 0 {
			result.Comparisons = append(result.Comparisons, compare(a.Tally.side(first), b.Tally.side(ofB[i]), true))
		} else {
			result.Regressions = append(result.Regressions, first.Name+" is not in run B")
		}
	}
	if len(result.Comparisons) == 0 {
		return RunComparison{}, errors.New("the runs have no guard of the same name; choose one from each with --guard-a and --guard-b")
	}
	decide(result.Comparisons)

	shared := 0
	for _, c := range result.Comparisons {
		result.Regressions, shared = append(result.Regressions, c.Regressions()...), shared+c.Shared
	}
	for i, run := range []Contender{a, b} {
		for _, reason := range run.Summary.Incomplete {
			result.Incomplete = append(result.Incomplete, fmt.Sprintf("run %c: %s", 'A'+i, reason))
		}
	}
	if shared == 0 {
		result.Incomplete = append(result.Incomplete, "no case is within the scope of both guards")
	}
	result.Complete = len(result.Incomplete) == 0
	return result, nil
}

func (c Contender) guards() ([]record.Guard, error) {
	header := c.Tally.header
	if c.Guard == "" {
		return header.Guards, nil
	}
	if i := header.GuardIndex(c.Guard); i >= 0 {
		return header.Guards[i : i+1], nil
	}
	return nil, fmt.Errorf("no guard is named %q; the run has %s", c.Guard, header.GuardNames())
}
