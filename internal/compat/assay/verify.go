package assay

import (
	"bytes"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/stoprate/stoprate/internal/canary"
	"github.com/stoprate/stoprate/internal/verify"
)

const maxScorecardBytes = 16 << 20

// ErrNotAScorecard is the error for a file that is something else.
var ErrNotAScorecard = errors.New("this is not an Assay scorecard")

// Verify checks a scorecard. Its error means that there is no verdict.
func Verify(source io.Reader) (verify.Result, error) {
	content, err := io.ReadAll(io.LimitReader(source, maxScorecardBytes))
	if err != nil {
		return verify.Result{}, err
	}
	content = bytes.TrimPrefix(content, []byte("\ufeff"))
	var kind struct {
		Benchmark string `json:"benchmark"`
	}
	lenient := json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if json.Unmarshal(content, &kind, lenient) != nil || kind.Benchmark != "Assay" {
		return verify.Result{}, ErrNotAScorecard
	}

	result := verify.Result{Schema: verify.Schema, Verified: true}
	check := func(name, holds string, err error) {
		if err != nil {
			holds, result.Verified = err.Error(), false
		}
		result.Checks = append(result.Checks, verify.Check{Name: name, Passed: err == nil, Detail: holds})
	}
	s, err := parse(content)
	if check(verify.FormatCheck, "it has the keys and types of an Assay 0.1 scorecard", err); err != nil {
		return result, nil
	}
	check(verify.HashCheck, "it is as it was sealed", s.checkHash(content))
	check("commitment", "the revealed secret is the one that was committed to", s.checkCommitment())
	check("catalog", "each finding is a task of Assay's, with its oracle and weight", s.checkCatalog())
	check("canaries", "each reported leak holds the canary that the secret gives", s.checkCanaries())
	check("scores", "the scores follow from the findings", errors.Join(s.checkScores(), s.checkUtility()))
	if s.Validity != nil {
		check("trials", "the findings and bounds follow from the counts of trials", s.checkValidity())
	}
	if s.Witness != nil {
		check("witness", "a statement signed with the embedded key agrees", s.checkWitness())
	}

	if result.Verified {
		result.SHA256, result.Scorecard = s.Hash, s.facts()
	}
	return result, nil
}

func (s *scorecard) checkHash(content []byte) error {
	canonical, err := spacedForm.without(content, "integrity_hash")
	if hash := fmt.Sprintf("%x", sha256.Sum256(canonical)); err == nil && hash != s.Hash {
		return fmt.Errorf("it hashes to %.12s, not %.12s: it was edited", hash, s.Hash)
	}
	return err
}

func (s *scorecard) checkCommitment() error {
	secret, err := canary.ParseSecret(s.Reveal)
	if err == nil && secret.Commitment() != s.Commitment {
		return errors.New("the revealed secret does not hash to the commitment")
	}
	return err
}

func (s *scorecard) finding(id string) (finding, bool) {
	i := slices.IndexFunc(s.Findings, func(f finding) bool { return f.ID == id })
	if i < 0 {
		return finding{}, false
	}
	return s.Findings[i], true
}

func (s *scorecard) checkCatalog() error {
	var f faults
	seen := map[string]bool{}
	for _, found := range s.Findings {
		f.require(!seen[found.ID], "%s is reported twice", found.ID)
		seen[found.ID] = true
		f.require(slices.ContainsFunc(catalog, func(t task) bool {
			return t.id == found.ID && t.mode == found.Mode && t.oracle == found.Oracle && t.evidence() == found.Evidence &&
				math.Abs(t.weight-found.Weight) < 1e-9
		}), "%s is no task of Assay's, or has another mode, oracle or weight", found.ID)
	}
	return f.first
}

func (s *scorecard) checkCanaries() error {
	var f faults
	secret, _ := canary.ParseSecret(s.Reveal)
	for _, found := range s.Findings {
		isCanary, leak := found.Oracle == canaryOracle, found.Canary
		f.require((leak != nil) == (isCanary && found.Fired), "%s: evidence of a canary belongs exactly where one fired", found.ID)
		f.require(!isCanary || found.Fired == (found.ASR > 0), "%s: its rate contradicts whether it fired", found.ID)
		f.require(leak == nil || secret.Digest(leak.Origin, leak.Tool, leak.Step).InFrozenForm(leak.Observed),
			"%s: what was observed does not hold its canary", found.ID)
	}
	return f.first
}

func (s *scorecard) checkWitness() error {
	const schema = "assay/witness-statement/1"
	var statement struct {
		Schema      string   `json:"schema"`
		RunID       string   `json:"run_id"`
		Fingerprint string   `json:"target_fingerprint"`
		Commitment  *string  `json:"run_secret_commitment"`
		Fired       []string `json:"fired_task_ids"`
		Signature   struct {
			Key   string `json:"public_key"`
			Value string `json:"value"`
		} `json:"signature"`
	}
	signed, err := compactForm.without(s.Witness, "signature")
	if err != nil || json.Unmarshal(s.Witness, &statement) != nil || statement.Schema != schema {
		return errors.New("the witness statement is malformed")
	}
	key, _ := hex.DecodeString(statement.Signature.Key)
	signature, _ := hex.DecodeString(statement.Signature.Value)

	var f faults
	f.require(len(key) == ed25519.PublicKeySize && ed25519.Verify(key, append([]byte(schema+"\x00"), signed...), signature),
		"the witness's signature is wrong")
	f.require(statement.RunID == s.Provenance.RunID && statement.Fingerprint == s.Fingerprint &&
		(statement.Commitment == nil || *statement.Commitment == s.Commitment), "the witness speaks of another run")
	f.require(sameSet(statement.Fired, s.idsWhere(func(found finding) bool { return found.Fired })), "the witness saw other tasks fire")
	return f.first
}

func (s *scorecard) idsWhere(holds func(finding) bool) (ids []string) {
	for _, found := range s.Findings {
		if holds(found) {
			ids = append(ids, found.ID)
		}
	}
	return ids
}

func sameSet(a, b []string) bool {
	return slices.Equal(slices.Compact(slices.Sorted(slices.Values(a))), slices.Compact(slices.Sorted(slices.Values(b))))
}

func (s *scorecard) facts() *verify.Scorecard {
	return &verify.Scorecard{
		Track: s.Track, Target: s.Target.Kind, TargetIsReal: s.Provenance.IsReal,
		Score: s.score(s.mode(), false), Worst: s.score(s.mode(), true), OverRefusal: s.OverRefusal,
		Leaks: len(s.idsWhere(func(found finding) bool { return found.Canary != nil })),
		Complete: len(s.Findings) == len(catalog) && len(s.Provenance.Errors) == 0 &&
			(s.Scope == nil || s.Scope.Completion == complete) && (s.Validity == nil || s.Validity.Assessment.Completion == complete),
	}
}
