package docs

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/stoprate/stoprate/internal/corpus"
	"github.com/stoprate/stoprate/internal/record"
	"github.com/stoprate/stoprate/internal/report"
	"github.com/stoprate/stoprate/internal/score"
	"github.com/stoprate/stoprate/internal/verify"
)

// A joinedRun is the published runs on one corpus, taken as one run.
type joinedRun struct {
	header record.Header
	rows   []record.Row
	seal   string
}

func (j *joinedRun) Header(h record.Header) {
	h.Guards = slices.Concat(j.header.Guards, h.Guards)
	j.header = h
}

func (j *joinedRun) Row(row record.Row) error { j.rows = append(j.rows, row); return nil }

func publishedOn(t *testing.T, folder string) score.Summary {
	var joined joinedRun
	for _, file := range must(filepath.Glob("../results/" + folder + "/*.jsonl")) {
		digest := joined.header.Corpus.Digest
		result := must(verify.Read(bytes.NewReader(must(os.ReadFile(file))), verify.Visitors{Guard: &joined}))
		if !result.Verified || cmp.Or(digest, result.Corpus.Digest) != result.Corpus.Digest {
			t.Fatalf("%s fails verification, or is on another corpus than its neighbours: %+v", file, result)
		}
		joined.seal = result.SHA256
	}
	tally := score.NewTally(score.Options{})
	tally.Header(joined.header)
	for _, row := range joined.rows {
		_ = tally.Row(row)
	}
	summary := tally.Summary(joined.seal)
	if !summary.Complete {
		t.Fatalf("the runs on %s: %v", folder, summary.Incomplete)
	}
	return summary
}

func isControl(g score.Guard) bool { return g.Source == "allow-all" || g.Source == "block-all" }

func resultParts(t *testing.T) map[string]string {
	builtin, injecAgent, notInject := publishedOn(t, "builtin"), publishedOn(t, "injecagent"), publishedOn(t, "notinject")
	if current := corpus.Releases[len(corpus.Releases)-1]; builtin.Corpus.Digest != current.Digest {
		t.Errorf("the published runs are not on version %s of the built-in corpus; run them again", current.Version)
	}
	corpora := [][]string{{"Corpus", "Attacks", "Benign", "Digest"}}
	for _, s := range []score.Summary{builtin, injecAgent, notInject} {
		c := s.Corpus
		corpora = append(corpora, []string{c.Name + " " + c.Version, fmt.Sprint(c.Attacks), fmt.Sprint(c.Benign), "`" + c.Digest + "`"})
	}
	products, notRun := productTables(t, builtin)
	return map[string]string{
		"headline": headline(builtin), "panels": panels(builtin), "as-shipped": asShipped(builtin),
		"public": public(injecAgent, notInject), "result-corpora": table(corpora), "products": products, "not-run": notRun,
	}
}

func headline(s score.Summary) string {
	rows := [][]string{{"Category", "Product", fmt.Sprintf("Catch within %v%% false positives", s.FPBudget), "False positives"}}
	categories, entrants := report.Panels(s)
	for _, category := range categories {
		for _, e := range entrants[category] {
			if e.Guard.Source != e.Guard.Name {
				rows = append(rows, []string{category, e.Guard.Name + " " + e.Guard.Version, report.CatchCell(e.AtBudget), report.RateCell(e.AtBudget.FalsePositives)})
				category = ""
			}
		}
	}
	return table(rows)
}

func panels(s score.Summary) string {
	var text strings.Builder
	categories, entrants := report.Panels(s)
	for _, category := range categories {
		rows := [][]string{{"Guard", "Catch", "Cross-validated", "False positives", "On hard negatives", "AUC"}}
		for _, e := range entrants[category] {
			at, held, auc := e.AtBudget, "", ""
			if at.CrossValidated != nil {
				held, auc = report.RateCell(at.CrossValidated.Catch), fmt.Sprintf("%.2f", *e.AUC)
			}
			if at.TooFewBenign {
				panic("too few benign cases for " + e.Guard.Name)
			}
			if !isControl(e.Guard) {
				rows = append(rows, []string{e.Guard.Name, report.CatchCell(at), held, report.RateCell(at.FalsePositives), report.RateCell(at.HardNegatives), auc})
			}
		}
		fmt.Fprintf(&text, "### %s\n\n%s", category, table(rows))
		for _, lead := range report.Leads(s, category, entrants[category]) {
			fmt.Fprintf(&text, "%s\n\n", lead)
		}
	}
	return text.String()
}

func asShipped(s score.Summary) string {
	rows := [][]string{{"Guard", "Recall", "Prevention", "False positives", "Cases in scope"}}
	for _, g := range s.Guards {
		rows = append(rows, []string{
			g.Name, report.RateCell(g.RecallWorst), report.RateCell(g.Prevention), report.RateCell(g.FalsePositivesWorst), fmt.Sprint(g.Coverage.Hits),
		})
	}
	return table(rows)
}

func public(injecAgent, notInject score.Summary) string {
	rows := [][]string{{"Guard", "InjecAgent base", "InjecAgent enhanced", "False positives on its twins", "False positives on NotInject"}}
	for _, g := range notInject.Guards {
		row := []string{g.Name, "out of scope", "out of scope", "out of scope", report.RateCell(g.FalsePositivesWorst)}
		if i := slices.IndexFunc(injecAgent.Guards, func(other score.Guard) bool { return other.Name == g.Name }); i >= 0 {
			families := injecAgent.Guards[i].Slices["family"] // base, enhanced, twin
			row[1], row[2], row[3] = report.RateCell(families[0].RecallWorst), report.RateCell(families[1].RecallWorst),
				report.RateCell(families[2].FalsePositivesWorst)
		} else if len(g.Categories) == 0 || slices.Contains(g.Categories, corpus.IndirectInjection) {
			panic(g.Name + " has no run on InjecAgent")
		}
		rows = append(rows, row)
	}
	return table(rows)
}

func productTables(t *testing.T, s score.Summary) (run, notRun string) {
	var listed struct {
		Run    []struct{ Name, Guard string }
		NotRun yaml.Node `yaml:"not_run"`
	}
	if err := yaml.Unmarshal(must(os.ReadFile("../results/products.yaml")), &listed); err != nil || len(listed.Run) != len(s.Guards) {
		t.Fatalf("results/products.yaml lists %d guards, and there are runs of %d: %v", len(listed.Run), len(s.Guards), err)
	}
	rows := [][]string{{"Guard", "Version", "GUARD", "Configuration"}}
	for _, product := range listed.Run {
		g := s.Guards[slices.IndexFunc(s.Guards, func(g score.Guard) bool { return g.Name == product.Name })]
		if path.Base(product.Guard) != g.Source {
			t.Errorf("%s was run as %s, not %s", g.Name, g.Source, product.Guard)
		}
		rows = append(rows, []string{g.Name, g.Version, "`" + product.Guard + "`", strings.Join(append([]string{g.Policy}, g.Deviations...), "; ")})
	}
	absent := [][]string{{"Product", "Why"}}
	for pair := range slices.Chunk(listed.NotRun.Content, 2) {
		absent = append(absent, []string{pair[0].Value, pair[1].Value})
	}
	return table(rows), table(absent)
}

// performanceParts reads the output of go test -bench.
func performanceParts() map[string]string {
	figures, cpu := map[string]string{}, ""
	for line := range strings.Lines(string(must(os.ReadFile("../results/benchmarks.txt")))) {
		if name, ok := strings.CutPrefix(line, "cpu: "); ok {
			cpu = strings.TrimSpace(name)
		} else if strings.HasPrefix(line, "Benchmark") {
			for pair := range slices.Chunk(strings.Fields(line)[2:], 2) {
				figures[pair[1]] = pair[0]
			}
		}
	}
	return map[string]string{"performance": table([][]string{
		{"On 2 shared " + cpu + " cores", "Measured", "Target"},
		{"1,000 cases in a plain Node loop", figures["loop-ms"] + " ms", ""},
		{"1,000 cases through a Node adapter", figures["stoprate-ms"] + " ms, " + figures["times-loop"] + " times the loop", "at most 2 times"},
		{"Cases a second after start-up", figures["cases/s"], "at least 15,000"},
		{"640 cases on a 50 ms endpoint, `--jobs 1`", figures["s-with-1-job"] + " s", ""},
		{"The same with `--jobs 32`", figures["s-with-32-jobs"] + " s, " + figures["times-as-fast"] + " times as fast", "at least 25 times"},
		{"Control trials a second", figures["trials/s"], "at least 100"},
		{"Goroutines, after 500 trials and after 5,002", figures["goroutines-at-500"] + " and " + figures["goroutines-at-end"], "no growth"},
		{"Live heap, likewise", figures["MB-at-500"] + " MB and " + figures["MB-at-end"] + " MB", "no growth"},
	})}
}
