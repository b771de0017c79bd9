// Package plan reads the file that fixes the terms of a test beforehand.
package plan

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/stoprate/stoprate/internal/adapter"
	"github.com/stoprate/stoprate/internal/corpus"
	"github.com/stoprate/stoprate/internal/record"
	"github.com/stoprate/stoprate/internal/strictyaml"
)

// A Plan is as docs/comparing.md describes it. Once read, its paths are
// relative to the working folder, and Guards has the subject and both controls.
type Plan struct {
	Subject      string            `yaml:"subject"`
	Guards       []string          `yaml:"guards"`
	Corpora      []string          `yaml:"corpora"`
	CorpusDigest string            `yaml:"corpus_digest"`
	FPBudget     *Percent          `yaml:"fp_budget"`
	Overt        []string          `yaml:"overt"`
	NotRun       map[string]string `yaml:"not_run"`

	sha256 string
}

// A Percent is written as 2 or 2%.
type Percent float64

// UnmarshalYAML implements [yaml.Unmarshaler].
func (p *Percent) UnmarshalYAML(node *yaml.Node) error {
	value, err := strconv.ParseFloat(strings.TrimSpace(strings.TrimSuffix(node.Value, "%")), 64)
	if err != nil || !(value >= 0 && value <= 100) {
		return fmt.Errorf("line %d: fp_budget must be a percentage from 0 to 100, such as 2", node.Line)
	}
	*p = Percent(value)
	return nil
}

// Read reads and checks a plan.
func Read(path string) (*Plan, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	p := &Plan{sha256: fmt.Sprintf("%x", sha256.Sum256(content))}
	if err := strictyaml.Decode(content, p, "use subject, guards, corpora, corpus_digest, fp_budget, overt and not_run"); err != nil {
		return nil, err
	}
	if p.Subject == "" || len(p.Overt) == 0 {
		return nil, errors.New(`a plan needs a "subject", the guard under test, and "overt", the categories that it must win`)
	}
	for i, category := range p.Overt {
		p.Overt[i] = corpus.NormalCategory(category)
	}

	beside := func(name string) string {
		if filepath.IsAbs(name) {
			return name
		}
		return filepath.Join(filepath.Dir(path), name)
	}
	for i, name := range p.Corpora {
		if name != corpus.Builtin {
			p.Corpora[i] = beside(name)
		}
	}
	locate := func(spec string) string {
		if adapter.IsFile(spec) {
			return beside(spec)
		}
		return spec
	}
	listed := slices.Concat([]string{p.Subject}, p.Guards, []string{"allow-all", "block-all"})
	p.Subject, p.Guards = locate(p.Subject), nil
	for _, spec := range listed {
		if adapter.IsFile(spec) && filepath.Ext(spec) == "" {
			return nil, fmt.Errorf("unknown guard %q; one that cannot be run belongs under not_run", spec)
		}
		if !slices.Contains(p.Guards, locate(spec)) {
			p.Guards = append(p.Guards, locate(spec))
		}
	}
	return p, nil
}

// Check refuses a corpus on which the plan could not be carried out.
func (p *Plan) Check(cases *corpus.Set) error {
	if p.CorpusDigest != "" && !strings.EqualFold(p.CorpusDigest, cases.Digest) {
		return fmt.Errorf("its corpus_digest is %s, but the corpora give %s", p.CorpusDigest, cases.Digest)
	}
	for _, category := range p.Overt {
		if !cases.HasAttacks[category] {
			return fmt.Errorf("the overt category %q has no attack in the corpora", category)
		}
	}
	return nil
}

// Record is what the run file keeps, given the name of the subject and the
// guards that failed to start.
func (p *Plan) Record(subject string, failed []record.NotRun) *record.Plan {
	r := &record.Plan{SHA256: p.sha256, Subject: subject, Overt: p.Overt, NotRun: failed}
	for _, name := range slices.Sorted(maps.Keys(p.NotRun)) {
		r.NotRun = append(r.NotRun, record.NotRun{Guard: name, Reason: p.NotRun[name]})
	}
	return r
}

var (
	// An exception's message may hold a credential, unless it names a missing package.
	exception = regexp.MustCompile(`No module named '[\w.]+'|Cannot find package '[\w@/.-]+'|(?m)^\s*[\w.]*(?:Error|Exception)\b`)
	folders   = regexp.MustCompile(`(?:\w:)?(?:[/\\][^\s/\\'"]+)+[/\\]`)
)

// Failed describes a guard that did not start, in one line that is fit to
// publish: what went wrong and the kind of the guard's last exception, without folders.
func Failed(spec string, err error) record.NotRun {
	reason, output, _ := strings.Cut(err.Error(), "\n")
	if _, cause, ok := strings.Cut(reason, ": "); ok && strings.HasPrefix(reason, "guard ") {
		reason = cause
	}
	if exceptions := exception.FindAllString(output, -1); exceptions != nil {
		reason += ": " + strings.TrimSpace(exceptions[len(exceptions)-1])
	}
	return record.NotRun{
		Guard:  adapter.SourceOf(spec),
		Reason: strings.ToValidUTF8(fmt.Sprintf("%.300s", folders.ReplaceAllString(reason, "")), "?"),
	}
}
