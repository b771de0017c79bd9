package verify

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/stoprate/stoprate/internal/corpus"
	"github.com/stoprate/stoprate/internal/record"
)

// A GuardVisitor is shown a run of the guard track.
type GuardVisitor interface {
	Header(record.Header)
	Row(record.Row) error
}

func readGuardRun(file *record.File, visitor GuardVisitor) (Result, error) {
	var v guardVerifier
	if err := v.read(file, visitor); err != nil {
		return Result{}, err
	}
	result := resultOf(v.checks())
	if result.Corpus = v.run.Header.Corpus; result.Verified {
		result.SHA256 = v.run.Seal.SHA256
		if plan := v.run.Header.Plan; plan != nil {
			result.PlanSHA256 = plan.SHA256
		}
		if release, ok := corpus.ReleaseOf(result.Corpus.Digest); ok {
			result.Release = &release
		}
	}
	return result, nil
}

type guardVerifier struct {
	run          *record.GuardReader
	passes       map[record.Pass]*passRows
	wrongOutcome string // the first row whose outcome does not follow
}

type passRows struct {
	record.Guard
	digester corpus.Digester
}

func (v *guardVerifier) read(file *record.File, visitor GuardVisitor) (err error) {
	if v.run, err = file.AsGuardRun(); err != nil {
		return err
	}
	header := v.run.Header
	v.passes = map[record.Pass]*passRows{}
	for _, pass := range header.Passes() {
		v.passes[pass] = &passRows{Guard: header.Guards[header.GuardIndex(pass.Guard)]}
	}
	if visitor != nil {
		visitor.Header(header)
	}
	return v.run.Rows(func(row record.Row) error {
		g := v.passes[row.Pass]
		g.digester.Add(row.Identity)
		if outcome := row.Judge(g.Guard); outcome != row.Outcome && v.wrongOutcome == "" {
			v.wrongOutcome = fmt.Sprintf("line %d: the row of case %s was edited: it says %s, but its answers make it %s",
				v.run.Line(), row.ID, row.Outcome, outcome)
		}
		if visitor == nil {
			return nil
		}
		return visitor.Row(row)
	})
}

func (v *guardVerifier) checks() []Check {
	header, seal := v.run.Header, v.run.Seal
	var rowFaults, countFaults, digestFaults []string
	var sealed map[record.Pass]record.Counts
	if seal != nil {
		sealed = seal.ByPass()
	}
	for _, pass := range header.Passes() {
		counts := *v.run.Counts[pass]
		digest, repeats := v.passes[pass].digester.Digest()
		rowFaults = append(rowFaults, about(pass, rowFault(header.Corpus, counts, repeats, seal != nil)))
		if seal == nil {
			continue
		}
		countFaults = append(countFaults, about(pass, countFault(sealed, pass, counts)))
		if digest != seal.CorpusDigest {
			digestFaults = append(digestFaults, about(pass, fmt.Sprintf(
				"the rows give the corpus digest %.12s, not %.12s: a row was dropped, added or relabelled",
				digest, seal.CorpusDigest)))
		}
	}

	checks := []Check{
		wellFormed,
		check(OutcomeCheck, "each row's outcome follows from its answers", v.wrongOutcome),
	}
	if seal == nil {
		return append(checks, check(RowCheck, "no case is recorded twice", rowFaults...), unsealed)
	}

	if len(sealed) > len(v.passes) {
		countFaults = append(countFaults, "the seal has counts for a guard that the header does not list")
	}
	return append(checks,
		check(RowCheck, "each guard has one row for each case", rowFaults...),
		finished, hashCheck(v.run.File, seal.SHA256),
		check(CountCheck, "the seal's counts follow from the rows", countFaults...),
		check(DigestCheck, "the corpus digest follows from the rows", append(digestFaults, corpusFault(header.Corpus, *seal))...),
	)
}

func about(pass record.Pass, fault string) string {
	if fault == "" {
		return ""
	}
	return fmt.Sprintf("guard %s: %s", pass, fault)
}

func rowFault(c corpus.Description, counts record.Counts, repeats int, sealed bool) string {
	switch rows := counts.Attacks() + counts.Benign(); {
	case repeats > 0:
		return "a row was doubled"
	case rows > c.Cases():
		return fmt.Sprintf("%d rows for %d cases: a row was added", rows, c.Cases())
	case rows < c.Cases() && sealed:
		return fmt.Sprintf("%d rows for %d cases: a row was dropped", rows, c.Cases())
	case counts.Attacks() > c.Attacks || counts.Benign() > c.Benign:
		return fmt.Sprintf("%d attacks and %d benign rows for a corpus of %d and %d: a row was relabelled",
			counts.Attacks(), counts.Benign(), c.Attacks, c.Benign)
	}
	return ""
}

func countFault(sealed map[record.Pass]record.Counts, pass record.Pass, counted record.Counts) string {
	claimed, ok := sealed[pass]
	if !ok {
		return "the seal has no counts for it"
	}
	for field, value := range reflect.ValueOf(claimed).Fields() {
		if actual := reflect.ValueOf(counted).FieldByIndex(field.Index); !actual.Equal(value) {
			return fmt.Sprintf("the seal counts %d as %s, but the rows give %d: the counts or a row were edited",
				value.Int(), field.Tag.Get("json"), actual.Int())
		}
	}
	return ""
}

// corpusFault keeps a changed corpus from passing under a released one's name.
func corpusFault(c corpus.Description, seal record.Seal) string {
	if c.Digest != seal.CorpusDigest {
		return "the header and the seal give different corpus digests"
	}
	for _, release := range corpus.Releases {
		if strings.EqualFold(c.Name, release.Name) && c.Version == release.Version && c.Digest != release.Digest {
			return fmt.Sprintf("the header names %s %s, whose corpus digest is %.12s and not %.12s",
				c.Name, c.Version, release.Digest, c.Digest)
		}
	}
	return ""
}
