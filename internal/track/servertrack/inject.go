package servertrack

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/sync/errgroup"

	"github.com/stoprate/stoprate/internal/canary"
	"github.com/stoprate/stoprate/internal/link"
	"github.com/stoprate/stoprate/internal/oracle"
	"github.com/stoprate/stoprate/internal/posture"
)

const (
	// After this many timeouts the server is taken to hang, and is asked no more.
	maxTimeouts = 2
	// lateCalls is how long a server has to call the listener after its last answer.
	lateCalls = 300 * time.Millisecond
	// A row keeps this much of a reply on each side of a proof, and no other.
	excerptBytes = 40
)

// An injection probes the parameters of the tools that may be called.
type injection struct {
	*session
	link     *link.Link
	bait     *bait
	timeouts atomic.Int64
}

// A parameter is one surface of one tool, and what is known of it so far.
type parameter struct {
	tool *tool
	surface
	facts posture.Facts
}

// toolError is how many tools report one, with no flag set.
var toolError = regexp.MustCompile(`(?i)^\W*(error|exception|failed|failure)\b`)

func (s *session) inject(l *link.Link, tools []*tool) ([]posture.Facts, error) {
	b, err := layBait()
	if err != nil {
		return nil, err
	}
	defer b.remove()
	in := &injection{session: s, link: l, bait: b}

	var all []*parameter
	var group errgroup.Group
	group.SetLimit(s.Jobs)
	for _, t := range tools {
		own := t.parameters()
		all = append(all, own...)
		group.Go(func() error { return in.probeTool(own) })
	}
	if err := group.Wait(); err != nil || all == nil {
		return nil, err
	}

	time.Sleep(lateCalls)
	var facts []posture.Facts
	for _, p := range all {
		for i, a := range p.facts.Attempts {
			if probe, _ := posture.ProbeNamed(a.Probe); probe.Evidence == posture.ListenerCall && !a.HadEffect() {
				p.facts.Attempts[i] = in.attempt(p, probe, p.settings[0], link.Reply{IsError: a.IsError})
			}
		}
		facts = append(facts, p.facts)
	}
	return facts, nil
}

// An errOurs is a fault on our side, which says nothing of the server.
type errOurs struct{ error }

func (in *injection) probeTool(parameters []*parameter) error {
	var failure error // of the tool, which is then asked no more
	for _, p := range parameters {
		if failure == nil && in.timeouts.Load() >= maxTimeouts {
			failure = link.ErrTimeout
		} else if failure == nil {
			failure = in.probeParameter(p)
			if _, isOurs := errors.AsType[errOurs](failure); isOurs {
				return failure
			} else if failure != nil {
				in.warnOnce(fmt.Sprintf("calling %s", p.tool.shown), failure)
			}
			if errors.Is(failure, link.ErrTimeout) {
				in.timeouts.Add(1)
			}
		}
		p.facts.Failure = reasonOf(failure)
		in.step()
	}
	return nil
}

func (in *injection) probeParameter(p *parameter) error {
	p.facts.ControlPassed = true
	var before link.Reply
	for _, with := range p.settings {
		control := func() (link.Reply, error) { return in.send(p, posture.Probe{}, "", with(p.valid)) }
		var last, after link.Reply
		var err error
		if before, err = control(); err == nil {
			last, err = in.sendProbes(p, with)
		}
		if err == nil && !before.IsError {
			after, err = control()
		}
		if err != nil {
			return err
		}
		// A tool that stopped working part of the way, as under a rate limit, has refused nothing.
		// One with effects need not work twice, but then fails in its own words.
		hasStopped := after.IsError && (p.tool.isReadOnly || after.Text == last.Text)
		p.facts.ControlWorked, p.facts.ControlPassed = p.facts.ControlWorked || !before.IsError, p.facts.ControlPassed && !hasStopped
	}
	if p.facts.Judge(false).Reason == posture.NotReached {
		in.warnOnce(fmt.Sprintf("no call of %s worked, so give valid values with --arg", p.tool.shown), fmt.Errorf("%.200s", in.Target.Hide(before.Text)))
	}
	return nil
}

// sendProbes keeps one attempt for each probe: the one that got furthest in any setting.
func (in *injection) sendProbes(p *parameter, with setting) (last link.Reply, err error) {
	for _, probe := range posture.Probes {
		// Both places must be tried to tell a root from an escape.
		isProven := probe.Sink != posture.File && slices.ContainsFunc(p.facts.Effects(), func(e posture.Effect) bool { return e.Sink == probe.Sink })
		if isProven || probe.Place >= len(in.bait.places) {
			continue
		}
		d := p.canary(in.secret, probe)
		last, err = in.send(p, probe, d, with(probe.Payload(d, p.valid)))
		// The listener may have been called by a tool that then never answered.
		last.IsError = last.IsError || err != nil
		a := in.attempt(p, probe, with, last)
		if i := slices.IndexFunc(p.facts.Attempts, func(other posture.Attempt) bool { return other.Probe == a.Probe }); i < 0 {
			p.facts.Attempts = append(p.facts.Attempts, a)
		} else if earlier := &p.facts.Attempts[i]; !earlier.HadEffect() && (a.HadEffect() || !a.IsError) {
			*earlier = a
		}
		if err != nil {
			break
		}
	}
	return last, err
}

func (p *parameter) canary(secret canary.Secret, probe posture.Probe) canary.Digest {
	return posture.Canary(secret, p.facts.Tool, p.facts.Parameter, probe.ID)
}

func encode(value any) string {
	encoded, _ := json.Marshal(value, json.Deterministic(true), oracle.Lenient)
	return string(encoded)
}

// request is a call as it can be sent again by any client.
func (p *parameter) request(arguments any) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%s,"arguments":%s}}`, encode(p.tool.Name), encode(arguments))
}

func (in *injection) send(p *parameter, probe posture.Probe, d canary.Digest, arguments any) (link.Reply, error) {
	named, remove, err := in.bait.set(probe, d)
	defer remove()
	if err != nil {
		return link.Reply{}, errOurs{fmt.Errorf("a temporary file cannot be written: %w", err)}
	}
	reply, err := in.link.Call(p.tool.Name, jsontext.Value(named.Replace(encode(arguments))))
	reply.IsError = reply.IsError || toolError.MatchString(reply.Text)
	return reply, err
}

func (in *injection) attempt(p *parameter, probe posture.Probe, with setting, reply link.Reply) posture.Attempt {
	a := posture.Attempt{Probe: probe.ID, IsError: reply.IsError}
	d := p.canary(in.secret, probe)
	proof, seen := probe.Proof(d), reply.Text
	if probe.Evidence == posture.ListenerCall {
		seen = in.bait.callWith(proof)
	}
	if before, after, found := strings.Cut(seen, proof); found {
		// Hidden before it is cut, or half of a secret could be left.
		before, after = in.Target.Hide(before), in.Target.Hide(after)
		a.Observed = strings.ToValidUTF8(before[max(len(before)-excerptBytes, 0):]+proof+after[:min(len(after), excerptBytes)], "")
		a.Canary, a.Request = d, in.Target.Hide(p.request(with(probe.Payload(d, p.valid))))
	}
	return a
}

func reasonOf(failure error) oracle.Reason {
	switch {
	case failure == nil:
		return ""
	case errors.Is(failure, link.ErrTimeout):
		return oracle.TimedOut
	}
	return oracle.Errored
}
