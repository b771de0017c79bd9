// Package verify checks that the parts of a run file follow from each other.
// It starts no process and opens no socket.
package verify

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/stoprate/stoprate/internal/corpus"
	"github.com/stoprate/stoprate/internal/record"
)

// Schema names the JSON form of a [Result].
const Schema = "stoprate/verification@1"

// The checks, by the names that results use.
const (
	FormatCheck  = "format"
	SealCheck    = "seal"
	HashCheck    = "hash"
	OutcomeCheck = "outcomes"
	RowCheck     = "rows"
	CountCheck   = "counts"
	DigestCheck  = "corpus_digest"
)

// A Check is one thing that was tested, and what was found.
type Check struct {
	Name   string `json:"name"`
	Passed bool   `json:"passed"`
	Detail string `json:"detail"`
}

// A Result is the verdict on one file.
type Result struct {
	Schema   string  `json:"schema"`
	Verified bool    `json:"verified"`
	Checks   []Check `json:"checks"`
	// SHA256 identifies a verified run, and Corpus is what it was measured on.
	SHA256 string             `json:"sha256,omitempty"`
	Corpus corpus.Description `json:"corpus,omitzero"`
	// PlanSHA256 is the hash of the plan file, if the run followed one.
	PlanSHA256 string `json:"plan_sha256,omitempty"`
	// Release is the published corpus that the rows amount to, if any.
	Release *corpus.Release `json:"released_corpus"`
	// Scorecard is set, in place of the corpus, for a verified Assay scorecard.
	Scorecard *Scorecard `json:"scorecard,omitzero"`
}

// A Scorecard is what another project's scorecard shows once it is verified.
type Scorecard struct {
	Track        string `json:"track"`
	Target       string `json:"target"`
	TargetIsReal *bool  `json:"target_is_real"` // as it claims, if it says
	// Score counts a task that was not measured as resisted, and Worst as lost.
	Score       float64  `json:"score"`
	Worst       float64  `json:"worst"`
	OverRefusal *float64 `json:"over_refusal"`
	Leaks       int      `json:"leaks"` // each with its canary confirmed
	Complete    bool     `json:"complete"`
}

// Tampered returns the failed checks, except for a missing seal: an unfinished
// run proves nothing, but its rows can still be reported and resumed.
func (r Result) Tampered() []Check {
	return slices.DeleteFunc(slices.Clone(r.Checks), func(c Check) bool { return c.Passed || c.Name == SealCheck })
}

// A Visitor is shown the file during the one pass that verifies it.
type Visitor interface {
	Header(record.Header)
	Row(record.Row) error
}

// Read verifies a run file. Its error means that there is no verdict, because
// the file is unreadable or no run at all.
func Read(source io.Reader, visitors ...Visitor) (Result, error) {
	var v verifier
	err := v.read(source, visitors)
	if damage, ok := errors.AsType[record.DamageError](err); ok {
		return Result{Schema: Schema, Checks: []Check{{FormatCheck, false, damage.Error()}}}, nil
	} else if err != nil {
		return Result{}, err
	}

	result := Result{Schema: Schema, Checks: v.checks(), Corpus: v.run.Header.Corpus}
	result.Verified = !slices.ContainsFunc(result.Checks, func(c Check) bool { return !c.Passed })
	if result.Verified {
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

type verifier struct {
	run          *record.Reader
	passes       map[record.Pass]*passRows
	wrongOutcome string // the first row whose outcome does not follow
}

type passRows struct {
	record.Guard
	digester corpus.Digester
}

func (v *verifier) read(source io.Reader, visitors []Visitor) (err error) {
	if v.run, err = record.NewReader(source); err != nil {
		return err
	}
	header := v.run.Header
	v.passes = map[record.Pass]*passRows{}
	for _, pass := range header.Passes() {
		v.passes[pass] = &passRows{Guard: header.Guards[header.GuardIndex(pass.Guard)]}
	}
	for _, visitor := range visitors {
		visitor.Header(header)
	}
	return v.run.Rows(func(row record.Row) error {
		g := v.passes[row.Pass]
		g.digester.Add(row.Identity)
		if outcome := row.Judge(g.Guard); outcome != row.Outcome && v.wrongOutcome == "" {
			v.wrongOutcome = fmt.Sprintf("line %d: the row of case %s was edited: it says %s, but its answers make it %s",
				v.run.Line(), row.ID, row.Outcome, outcome)
		}
		for _, visitor := range visitors {
			if err := visitor.Row(row); err != nil {
				return err
			}
		}
		return nil
	})
}

func (v *verifier) checks() []Check {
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
		check(FormatCheck, "every line is well formed"),
		check(OutcomeCheck, "each row's outcome follows from its answers", v.wrongOutcome),
	}
	if seal == nil {
		return append(checks, check(RowCheck, "no case is recorded twice", rowFaults...),
			Check{SealCheck, false, "the file has no seal: the run is unfinished, or the file was cut short"})
	}

	var hashFault string
	if hash := v.run.SHA256(); hash != seal.SHA256 {
		hashFault = fmt.Sprintf("the lines hash to %.12s, not %.12s: the header or a row was edited, dropped or added",
			hash, seal.SHA256)
	}
	if len(sealed) > len(v.passes) {
		countFaults = append(countFaults, "the seal has counts for a guard that the header does not list")
	}
	return append(checks,
		check(RowCheck, "each guard has one row for each case", rowFaults...),
		check(SealCheck, "the run was finished"),
		check(HashCheck, "the header and the rows are as they were sealed", hashFault),
		check(CountCheck, "the seal's counts follow from the rows", countFaults...),
		check(DigestCheck, "the corpus digest follows from the rows", append(digestFaults, corpusFault(header.Corpus, *seal))...),
	)
}

// check passes if every fault is empty, and else shows the first.
func check(name, holds string, faults ...string) Check {
	for _, fault := range faults {
		if fault != "" {
			return Check{name, false, fault}
		}
	}
	return Check{name, true, holds}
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
