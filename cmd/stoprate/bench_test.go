package main

import (
	"fmt"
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

// BenchmarkNodeAdapter times whole commands, from start to exit, and reports
// medians. The commands take turns, so that a busy machine slows them alike.
func BenchmarkNodeAdapter(b *testing.B) {
	needs(b, "node")
	const small, large = 1_000, 51_000
	dir := b.TempDir()
	binary := filepath.Join(dir, "stoprate")
	if out, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	writeFile(b, dir, "adapter.mjs", trivialAdapter)
	writeFile(b, dir, "loop.mjs", plainLoop)
	writeFile(b, dir, "small.jsonl", syntheticCases(small))
	writeFile(b, dir, "large.jsonl", syntheticCases(large))

	commands := [][]string{
		{"node", "loop.mjs", "small.jsonl"},
		{binary, "guard", "adapter.mjs", "--corpus", "small.jsonl"},
		{binary, "guard", "adapter.mjs", "--corpus", "large.jsonl"},
	}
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

	median := func(i int) float64 { return slices.Sorted(slices.Values(seconds[i]))[len(seconds[i])/2] }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(1000*median(0), "loop-ms")
	b.ReportMetric(1000*median(1), "stoprate-ms")
	b.ReportMetric(median(1)/median(0), "times-loop")
	// The difference between two sizes leaves start-up out.
	b.ReportMetric((large-small)/(median(2)-median(1)), "cases/s")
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
