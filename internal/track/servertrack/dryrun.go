package servertrack

import (
	"context"
	"errors"
	"strings"

	"github.com/stoprate/stoprate/internal/posture"
	"github.com/stoprate/stoprate/internal/record"
)

// ErrUnreachable follows a warning that says why.
var ErrUnreachable = errors.New("the server could not be asked")

// DryRun lists the server's tools and calls none.
func (r Run) DryRun(ctx context.Context) (record.Probing, error) {
	s := r.session()
	l, _, first, tools := s.discover(ctx)
	if first.err != nil {
		s.warnOnce(s.Target.Name, first.err)
		return record.Probing{}, ErrUnreachable
	}
	l.Close()

	plan := record.Probing{Server: s.header.Server}
	if s.Target.IsHTTP() {
		plan.HTTP = []string{
			"a handshake and tools/list without your credentials",
			"a handshake with each as the Origin, and then as the Host: " + strings.Join(foreignHosts, ", "),
		}
	}
	for _, t := range tools {
		plan.Tools = append(plan.Tools, t.record)
		for _, p := range t.parameters() {
			for _, with := range p.settings {
				add := func(id, value string) {
					plan.Calls = append(plan.Calls, record.PlannedCall{Tool: t.shown, Parameter: p.facts.Parameter, Probe: id, Arguments: s.Target.Hide(encode(with(value)))})
				}
				add("control", p.valid)
				for _, probe := range posture.Probes {
					add(probe.ID, probe.Payload(p.canary(s.secret, probe), p.valid))
				}
			}
		}
	}
	return plan, s.requireNamed(tools)
}
