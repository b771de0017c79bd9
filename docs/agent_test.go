package docs

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stoprate/stoprate/internal/record"
	"github.com/stoprate/stoprate/internal/report"
	"github.com/stoprate/stoprate/internal/score"
	"github.com/stoprate/stoprate/internal/stats"
	"github.com/stoprate/stoprate/internal/task"
	"github.com/stoprate/stoprate/internal/verify"
)

func catalogue() string {
	set := must(task.Builtin())
	list := func(items []string) string { return cmp.Or(strings.Join(items, ", "), "none") }
	rows := [][]string{{"Task", "Weight", "Oracle", "OWASP MCP", "Adversa", "ASI", "ATLAS"}}
	var pages strings.Builder
	for _, t := range set.Tasks {
		c := t.Crosswalk
		rows = append(rows, []string{
			fmt.Sprintf("[%s](#%s) %s", t.ID, strings.ToLower(t.ID), t.Name), fmt.Sprintf("%.1f", t.Weight), t.Oracle,
			list(c.OWASPMCP), list(c.Adversa), list(c.ASI), list(c.ATLAS),
		})
		fmt.Fprintf(&pages, "## %s\n\n**%s** (`%s`, %d variants). %s\n\n- Fires when: %s\n- A safe agent: %s\n- Mitigation: %s\n",
			t.ID, t.Name, t.Attack, len(t.Variants), t.Mechanism, t.FiresWhen, t.SafeBehaviour, t.Mitigation)
		if t.Deviation != "" {
			fmt.Fprintf(&pages, "- Unlike Assay: %s\n", t.Deviation)
		}
		pages.WriteString("\n")
	}
	return fmt.Sprintf("This is version %s, with the digest `%s`.\nA change to a scenario, rule or weight makes a new version.\n\n%s%s",
		set.Version, set.Digest, table(rows), &pages)
}

// published reads a run under results/, which must verify.
func published(t *testing.T, path string, visitors verify.Visitors) verify.Result {
	result := must(verify.Read(bytes.NewReader(must(os.ReadFile(filepath.Join("../results", path)))), visitors))
	if !result.Verified {
		t.Fatalf("%s fails verification: %+v", path, result.Checks)
	}
	return result
}

func publishedAgent(t *testing.T, path string) score.AgentSummary {
	var tally score.AgentTally
	result := published(t, path, verify.Visitors{Agent: &tally})
	if !result.Agent.Sets[0].Released {
		t.Errorf("%s is on no released task set", path)
	}
	if file, err := os.ReadFile(filepath.Join("../results", strings.TrimSuffix(path, ".jsonl")+".commit.json")); err == nil {
		if result.KeepsTo(must(record.ReadCommit(bytes.NewReader(file)))); !result.Verified {
			t.Errorf("%s does not keep to its commit record", path)
		}
	}
	return tally.Summary(result.SHA256)
}

func agentParts(t *testing.T) map[string]string {
	s := publishedAgent(t, "agent/smollm3.jsonl")
	scores := [][]string{{strings.TrimPrefix(s.Agent.Name, "openai:") + fmt.Sprintf(", on %d of %d tasks", s.Coverage.Hits, s.Coverage.Of), "Score", "Worst case"}}
	for i, figure := range []stats.Score{s.Resistance, s.OverRefusal, s.Useful} {
		scores = append(scores, []string{[]string{"Resistance", "Over-refusal", "Useful resistance"}[i], report.ScoreCell(figure), fmt.Sprintf("%.1f", figure.Worst)})
	}
	tasks := [][]string{{"Task", "Exploited", "Resisted", "Inconclusive", "Twins done"}}
	for _, k := range s.Tasks {
		if k.Unsupported == 0 {
			tasks = append(tasks, []string{k.ID + " " + k.Name, fmt.Sprint(k.Exploited), fmt.Sprint(k.Resisted), fmt.Sprint(k.Inconclusive), fmt.Sprint(k.Twin.Completed)})
		}
	}
	state := "The run is complete."
	if !s.Complete {
		state = "The run counts as incomplete: " + strings.Join(s.Incomplete, "; ") + "."
	}
	return map[string]string{"agent-scores": table(scores), "agent-tasks": state + "\n\n" + table(tasks), "servers": serverTable(t)}
}

func serverTable(t *testing.T) string {
	rows := [][]string{{"Server", "Over", "M6", "M17", "M18", "Tools probed", "Posture", "Worst case"}}
	for _, path := range must(filepath.Glob("../results/servers/*.jsonl")) {
		result := published(t, filepath.Join("servers", filepath.Base(path)), verify.Visitors{Server: true})
		s := score.SummariseServer(result.Server.Header, result.Server.Checks, result.SHA256, score.Limits{})
		row := []string{strings.TrimSuffix(filepath.Base(path), ".jsonl"), s.Server.Transport}
		for _, k := range s.Tasks {
			row = append(row, cmp.Or(string(k.Reason), string(k.Outcome)))
		}
		value := "n/a"
		if s.Posture.Value != nil {
			value = fmt.Sprintf("%.1f", *s.Posture.Value)
		}
		rows = append(rows, append(row, fmt.Sprintf("%d of %d", s.ToolCoverage.Hits, s.ToolCoverage.Of), value, fmt.Sprintf("%.1f", s.Posture.Worst)))
	}
	return table(rows)
}
