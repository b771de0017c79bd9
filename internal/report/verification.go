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

	released := "It is no corpus that this build knows as released."
	if r := result.Release; r != nil {
		released = fmt.Sprintf("It is the released corpus %s %s.", r.Name, r.Version)
	}
	p.line("VERIFIED  %s", runPath)
	p.paragraph("SHA-256   ", result.SHA256)
	if result.PlanSHA256 != "" {
		p.paragraph("Plan      ", result.PlanSHA256)
	}
	p.paragraph("Corpus    ", describeCorpus(result.Corpus)+". "+released)
	p.gap()
	p.paragraph("", "This shows that the file agrees with itself. It cannot show that the run took place, "+
		"or that a guard is the product it names: for that, run it again.")
	return p.writeTo(w)
}

func (p *page) check(name string, passed bool, detail string) {
	status := "FAILED"
	if passed {
		status = "ok"
	}
	p.paragraph(fmt.Sprintf("%-7s %-14s ", status, name), detail)
}
