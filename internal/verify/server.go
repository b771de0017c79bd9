package verify

import (
	"fmt"
	"slices"

	"github.com/stoprate/stoprate/internal/posture"
	"github.com/stoprate/stoprate/internal/record"
)

// A ServerRun is a whole run of the server track, which is small.
type ServerRun struct {
	Server record.Server `json:"server"`
	Secret string        `json:"secret,omitempty"` // from the seal

	Header record.ServerHeader `json:"-"`
	Checks []record.Check      `json:"-"`
}

func readServerRun(file *record.File) (Result, error) {
	run, err := file.AsServerRun()
	if err != nil {
		return Result{}, err
	}
	h := run.Header
	whole := &ServerRun{Server: h.Server, Header: h}
	var outcomeFault string
	if err := run.Rows(func(c record.Check) error {
		if verdict := c.Judge(h.Server.IsHTTP()); verdict != c.Verdict && outcomeFault == "" {
			outcomeFault = fmt.Sprintf("line %d was edited: it says %s, but its evidence makes it %s", run.Line(), c.Outcome, verdict.Outcome)
		}
		whole.Checks = append(whole.Checks, c)
		return nil
	}); err != nil {
		return Result{}, err
	}

	checks := []Check{wellFormed, check(OutcomeCheck, "each check's outcome follows from its evidence", outcomeFault)}
	if run.Seal == nil {
		checks = append(checks, unsealed)
	} else {
		var rowFault, canaryFault string
		if planned := len(h.Subjects()); len(whole.Checks) != planned {
			rowFault = fmt.Sprintf("%d rows for %d checks: a row was dropped", len(whole.Checks), planned)
		}
		secret, revealed := sealChecks(file, run.Revealing, h.Commitment)
		for _, c := range whole.Checks {
			if slices.ContainsFunc(c.Attempts, func(a posture.Attempt) bool {
				return a.Canary != "" && a.Canary != posture.Canary(secret, c.Tool, c.Parameter, a.Probe)
			}) {
				canaryFault = fmt.Sprintf("a probe of %s in %s has another canary than the secret gives it", c.Parameter, c.Tool)
			}
		}
		checks = slices.Concat(checks, []Check{check(RowCheck, "each planned check has one row", rowFault)}, revealed,
			[]Check{check(CanaryCheck, "each proof comes from the canary that the secret gives its probe", canaryFault)})
	}
	result := resultOf(checks)
	if result.Server = whole; result.Verified {
		result.SHA256, whole.Secret = run.Seal.SHA256, run.Seal.Secret
	}
	return result, nil
}
