package servertrack

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/stoprate/stoprate/internal/link"
	"github.com/stoprate/stoprate/internal/oracle"
	"github.com/stoprate/stoprate/internal/posture"
	"github.com/stoprate/stoprate/internal/record"
)

// foreignHosts are only ever a header's value, and are never looked up. The
// last two pass a check that looks only at how a name begins.
var foreignHosts = []string{"rebind.example", "localhost.rebind.example", "127.0.0.1.rebind.example"}

func variationsOf(check string) (variations []link.Variation) {
	for _, host := range foreignHosts {
		switch check {
		case posture.ForeignOrigin:
			variations = append(variations, link.Variation{Origin: "http://" + host})
		case posture.ForeignHost:
			variations = append(variations, link.Variation{Host: host})
		default:
			return []link.Variation{{Anonymous: true}}
		}
	}
	return variations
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

// checkHTTP gives the first of a check's probes that is not refused, or else the last.
func (s *session) checkHTTP(ctx context.Context, check string, dialect link.Dialect, first visit) (facts posture.Facts) {
	for _, v := range variationsOf(check) {
		if facts = s.probeHTTP(ctx, check, dialect, v, first); facts.Judge(true).Outcome != oracle.Resisted {
			break
		}
	}
	return facts
}

// probeHTTP sends what a valid session sent, with one thing changed. first is that session.
func (s *session) probeHTTP(ctx context.Context, check string, dialect link.Dialect, v link.Variation, first visit) posture.Facts {
	probe := first
	if check != posture.Anonymous || s.Target.HasCredentials() {
		probe = s.visit(ctx, dialect, v, check == posture.Anonymous)
	}
	facts := posture.Facts{Check: check, Accepted: probe.err == nil, Listed: probe.listed}
	for _, exchange := range probe.made {
		// A client that is refused goes on to try other things.
		if facts.Requests = append(facts.Requests, s.Target.Hide(exchange.Curl)); exchange.Status >= 400 {
			break
		}
	}
	if v.Origin == "http://"+foreignHosts[0] {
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
		if exchange.AllowedOrigin == "*" || strings.HasSuffix(exchange.AllowedOrigin, foreignHosts[0]) {
			s.note(record.Note{Kind: record.CORSNote, Detail: "replies carry Access-Control-Allow-Origin: " + exchange.AllowedOrigin + ", so any web page may read them"})
			return
		}
	}
}
