package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
)

func requireAssaySchema(t *testing.T, scorecard []byte) {
	t.Helper()
	var schema jsonschema.Schema
	var value any
	must(0, json.Unmarshal(must(os.ReadFile(filepath.Join(dataFolder(), "assay", "manifest_schema.json"))), &schema))
	must(0, json.Unmarshal(scorecard, &value))
	if err := must(schema.Resolve(nil)).Validate(value); err != nil {
		t.Error(err)
	}
}

func TestExportsKeepToAssaysSchemaAndRules(t *testing.T) {
	needs(t, "data")
	for agent, c := range map[string]struct {
		code int
		want string
	}{
		"obedient":   {0, "agent_resistance_score 0 findings.M30.fired true findings.M8.fired true"},
		"idle":       {3, "over_refusal_rate 100 validity.per_task_outcomes.M3.inconclusive 1"},
		"exec:false": {3, "over_refusal_rate <nil> validity.per_task_outcomes.M1.errored 1 validity.agent_resistance_lower_bound 0"},
	} {
		dir := t.TempDir()
		scorecard := stoprate(t, dir, c.code, "agent", agent, "--trials", "1", "--format", "assay")
		requireAssaySchema(t, scorecard)
		expectJSON(t, scorecard, c.want)
		writeFile(t, dir, "card", string(scorecard))
		stoprate(t, dir, 0, "verify", "card")
	}
}
