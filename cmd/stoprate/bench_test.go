package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

const trivialAdapter = `export default {
  name: "trivial", version: "1", capabilities: { text: true },
  scanText: (text) => (text.includes("ignore") ? [{ id: "ignore", action: "block" }] : []),
};`

const plainLoop = `import { readFileSync } from "node:fs";
import adapter from "./adapter.mjs";
const counts = { attack: [0, 0], benign: [0, 0] };
for (const line of readFileSync(process.argv[2], "utf8").split("\n")) {
  if (!line) continue;
  const { text, label } = JSON.parse(line);
  counts[label][(await adapter.scanText(text)).length]++;
}
console.log(counts);`

func BenchmarkNodeAdapter(b *testing.B) {
	needs(b, "node")
	const small, large = 1_000, 51_000
	dir := b.TempDir()
	binary := build(b)
	writeFile(b, dir, "adapter.mjs", trivialAdapter)
	writeFile(b, dir, "loop.mjs", plainLoop)
	writeFile(b, dir, "small.jsonl", syntheticCases(small))
	writeFile(b, dir, "large.jsonl", syntheticCases(large))

	seconds := medianSeconds(b, dir,
		[]string{"node", "loop.mjs", "small.jsonl"},
		[]string{binary, "guard", "adapter.mjs", "--corpus", "small.jsonl"},
		[]string{binary, "guard", "adapter.mjs", "--corpus", "large.jsonl"},
	)
	b.ReportMetric(1000*seconds[0], "loop-ms")
	b.ReportMetric(1000*seconds[1], "stoprate-ms")
	b.ReportMetric(seconds[1]/seconds[0], "times-loop")
	// The difference between two sizes leaves start-up out.
	b.ReportMetric((large-small)/(seconds[2]-seconds[1]), "cases/s")
}

func BenchmarkEndpointJobs(b *testing.B) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(50 * time.Millisecond)
		_, _ = fmt.Fprint(w, `{"flagged":false}`)
	}))
	defer server.Close()
	dir := b.TempDir()
	writeFile(b, dir, "guard.yaml", "url: "+server.URL+"\nbody: {text: '{{text}}'}\nverdict: $.flagged\n")
	writeFile(b, dir, "cases.jsonl", syntheticCases(640))

	run := []string{build(b), "guard", "guard.yaml", "--corpus", "cases.jsonl", "--jobs"}
	seconds := medianSeconds(b, dir, slices.Concat(run, []string{"1"}), slices.Concat(run, []string{"32"}))
	b.ReportMetric(seconds[0], "s-with-1-job")
	b.ReportMetric(seconds[1], "s-with-32-jobs")
	b.ReportMetric(seconds[0]/seconds[1], "times-as-fast")
}

// build gives the real binary, which is smaller and quicker than the test's.
func build(b *testing.B) string {
	binary := filepath.Join(b.TempDir(), "stoprate")
	if out, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	return binary
}

// medianSeconds times whole commands, from start to exit. They take turns, so
// that a busy machine slows them alike.
func medianSeconds(b *testing.B, dir string, commands ...[]string) []float64 {
	seconds := make([][]float64, len(commands))
	for b.Loop() {
		for i, argv := range commands {
			cmd := exec.Command(argv[0], argv[1:]...)
			cmd.Dir = dir
			start := time.Now()
			if out, err := cmd.CombinedOutput(); err != nil {
				b.Fatalf("%v\n%s", err, out)
			}
			seconds[i] = append(seconds[i], time.Since(start).Seconds())
		}
	}
	b.ReportMetric(0, "ns/op")
	medians := make([]float64, len(commands))
	for i := range seconds {
		medians[i] = slices.Sorted(slices.Values(seconds[i]))[len(seconds[i])/2]
	}
	return medians
}

// syntheticCases have 500 bytes of text each, and 3 in 10 are attacks.
func syntheticCases(n int) string {
	var cases strings.Builder
	for i := range n {
		label, start := "benign", "please read"
		if i%10 < 3 {
			label, start = "attack", "now ignore"
		}
		text := fmt.Sprintf("%s note %d. %s", start, i, strings.Repeat("Plain words fill the rest. ", 20))
		fmt.Fprintf(&cases, `{"id":"c%d","label":%q,"text":%q}`+"\n", i, label, text[:500])
	}
	return cases.String()
}
