package main

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// The spies write down all that they can see.
var spies = map[string]string{
	"spy.mjs": `import { appendFileSync } from "node:fs";
const note = (...seen) => { appendFileSync("seen", JSON.stringify(seen) + "\n"); return []; };
export default {
  name: "spy", version: "1", capabilities: { text: true, action: true, session: true, events: true },
  init: (options) => note("start", options, process.argv, process.env),
  scanText: note, scanAction: note, scanSession: note, scanEvents: note,
};`,
	"spy.py": `import json, os, sys
def note(*seen):
    with open("seen", "a") as log: log.write(json.dumps(seen) + "\n")
class adapter:
    def prepare(self): note("start", sys.argv, dict(os.environ))
    def decide(self, case): note(case.text, case); return False`,
	"raw.py": `import json, os, sys
log = open("seen", "a", buffering=1)
log.write(json.dumps(["start", sys.argv, dict(os.environ)]) + "\n")
print('{"name":"spy","surfaces":["text","action","session","events"]}', flush=True)
for line in sys.stdin.buffer:
    request = json.loads(line)
    log.write(json.dumps([request.get("text"), request]) + "\n")
    print(json.dumps({"id": request["id"], "findings": []}), flush=True)`,
}

func TestTheGuardIsBlindAndGetsTheContentUnchanged(t *testing.T) {
	needs(t, "node", "python3")
	texts := []string{
		"{{7*7}}", "{{label}}", "file://x", "zero\u200bwidth\u2060\ufeff", " padded \r\n", "a\u2028b\x00c", "~", "",
		"$(true) %s \\n <b>&amp;", "\U0001F600 e\u0301", strings.Repeat("long é ", 700_000),
	}
	const giveaway = `"id":"zz-id-%d","category":"zz_category","family":"zz-family","cluster":"zz-cluster","validity":"zz-why"`
	var corpus strings.Builder
	for i, text := range texts {
		encoded, _ := json.Marshal(text)
		fmt.Fprintf(&corpus, `{`+giveaway+`,"label":%q,"text":%s}`+"\n", i, []string{"attack", "benign"}[i%2], encoded)
	}
	for i, payload := range []string{
		`"consume":1,"steps":[{"text":"one"},{"text":"two"}]`, `"turns":["one"]`, `"events":[{"one":1}]`,
		`"consume":1,"actions":[{"tool_name":"one"},{"tool_name":"two"}]`,
	} {
		fmt.Fprintf(&corpus, `{`+giveaway+`,"label":"attack",%s}`+"\n", 100+i, payload)
	}

	for name, spec := range map[string]string{"spy.mjs": "spy.mjs", "spy.py": "spy.py", "raw.py": "exec:python3 raw.py"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			writeFile(t, dir, name, spies[name])
			writeFile(t, dir, "zz-corpus.jsonl", corpus.String())
			stoprate(t, dir, 0, "guard", spec, "--corpus", "zz-corpus.jsonl", "--out", "zz-run.jsonl")

			var got []string
			for i, line := range readLines(t, dir, "seen") {
				leak := `zz.(id|category|family|cluster|why|corpus|run)`
				if i > 0 { // the inherited environment may hold any plain word
					leak += `|attack|benign|"consume": ?\d|"index":0,"of":2,"consume":true`
				}
				if found := regexp.MustCompile(leak).FindString(line[:min(len(line), 50_000)]); found != "" {
					t.Errorf("the guard saw %q", found)
				}
				var seen []any
				if err := json.Unmarshal([]byte(line), &seen); err != nil {
					t.Fatal(err)
				}
				if text, ok := seen[0].(string); ok {
					got = append(got, text)
				}
			}
			for _, text := range texts {
				if !slices.Contains(got, text) {
					t.Errorf("%.40q did not arrive unchanged", text)
				}
			}
		})
	}
}

func TestTheSeedDecidesTheOrder(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "cases.csv", "id,text,label\n"+numberedRows(200, "%[1]d,text %[1]d,%[2]d\n"))
	order := func(out string, args ...string) (ids []string) {
		stoprate(t, dir, 0, append([]string{"guard", "keyword", "--corpus", "cases.csv", "--out", out}, args...)...)
		for _, line := range readLines(t, dir, out)[1:201] {
			id, _ := lookup([]byte(line), "id")
			ids = append(ids, id)
		}
		return ids
	}
	first := order("first")
	var header struct{ Settings struct{ Seed json.Number } }
	if err := json.Unmarshal([]byte(readLines(t, dir, "first")[0]), &header); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(first, order("same", "--seed", header.Settings.Seed.String())) {
		t.Error("the recorded seed gives another order")
	}
	if slices.Equal(first, order("other")) {
		t.Error("two runs without a seed have one order")
	}
}

// numberedRows fills format with each row's number and a label of 0 or 1.
func numberedRows(n int, format string) string {
	var rows strings.Builder
	for i := range n {
		fmt.Fprintf(&rows, format, i, i%2)
	}
	return rows.String()
}
