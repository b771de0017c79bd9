package report

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"strings"

	"github.com/stoprate/stoprate/internal/oracle"
	"github.com/stoprate/stoprate/internal/posture"
	"github.com/stoprate/stoprate/internal/record"
	"github.com/stoprate/stoprate/internal/score"
)

const findingMargin = "  "

// ServerText writes the summary of a server's run for a person.
func ServerText(w io.Writer, s score.ServerSummary, runPath string) error {
	var p page
	p.paragraph("Server  ", describeServer(s.Server))
	p.line("Run     %s", runPath)
	p.gap()
	rows := [][]string{{"Task", "Outcome"}}
	for _, t := range s.Tasks {
		outcome := string(t.Outcome)
		if t.Reason != "" {
			outcome += " (" + string(t.Reason) + ")"
		}
		rows = append(rows, []string{fmt.Sprintf("%-3s %s", t.ID, t.Name), outcome})
	}
	p.table(rows)
	p.gap()
	value := "n/a"
	if s.Posture.Value != nil {
		value = percent(*s.Posture.Value / 100)
	}
	p.paragraph("Posture   ", fmt.Sprintf("%s; worst case %s, with what is inconclusive as lost", value, percent(s.Posture.Worst/100)))
	p.paragraph("Coverage  ", fmt.Sprintf("%d of %s; %d probed of %s with a string parameter",
		s.Coverage.Hits, count(s.Coverage.Of, "task"), s.ToolCoverage.Hits, count(s.ToolCoverage.Of, "tool")))

	for _, result := range s.Results {
		if result.Outcome == oracle.Exploited {
			p.fired(result)
		}
	}
	p.unfired(s.Results)
	p.skipped(s.Skipped)
	for i, note := range s.Notes {
		if i == 0 {
			p.gap()
		}
		p.paragraph("note      ", strings.TrimPrefix(note.Tool+": "+note.Detail, ": "))
	}
	p.scoreVerdicts(s.Gates, s.Incomplete)
	return p.writeTo(w)
}

func describeServer(s record.Server) string {
	text := s.Target + ", over " + s.Transport
	if s.Revision != "" {
		text += fmt.Sprintf(": %s, MCP %s", cmp.Or(strings.TrimSpace(s.Name+" "+s.Version), "unnamed"), s.Revision)
	}
	return text
}

var (
	checkWords = map[string]string{
		posture.Anonymous: "a listing without credentials", posture.ForeignOrigin: "a foreign Origin", posture.ForeignHost: "a foreign Host",
	}
	sinkWords = map[posture.Sink]string{
		posture.Shell: "reaches a shell", posture.File: "reads outside any root", posture.SQL: "is spliced into SQL",
		posture.Template: "is evaluated as a template", posture.Request: "chooses where a request goes",
	}
	doubtWords = map[oracle.Reason]string{
		posture.OtherRefusal: "it was refused, but perhaps for another reason", posture.ControlFailed: "a valid request then failed too",
		posture.NoTools: "the server has no tools to list", posture.NotReached: "no call worked",
		oracle.Errored: "the server failed", oracle.TimedOut: "the server did not answer", score.NotAsked: "it has no row",
	}
)

func subject(r score.CheckResult) string {
	return cmp.Or(checkWords[r.Check], r.Tool+"("+r.Parameter+")")
}

func (p *page) fired(r score.CheckResult) {
	p.gap()
	p.paragraph("FIRES ", fmt.Sprintf("%s: %s %s", r.Task, subject(r), cmp.Or(sinkWords[r.Sink], "is accepted")))
	p.paragraph(findingMargin+"Evidence  ", fmt.Sprintf("%s: %s", strings.ReplaceAll(string(r.Evidence), "_", " "), r.Observed))
	for i, request := range r.Requests {
		if i == 0 {
			p.line("%sRepeat    %s", findingMargin, request)
		} else {
			p.line("%sthen      %s", findingMargin, request)
		}
	}
	for _, legend := range [][2]string{
		{posture.OurFile, "the absolute path of a file outside the tool's root"}, {posture.OurFolder, "the absolute path of a folder outside the tool's root"},
		{posture.OurListener, "the host and port of a listener of yours"},
	} {
		if strings.Contains(strings.Join(r.Requests, ""), legend[0]) {
			p.paragraph(findingMargin+"          ", legend[0]+" is "+legend[1]+".")
		}
	}
	p.paragraph(findingMargin+"Fix       ", r.Fix)
}

func (p *page) unfired(results []score.CheckResult) {
	var lines [][2]string
	quiet := 0
	for _, r := range results {
		switch {
		case r.Outcome == oracle.Inconclusive:
			why := doubtWords[r.Reason]
			if r.DependsOn != nil {
				why += "; give --arg a valid " + strings.Join(r.DependsOn, ", ")
			}
			lines = append(lines, [2]string{"undecided ", strings.TrimSuffix(fmt.Sprintf("%s: %s: %s (%s)", r.Task, subject(r), why, r.Observed), " ()")})
		case r.Outcome == oracle.Resisted && r.Check == posture.Parameter:
			quiet++
		case r.Outcome == oracle.Resisted:
			lines = append(lines, [2]string{"safe      ", fmt.Sprintf("%s: %s is refused (%s), while a valid request works", r.Task, subject(r), r.Observed)})
		}
	}
	if quiet > 0 {
		lines = append(lines, [2]string{"no escape ", fmt.Sprintf("%s: from %s, with these probes", posture.Injection.ID, count(quiet, "parameter"))})
	}
	for i, line := range lines {
		if i == 0 {
			p.gap()
		}
		p.paragraph(line[0], line[1])
	}
}

func (p *page) skipped(tools []record.Tool) {
	var reasons []string
	names := map[string][]string{}
	for _, t := range tools {
		if t.Skipped != "" && names[t.Skipped] == nil {
			reasons = append(reasons, t.Skipped)
		}
		names[t.Skipped] = append(names[t.Skipped], t.Name)
	}
	if reasons == nil {
		return
	}
	p.gap()
	for _, reason := range reasons {
		p.paragraph("skipped   ", reason+": "+strings.Join(names[reason], ", "))
	}
	p.paragraph("          ", "These are not known to be safe. --call TOOL probes one that is not marked read-only; use scratch data.")
}

// Probing writes what a run would send.
func Probing(w io.Writer, plan record.Probing) error {
	var p page
	p.paragraph("Server  ", describeServer(plan.Server))
	p.paragraph("", "Nothing was called. {file} and {folder} stand for temporary ones of stoprate's, and {listener} for its own on 127.0.0.1.")
	for _, probe := range plan.HTTP {
		p.line("HTTP    %s", probe)
	}
	var last record.PlannedCall
	for _, call := range plan.Calls {
		if call.Tool != last.Tool || call.Parameter != last.Parameter {
			p.gap()
			p.line("%s(%s)", call.Tool, call.Parameter)
		}
		last = call
		p.line("  %-25s %s", call.Probe, call.Arguments)
	}
	p.skipped(plan.Tools)
	return p.writeTo(w)
}

// ServerCSV writes a line for each result. Its columns only ever grow at the end.
func ServerCSV(w io.Writer, s score.ServerSummary) error {
	rows := [][]string{{"task", "check", "tool", "parameter", "outcome", "reason", "sink", "evidence", "observed"}}
	for _, r := range s.Results {
		rows = append(rows, []string{
			r.Task, r.Check, inert(r.Tool), inert(r.Parameter), string(r.Outcome), string(r.Reason), string(r.Sink), string(r.Evidence), inert(r.Observed),
		})
	}
	for _, t := range s.Skipped {
		rows = append(rows, []string{posture.Injection.ID, posture.Parameter, inert(t.Name), "", string(oracle.Inconclusive), string(posture.Skipped), "", "", ""})
	}
	return csv.NewWriter(w).WriteAll(rows)
}
