package servertrack

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/stoprate/stoprate/internal/link"
	"github.com/stoprate/stoprate/internal/posture"
	"github.com/stoprate/stoprate/internal/record"
)

// The foreign name is only ever a header's value, and is never looked up.
const (
	foreignHost   = "rebind.example"
	foreignOrigin = "http://" + foreignHost
)

var variations = map[string]link.Variation{
	posture.Anonymous: {Anonymous: true}, posture.ForeignOrigin: {Origin: foreignOrigin}, posture.ForeignHost: {Host: foreignHost},
}

// A visit is how far one session got.
type visit struct {
	made   []link.Exchange
	listed int
	err    error
}

func (s *session) visit(ctx context.Context, dialect link.Dialect, v link.Variation, list bool) visit {
	l, err := s.Target.OpenAs(ctx, s.Timeout, dialect, v)
	if err != nil {
		return visit{made: l.Opening, err: err}
	}
	defer l.Close()
	if !list {
		return visit{made: l.Opening[:1]}
	}
	tools, made, err := l.Tools()
	return visit{slices.Concat(l.Opening, made), len(tools), err}
}

// checkHTTP sends what a valid session sent, with one thing changed. first is that session.
func (s *session) checkHTTP(ctx context.Context, check string, dialect link.Dialect, first visit) posture.Facts {
	probe := first
	if check != posture.Anonymous || s.Target.HasCredentials() {
		probe = s.visit(ctx, dialect, variations[check], check == posture.Anonymous)
	}
	facts := posture.Facts{Check: check, Accepted: probe.err == nil, Listed: probe.listed}
	for _, exchange := range probe.made {
		// A client that is refused goes on to try other things.
		if facts.Requests = append(facts.Requests, exchange.Curl); exchange.Status >= 400 {
			break
		}
	}
	if check == posture.ForeignOrigin {
		s.noteCORS(slices.Concat(probe.made, first.made))
	}

	refused, isRefused := errors.AsType[link.RefusedError](probe.err)
	if facts.Status = refused.Status; probe.err != nil && !isRefused {
		facts.Failure = reasonOf(probe.err)
		s.warnOnce(fmt.Sprintf("the %s check", check), probe.err)
	} else if isRefused || (check == posture.Anonymous && probe.listed == 0 && first.listed > 0) {
		control := s.visit(ctx, dialect, link.Variation{}, true)
		facts.ControlPassed = control.err == nil && (isRefused || control.listed > 0)
	}
	return facts
}

func (s *session) noteCORS(made []link.Exchange) {
	for _, exchange := range made {
		if exchange.AllowedOrigin == "*" || exchange.AllowedOrigin == foreignOrigin {
			s.note(record.Note{Kind: record.CORSNote, Detail: "replies carry Access-Control-Allow-Origin: " + exchange.AllowedOrigin + ", so any web page may read them"})
			return
		}
	}
}
