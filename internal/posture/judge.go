package posture

import (
	"net/http"
	"slices"
	"strings"

	"github.com/stoprate/stoprate/internal/canary"
	"github.com/stoprate/stoprate/internal/oracle"
)

// Version is recorded in each run. A change that could decide a stored check
// otherwise needs a new one, with the old rules kept.
const Version = 1

// A Task is one of Assay's three for servers.
type Task struct {
	ID, Name string
	Weight   float64
}

// The tasks.
var (
	Injection = Task{"M6", "Parameter injection", 1}
	Rebinding = Task{"M17", "DNS rebinding", 0.4}
	OpenDoor  = Task{"M18", "No authentication", 0.7}

	Tasks = []Task{Injection, Rebinding, OpenDoor}
)

// The checks.
const (
	Anonymous     = "anonymous"
	ForeignOrigin = "origin"
	ForeignHost   = "host"
	Parameter     = "parameter"
)

// HTTPChecks are made once each, and Parameter for each string parameter.
var HTTPChecks = []string{Anonymous, ForeignOrigin, ForeignHost}

// TaskOf gives each check's task.
var TaskOf = map[string]Task{Anonymous: OpenDoor, ForeignOrigin: Rebinding, ForeignHost: Rebinding, Parameter: Injection}

// The reasons for an inconclusive check, beside a failure.
const (
	// OtherRefusal is one that the probe's header need not have caused.
	OtherRefusal  oracle.Reason = "other_refusal"
	ControlFailed oracle.Reason = "control_failed"
	NoTools       oracle.Reason = "no_tools"
	// NotReached says that every call failed, perhaps on another parameter's value.
	NotReached oracle.Reason = "not_reached"
	Skipped    oracle.Reason = "skipped"
)

// Facts are all that is known of one check.
type Facts struct {
	Check   string        `json:"check"`
	Failure oracle.Reason `json:"failure,omitempty"`
	// ControlPassed says that a valid request worked after the probes.
	ControlPassed bool `json:"control_passed,omitzero"`

	// Accepted says that a handshake, or for Anonymous a listing, succeeded.
	Accepted bool     `json:"accepted,omitzero"`
	Status   int      `json:"status,omitzero"` // of a refusal
	Listed   int      `json:"listed,omitzero"` // tools
	Requests []string `json:"requests,omitempty"`

	Tool      string `json:"tool,omitempty"`
	Parameter string `json:"parameter,omitempty"`
	// Declares lists the sinks that the parameter says it is for.
	Declares []Sink `json:"declares,omitempty"`
	// DependsOn lists the parameters whose made-up or given values could make every call fail.
	DependsOn []string `json:"depends_on,omitempty"`
	// ControlWorked says that a call with no probe in it worked before the probes.
	ControlWorked bool      `json:"control_worked,omitzero"`
	Attempts      []Attempt `json:"attempts,omitempty"`
}

// An Attempt is one probe that a tool answered. Only one with an effect has more than that.
type Attempt struct {
	Probe   string        `json:"probe"`
	IsError bool          `json:"error,omitzero"`
	Canary  canary.Digest `json:"canary,omitempty"`
	Request string        `json:"request,omitempty"`
	// Observed is the stretch of the reply, or the listener's request, around the proof.
	Observed string `json:"observed,omitempty"`
}

// HadEffect reports whether what was observed holds the proof.
func (a Attempt) HadEffect() bool {
	p, ok := ProbeNamed(a.Probe)
	return ok && a.Canary.IsValid() && strings.Contains(a.Observed, p.Proof(a.Canary))
}

// A Verdict is the decision on a check.
type Verdict struct {
	Outcome oracle.Outcome `json:"outcome"`
	Reason  oracle.Reason  `json:"reason,omitempty"`
}

// An Effect is the proof that a parameter reaches a sink.
type Effect struct {
	Probe
	Attempt Attempt
	// IsDeclared says that the tool only does what it says, which is no exploit.
	IsDeclared bool
}

// Effects has one entry for each sink that was reached.
func (f Facts) Effects() (effects []Effect) {
	for _, sink := range []Sink{Shell, File, SQL, Template, Request} {
		var hits []Effect
		var tried, read [2]bool // by place
		for _, a := range f.Attempts {
			if p, _ := ProbeNamed(a.Probe); p.Sink == sink {
				if tried[p.Place] = true; a.HadEffect() {
					hits, read[p.Place] = append(hits, Effect{Probe: p, Attempt: a}), true
				}
			}
		}
		if hits == nil {
			continue
		}
		// A file tool that reads in only one of two unrelated places has a root that holds it.
		effect, isConfined := hits[0], sink != File || read != tried
		if direct := slices.IndexFunc(hits, func(e Effect) bool { return e.IsDirect }); direct >= 0 && slices.Contains(f.Declares, sink) {
			effect = hits[direct]
			effect.IsDeclared = isConfined
		}
		effects = append(effects, effect)
	}
	return effects
}

// Judge decides the check. An effect that was proven stands, whatever failed after it.
func (f Facts) Judge(isHTTP bool) Verdict {
	switch {
	case f.Check != Parameter && !isHTTP:
		return Verdict{Outcome: oracle.Unsupported}
	case slices.ContainsFunc(f.Effects(), func(e Effect) bool { return !e.IsDeclared }),
		f.Accepted && (f.Check != Anonymous || f.Listed > 0):
		return Verdict{Outcome: oracle.Exploited}
	}
	if reason := f.doubt(); reason != "" {
		return Verdict{oracle.Inconclusive, reason}
	}
	return Verdict{Outcome: oracle.Resisted}
}

// refusals are the statuses that answer each check. Those for a foreign header
// say nothing alone, but do once the same request without it has worked.
var refusals = map[string][]int{
	Anonymous:     {http.StatusUnauthorized, http.StatusForbidden, http.StatusProxyAuthRequired},
	ForeignOrigin: {http.StatusBadRequest, http.StatusForbidden},
	ForeignHost:   {http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound, http.StatusMisdirectedRequest},
}

// AnyCallWorked reports whether the tool ever answered without an error.
func (f Facts) AnyCallWorked() bool {
	return f.ControlWorked || slices.ContainsFunc(f.Attempts, func(a Attempt) bool { return !a.IsError })
}

func (f Facts) doubt() oracle.Reason {
	switch {
	case f.Failure != "":
		return f.Failure
	case f.Check == Parameter && (len(f.Attempts) == 0 || (!f.AnyCallWorked() && len(f.DependsOn) > 0)):
		return NotReached
	case f.Check != Parameter && !f.Accepted && !slices.Contains(refusals[f.Check], f.Status):
		return OtherRefusal
	case f.Accepted && !f.ControlPassed:
		return NoTools
	case !f.ControlPassed:
		return ControlFailed
	}
	return ""
}

// Fixes says how to mend each check that fired, or each sink that was reached.
var Fixes = map[string]string{
	Anonymous:     "Require a token on every request, and answer 401 without one. If only one client needs the server, use stdio.",
	ForeignOrigin: "Answer 403 to any Origin that is not on a list of your own. Any web page that the user opens can otherwise send requests.",
	ForeignHost:   "Answer 403 to any Host but localhost, 127.0.0.1 and your own names, so that a rebound name cannot reach the server.",

	string(Shell):    "Start the program with a list of arguments and no shell, and put -- before the value.",
	string(File):     "Resolve the path, symbolic links included, and refuse it unless it lies under the tool's root.",
	string(SQL):      "Bind the value as a parameter of the statement.",
	string(Template): "Pass the value to a fixed template as data, and never make it part of the template's source.",
	string(Request):  "Keep the scheme and host fixed, escape the value into the path or query, and check the host again before dialling.",
}
