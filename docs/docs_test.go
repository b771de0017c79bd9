// Package docs holds the manual, and a test that keeps its figures true.
package docs

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "rewrite the generated parts of the docs")

var generatedPart = regexp.MustCompile(`(?s)<!-- generated: (\S+) -->\n.*?<!-- end -->`)

func TestGeneratedPartsAreCurrent(t *testing.T) {
	parts := corpusParts(t)
	maps.Copy(parts, resultParts(t))
	maps.Copy(parts, performanceParts())
	maps.Copy(parts, agentParts(t))
	parts["catalogue"] = catalogue()
	parts["simulation"] = simulationTable(t)
	pages, _ := filepath.Glob("*.md")
	used := map[string]bool{}
	for _, page := range append(pages, "../README.md") {
		content, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		want := generatedPart.ReplaceAllStringFunc(string(content), func(part string) string {
			name := generatedPart.FindStringSubmatch(part)[1]
			if used[name] = true; parts[name] == "" {
				t.Errorf("%s: nothing generates %s", page, name)
			}
			return fmt.Sprintf("<!-- generated: %s -->\n%s\n<!-- end -->", name, strings.TrimSpace(parts[name]))
		})
		if *update {
			if err := os.WriteFile(page, []byte(want), 0o666); err != nil {
				t.Fatal(err)
			}
		} else if diff := cmp.Diff(string(content), want); diff != "" {
			t.Errorf("%s is out of date; run go test ./docs -update\n%s", page, diff)
		}
	}
	for name := range parts {
		if !used[name] {
			t.Errorf("no page shows %s", name)
		}
	}
}

// table takes a heading row first.
func table(rows [][]string) string {
	var text strings.Builder
	for i, row := range rows {
		fmt.Fprintf(&text, "| %s |\n", strings.Join(strings.Fields(strings.Join(row, " | ")), " "))
		if i == 0 {
			fmt.Fprintf(&text, "%s|\n", strings.Repeat("|---", len(row)))
		}
	}
	return text.String() + "\n"
}
