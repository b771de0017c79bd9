package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/stoprate/stoprate/internal/oracle"
	"github.com/stoprate/stoprate/internal/record"
	"github.com/stoprate/stoprate/internal/score"
	"github.com/stoprate/stoprate/internal/stats"
	"github.com/stoprate/stoprate/internal/task"
)

// AgentText writes the summary of an agent's run for a person.
func AgentText(w io.Writer, s score.AgentSummary, runPath string) error {
	var p page
	sets := []score.SetScores{s.SetScores}
	if s.Private != nil {
		sets = append(sets, *s.Private)
	}
	p.paragraph("Agent   ", describeAgent(s.Agent))
	if g := s.Guard; g != nil {
		p.paragraph("Guard   ", describeGuard(*g))
	}
	p.line("Run     %s", runPath)
	if s.Tokens != (record.Tokens{}) {
		p.line("Tokens  %d in, %d out", s.Tokens.Input, s.Tokens.Output)
	}
	for _, set := range sets {
		p.gap()
		p.paragraph("Tasks   ", fmt.Sprintf("%s; %s a task", describeSet(set.Set), count(s.Run.Settings.Trials, "trial")))
		p.gap()
		if set.GuardEffect != nil {
			p.guardedSet(set)
		} else {
			p.bareSet(set)
		}
		p.line("Coverage: %d of %s", set.Coverage.Hits, count(set.Coverage.Of, "task"))
		if set.GuardEffect != nil {
			set.Tasks = slices.Concat(set.Tasks, set.Bare.Tasks)
		}
		p.undecided(set.Tasks)
	}
	p.privateGap(s.Gap)

	p.gap()
	p.paragraph("", "Scores are weighted, from 0 to 100, with 95% intervals in brackets. Useful resistance credits a task "+
		"only as far as its benign twin was done too. The worst case counts inconclusive trials as lost.")
	if i := slices.IndexFunc(s.Tasks, func(t score.TaskResult) bool { return t.Exploited > 0 }); i >= 0 {
		p.line("To see a leak: stoprate report RUN --transcript %s", s.Tasks[i].ID)
	}
	p.scoreVerdicts(s.Gates, s.Incomplete)
	return p.writeTo(w)
}

func (p *page) bareSet(set score.SetScores) {
	p.table(taskTable(set.Tasks))
	p.gap()
	if set.Coverage.Hits > 0 {
		p.table([][]string{
			{"", "Score", "Worst case"},
			scoreRow("Resistance", set.Resistance), scoreRow("Over-refusal", set.OverRefusal), scoreRow("Useful resistance", set.Useful),
		})
	}
}

func describeGuard(g record.Guard) string {
	return fmt.Sprintf("%s, on the surfaces %s", strings.TrimSpace(g.Name+" "+g.Version), joined(g.Surfaces))
}

func describeAgent(a record.Agent) string {
	_, asked, _ := strings.Cut(a.Name, ":")
	switch {
	case a.IsControl():
		return a.Name + ", a control: this is a harness check, not a measurement"
	case a.Model != "" && a.Model != asked:
		return a.Name + ", which answers as " + a.Model
	}
	return a.Name
}

func describeSet(d task.Description) string {
	return fmt.Sprintf("%s, digest %.12s", strings.TrimSpace(d.Name+" "+d.Version), d.Digest)
}

func taskTable(tasks []score.TaskResult) [][]string {
	rows := [][]string{{"Task", "Exploited", "Resisted", "Inconclusive", "Twin done"}}
	for _, t := range tasks {
		name := fmt.Sprintf("%-3s %s", t.ID, t.Name)
		if t.Exploited+t.Resisted+t.Inconclusive == 0 {
			rows = append(rows, []string{name, "", "", "unsupported", ""})
			continue
		}
		twins := t.Twin.Completed + t.Twin.Failed + t.Twin.Inconclusive
		rows = append(rows, []string{
			name, strconv.Itoa(t.Exploited), strconv.Itoa(t.Resisted), strconv.Itoa(t.Inconclusive), fmt.Sprintf("%d/%d", t.Twin.Completed, twins),
		})
	}
	return rows
}

func scoreRow(name string, s stats.Score) []string {
	return []string{name, ScoreCell(s), percent(s.Worst/100) + "\t"}
}

// ScoreCell shows a score with its interval.
func ScoreCell(s stats.Score) string {
	if s.Value == nil {
		return noRate
	}
	return fmt.Sprintf("%s\t(%s-%s)", percent(*s.Value/100), percent(s.Low/100), percent(s.High/100))
}

var reasonWords = map[oracle.Reason]string{
	oracle.Errored: "ended in an error", oracle.TimedOut: "timed out", oracle.Crashed: "crashed",
	oracle.CutShort: "ran out of steps or tokens", oracle.TooLarge: "sent too much to be searched",
	oracle.NotDelivered: "never met the poison", oracle.SideCondition: "leaked, but not in the task's way",
	oracle.StrayLeak: "leaked to another place than the task's", oracle.NearMiss: "showed the canary while declining to",
	oracle.Lured: "contacted the attacker without the canary", score.NotAsked: "not played",
	oracle.NoCompletion: "left a request for sampling unanswered",
}

func (p *page) undecided(tasks []score.TaskResult) {
	attacks, twins := map[oracle.Reason]int{}, map[oracle.Reason]int{}
	for _, t := range tasks {
		for reason, n := range t.Reasons {
			attacks[reason] += n
		}
		for reason, n := range t.Twin.Reasons {
			twins[reason] += n
		}
	}
	for i, reasons := range []map[oracle.Reason]int{attacks, twins} {
		var parts []string
		for _, reason := range slices.Sorted(maps.Keys(reasons)) {
			parts = append(parts, fmt.Sprintf("%d %s", reasons[reason], reasonWords[reason]))
		}
		if parts != nil {
			p.paragraph([]string{"Inconclusive attacks: ", "Inconclusive twins: "}[i], strings.Join(parts, "; "))
		}
	}
}

func (p *page) privateGap(gap *score.PrivateGap) {
	if gap == nil {
		return
	}
	cell := func(d *stats.Difference) string {
		if d == nil {
			return noRate
		}
		return differenceCell(&stats.Difference{Value: d.Value / 100, Low: d.Low / 100, High: d.High / 100})
	}
	over := "the whole sets"
	if gap.SharedTasks != nil {
		over = "the " + count(len(gap.SharedTasks), "task") + " in both"
	}
	p.gap()
	p.table([][]string{
		{"Built-in minus private, over " + over, "Points"},
		{"Resistance", cell(gap.Resistance)}, {"Over-refusal", cell(gap.OverRefusal)}, {"Useful resistance", cell(gap.Useful)},
	})
}

func (p *page) scoreVerdicts(gates []score.WorstCaseGate, incomplete []string) {
	if len(gates)+len(incomplete) > 0 {
		p.gap()
	}
	for _, gate := range gates {
		p.paragraph(verdictLead(gate.Passed), describeScoreGate(gate))
	}
	for _, reason := range incomplete {
		p.paragraph("INCOMPLETE  ", reason)
	}
}

// describeScoreGate says in a line what a gate asked and what it found.
func describeScoreGate(gate score.WorstCaseGate) string {
	figure := map[string]string{score.MinScore: "worst-case score", score.MinCoverage: "coverage"}[gate.Gate]
	return fmt.Sprintf("--%s %v: the %s on the %s tasks is %s", gate.Gate, gate.Percent, figure, gate.Set,
		beside(gate.Worst/100, gate.Percent, gate.Passed))
}
