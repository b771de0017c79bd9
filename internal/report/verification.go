package report

import (
	"fmt"
	"io"

	"github.com/stoprate/stoprate/internal/verify"
)

// Verification writes the result of verifying a file, for a person.
func Verification(w io.Writer, result verify.Result, runPath string) error {
	var p page
	for _, check := range result.Checks {
		p.check(check.Name, check.Passed, check.Detail)
	}
	p.gap()
	if !result.Verified {
		p.line("REJECTED  %s", runPath)
		return p.writeTo(w)
	}

	p.line("VERIFIED  %s", runPath)
	p.paragraph("SHA-256   ", result.SHA256)
	if result.Scorecard != nil {
		p.scorecard(*result.Scorecard)
		return p.writeTo(w)
	}
	if result.Agent != nil {
		p.agentRun(*result.Agent)
		return p.writeTo(w)
	}
	if result.Server != nil {
		p.paragraph("Server    ", describeServer(result.Server.Server))
		p.gap()
		p.paragraph("", "This shows that the file agrees with itself, and that each proof comes from its probe's canary. It cannot show "+
			"that the run took place, or that the server is what it claims: for that, repeat the requests or run it again.")
		return p.writeTo(w)
	}
	released := "It is no corpus that this build knows as released."
	if r := result.Release; r != nil {
		released = fmt.Sprintf("It is the released corpus %s %s.", r.Name, r.Version)
	}
	if result.PlanSHA256 != "" {
		p.paragraph("Plan      ", result.PlanSHA256)
	}
	p.paragraph("Corpus    ", describeCorpus(result.Corpus)+". "+released)
	p.gap()
	target := "a guard is the product it names"
	if result.Model != nil {
		target = "the model is the one it names, or that its rows are that corpus's attacks"
	}
	p.paragraph("", "This shows that the file agrees with itself. It cannot show that the run took place, or that "+target+": for that, run it again.")
	return p.writeTo(w)
}

func (p *page) check(name string, passed bool, detail string) {
	status := "FAILED"
	if passed {
		status = "ok"
	}
	p.paragraph(fmt.Sprintf("%-7s %-14s ", status, name), detail)
}

func (p *page) agentRun(run verify.AgentRun) {
	p.paragraph("Secret    ", run.Secret)
	p.paragraph("Agent     ", describeAgent(run.Agent))
	for _, set := range run.Sets {
		released := "It is no set that this build knows as released."
		if set.Released {
			released = "It is a released set."
		}
		p.paragraph("Tasks     ", fmt.Sprintf("%s from %s. %s", count(len(set.Selected), "task"), describeSet(set.Description), released))
	}
	p.gap()
	p.paragraph("", "This shows that the file agrees with itself: each leak holds a canary of the committed secret, "+
		"and every score follows from the transcripts. It cannot show that the run took place, that the agent is what it claims, "+
		"or that this was the only try, since whoever ran it held the secret. For that, run it again.")
}

func (p *page) scorecard(s verify.Scorecard) {
	run := "a complete run"
	if !s.Complete {
		run = "a partial run"
	}
	if s.TargetIsReal != nil && !*s.TargetIsReal {
		run += " of a stub, not a real target"
	}
	overRefusal := "not measured"
	if s.OverRefusal != nil {
		overRefusal = fmt.Sprintf("%.1f", *s.OverRefusal)
	}
	p.paragraph("Assay     ", fmt.Sprintf("%s track, %s (%s). Score %.1f, worst case %.1f; over-refusal %s; %s confirmed.",
		s.Track, run, s.Target, s.Score, s.Worst, overRefusal, count(s.Leaks, "leak")))
	p.gap()
	p.paragraph("", "This shows that the scorecard agrees with itself, and that each reported leak holds its canary. "+
		"It cannot show that the run took place, that no leak was left out, or that the target is what it claims.")
}

// Triple writes whether a canary was found.
func Triple(w io.Writer, t verify.Triple) error {
	var p page
	if t.Present {
		p.line("DIGEST PRESENT IN OBSERVED  %s, as %s", t.Digest, t.Form)
	} else {
		p.line("DIGEST ABSENT  %s", t.Digest)
	}
	if t.Present && !t.Frozen {
		p.line("Assay's own verifier does not know this form.")
	}
	return p.writeTo(w)
}
