package docs

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/stoprate/stoprate/internal/task"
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
