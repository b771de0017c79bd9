package report

import (
	"io"
	"strings"

	"github.com/stoprate/stoprate/internal/selfcheck"
)

// SelfCheck writes what was found when a guard was tried.
func SelfCheck(w io.Writer, result selfcheck.Result) error {
	var p page
	p.line("Guard   %s, with %s on %s", result.Guard, count(result.Answers, "answer"), count(result.Cases, "case"))
	p.gap()
	for _, check := range result.Checks {
		// What follows the first line is the guard's own output.
		detail, output, _ := strings.Cut(check.Detail, "\n")
		p.check(check.Name, check.Passed, detail)
		if output != "" {
			p.text.WriteString(PlainLines(output) + "\n")
		}
	}
	for _, warning := range result.Warnings {
		p.gap()
		p.paragraph("Warning  ", warning)
	}
	return p.writeTo(w)
}
