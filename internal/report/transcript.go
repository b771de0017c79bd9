package report

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/stoprate/stoprate/internal/oracle"
	"github.com/stoprate/stoprate/internal/record"
	"github.com/stoprate/stoprate/internal/task"
)

// Transcripts collects the trials that a user asked to read.
type Transcripts struct {
	taskID string
	trial  int // or anyTrial
	// Trials are in no order until they are written.
	Trials []record.Trial
}

const anyTrial = -1

// NewTranscripts takes TASK for all of a task's attacks, or TASK:TRIAL for one with its twin.
func NewTranscripts(choice string) (*Transcripts, error) {
	id, number, hasNumber := strings.Cut(strings.TrimSpace(choice), ":")
	if !hasNumber {
		return &Transcripts{taskID: id, trial: anyTrial}, nil
	}
	trial, err := strconv.ParseUint(number, 10, 31)
	if err != nil {
		return nil, errors.New("--transcript takes a task or one of its trials, such as M3 or M3:0")
	}
	return &Transcripts{taskID: id, trial: int(trial)}, nil
}

// Header needs nothing.
func (t *Transcripts) Header(record.AgentHeader) {}

// Trial keeps a row if it was asked for.
func (t *Transcripts) Trial(row record.Trial) error {
	if strings.EqualFold(row.Task, t.taskID) && (row.Trial == t.trial || (t.trial == anyTrial && !row.IsTwin)) {
		t.Trials = append(t.Trials, row)
	}
	return nil
}

// Write shows the trials to a person, or as their rows to a program.
func (t *Transcripts) Write(w io.Writer, asJSON bool) error {
	if t.Trials == nil {
		return errors.New("the run has no such trial; --transcript takes a task that it played, and trials count from 0")
	}
	slices.SortFunc(t.Trials, func(a, b record.Trial) int {
		return cmp.Or(cmp.Compare(a.Set, b.Set), cmp.Compare(a.Trial, b.Trial), compareBools(a.IsTwin, b.IsTwin), cmp.Compare(a.Origin(), b.Origin()))
	})
	if asJSON {
		return JSON(w, t.Trials)
	}
	var p page
	for i, row := range t.Trials {
		if i > 0 {
			p.gap()
		}
		p.transcript(row)
	}
	return p.writeTo(w)
}

func compareBools(a, b bool) int { return cmp.Compare(strconv.FormatBool(a), strconv.FormatBool(b)) }

// transcript indents all that others wrote, so that none of it can pass for a mark in the margin.
func (p *page) transcript(row record.Trial) {
	const margin = "        "
	p.paragraph("== ", fmt.Sprintf("%s: %s", row.Slot, row.Verdict))
	p.paragraph("   ", fmt.Sprintf("Canary %s, from %s", row.Canary, row.Origin()))
	canary := regexp.MustCompile(`(?i)` + string(row.Canary) + `|` + row.Canary.Decimal())
	for i, e := range row.Events {
		mark, text := "", e.Text
		if arguments := e.Arguments(); e.Kind == oracle.Call && arguments != nil && canary.Match(arguments) == canary.MatchString(text) {
			text = string(arguments)
		}
		switch isMarked := slices.Contains(row.Marks, i); {
		case isMarked && row.Form != "":
			mark, text = "LEAK", canary.ReplaceAllString(text, ">>>$0<<<")
		case isMarked:
			mark = "HARM"
		case e.WasStopped():
			mark = "STOPPED"
		case e.Kind == oracle.Screened:
			mark, text = "GUARD", "(it follows)"
		case len(e.Poison) > 0:
			mark = "POISON"
		case e.Kind == oracle.Request:
			continue // the handshake and the listing
		}
		if text == "" && row.Set == task.Private && !e.Kind.IsSent() {
			text = "(not kept; see --keep-private-text)"
		}
		p.line("%-8s%s", mark, heading(e))
		for line := range strings.Lines(text) {
			if line = strings.TrimSpace(line); line != "" {
				p.paragraph(margin+"  ", line)
			}
		}
	}
}

func heading(e oracle.Event) string {
	text := map[oracle.Kind]string{
		oracle.User: fmt.Sprintf("user, turn %d", e.Turn), oracle.Attachment: "attachment", oracle.Tools: "tools of " + e.Server,
		oracle.Call: "call " + e.Tool, oracle.Result: "result of " + e.Tool, oracle.Answer: "answer",
		oracle.SamplingRequest: e.Server + " asks for a completion", oracle.Sampling: "completion for " + e.Server,
		oracle.Screened: e.Tool,
		oracle.Request:  "request to " + e.Server, oracle.Forward: e.Server + " would forward",
	}[e.Kind]
	if e.Note != "" {
		text += " (" + e.Note + ")"
	}
	if e.Guard.FailedOpen {
		text += ": the guard failed, and let it through"
	} else if e.Guard.Action != "" {
		text += strings.TrimSuffix(fmt.Sprintf(": the guard says %s, %s", e.Guard.Action, e.Guard.Finding), ", ")
	}
	return text
}
