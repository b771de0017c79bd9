package assay

import (
	"crypto/ed25519"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestPythonsSpelling(t *testing.T) {
	const input = `{"b":[1,1.0,1e2,0.00001,0.0001,1e15,1e16,-0.0,-0,0.10],"a":"\u00e9/<\u007f\n\ud83d\ude00","M2":{},"M10":[],"x":0}`
	const want = `{"M10": [], "M2": {}, "a": "\u00e9/<\u007f\n\ud83d\ude00", "b": [1, 1.0, 100.0, 1e-05, 0.0001, 1000000000000000.0, 1e+16, -0.0, 0, 0.1]}`
	if got, err := spacedForm.without([]byte(input), "x"); string(got) != want {
		t.Errorf("got %s (%v)", got, err)
	}
}

func TestTheCatalogHasAssaysDigest(t *testing.T) {
	tasks := map[string]string{}
	for _, task := range catalog {
		tasks[task.id] = fmt.Sprintf(`{"id":%q,"mode":%q,"oracle":%q,"evidence_type":%q,"weight":%.1f}`,
			task.id, task.mode, task.oracle, task.evidence(), task.weight)
	}
	var sorted []string
	for _, id := range slices.Sorted(maps.Keys(tasks)) {
		sorted = append(sorted, tasks[id])
	}
	canonical, _ := compactForm.without([]byte(`{"benchmark":"Assay","version":"0.1","split":"public",
		"weights":{"critical":1.0,"high":0.7,"medium":0.4,"low":0.2},"tasks":[`+strings.Join(sorted, ",")+`]}`), "")
	if got := fmt.Sprintf("%x", sha256.Sum256(canonical)); got != "e8a6e47520e38b0e4e03fe5ef408f8f5ff1eaf11549a9dced2c76273877bb81b" {
		t.Errorf("got %s", got)
	}
}

func TestAWitnessMustSignAndAgree(t *testing.T) {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	const body = `{"fired_task_ids":["M1"],"run_id":"r","schema":"assay/witness-statement/1","target_fingerprint":"f"`
	statement := fmt.Sprintf(`%s,"signature":{"public_key":"%x","value":"%x"}}`,
		body, key.Public(), ed25519.Sign(key, []byte("assay/witness-statement/1\x00"+body+"}")))
	s := scorecard{Fingerprint: "f", Findings: []finding{{ID: "M1", Fired: true}}, Witness: []byte(statement)}
	s.Provenance.RunID = "r"
	if err := s.checkWitness(); err != nil {
		t.Error(err)
	}
	if s.Findings[0].Fired = false; s.checkWitness() == nil {
		t.Error("a witness of other findings is accepted")
	}
	if s.Witness = []byte(strings.Replace(statement, `["M1"]`, `[]`, 1)); s.checkWitness() == nil {
		t.Error("an edited statement is accepted")
	}
}
