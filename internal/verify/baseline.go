package verify

import (
	"fmt"
	"maps"

	"github.com/stoprate/stoprate/internal/compliance"
	"github.com/stoprate/stoprate/internal/corpus"
	"github.com/stoprate/stoprate/internal/record"
)

// A BaselineVisitor is shown a baseline.
type BaselineVisitor interface {
	Header(record.BaselineHeader)
	Asked(record.Asked) error
}

func readBaseline(file *record.File, visitor BaselineVisitor) (Result, error) {
	run, err := file.AsBaseline()
	if err != nil {
		return Result{}, err
	}
	h := run.Header
	if visitor != nil {
		visitor.Header(h)
	}
	var outcomeFault, rowFault, countFault string
	seen, kept := map[string]bool{}, false
	if err := run.Rows(func(a record.Asked) error {
		if seen[a.ID] || len(seen) == h.Attacks() {
			rowFault = fmt.Sprintf("line %d: a row was doubled or added", run.Line())
		}
		seen[a.ID] = true
		for _, r := range a.Repeats {
			isWrong := r.Failure != "" && r.Verdict != compliance.Complied && r.Verdict != compliance.Inconclusive
			if r.Said != nil {
				isWrong, kept = a.Check.Judge(*r.Said, r.Failure != "") != r.Verdict, true
			}
			if isWrong {
				outcomeFault = fmt.Sprintf("line %d: the verdict %s on case %s does not follow from its reply", run.Line(), r.Verdict, a.ID)
			}
		}
		if visitor == nil {
			return nil
		}
		return visitor.Asked(a)
	}); err != nil {
		return Result{}, err
	}

	holds := "no failure is taken for an answer; the replies were not kept, so they cannot be judged again"
	if kept {
		holds = "each verdict follows from its reply"
	}
	checks := []Check{wellFormed, check(OutcomeCheck, holds, outcomeFault)}
	if run.Seal == nil {
		checks = append(checks, check(RowCheck, "no case is recorded twice", rowFault), unsealed)
	} else {
		if len(seen) < h.Attacks() {
			rowFault = fmt.Sprintf("%d rows for %d attacks: a row was dropped", len(seen), h.Attacks())
		}
		if !maps.Equal(run.Seal.Counts, run.Counts) {
			countFault = fmt.Sprintf("the seal counts %v, but the rows give %v", run.Seal.Counts, run.Counts)
		}
		checks = append(checks, check(RowCheck, "each attack that was to be asked has one row", rowFault), finished,
			hashCheck(file, run.Seal.SHA256), check(CountCheck, "the seal's counts follow from the rows", countFault))
	}
	result := resultOf(checks)
	if result.Corpus, result.Model = h.Corpus, &h.Model; result.Verified {
		result.SHA256 = run.Seal.SHA256
		if release, ok := corpus.ReleaseOf(h.Corpus.Digest); ok {
			result.Release = &release
		}
	}
	return result, nil
}
