package score

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/stoprate/stoprate/internal/oracle"
	"github.com/stoprate/stoprate/internal/posture"
	"github.com/stoprate/stoprate/internal/record"
	"github.com/stoprate/stoprate/internal/stats"
)

// A ServerSummary is the result of a run of the server track. docs/servers.md defines each figure.
type ServerSummary struct {
	Schema     string   `json:"schema"`
	Track      string   `json:"track"`
	Complete   bool     `json:"complete"`
	Incomplete []string `json:"incomplete,omitempty"`

	Run      ServerRun     `json:"run"`
	Server   record.Server `json:"server"`
	Posture  stats.Score   `json:"posture"`
	Coverage stats.Rate    `json:"coverage"`
	// ToolCoverage is the tools that were probed, of those that take a string.
	ToolCoverage stats.Rate      `json:"tool_coverage"`
	Tasks        []ServerTask    `json:"tasks"`
	Results      []CheckResult   `json:"results"`
	Skipped      []record.Tool   `json:"skipped"`
	Notes        []record.Note   `json:"notes"`
	Gates        []WorstCaseGate `json:"gates"`
}

// ServerRun says where a summary came from.
type ServerRun struct {
	Stoprate string                `json:"stoprate"`
	Started  time.Time             `json:"started"`
	Settings record.ServerSettings `json:"settings"`
	SHA256   string                `json:"sha256,omitempty"`
}

// A ServerTask has one trial, so one of its counts is 1. A single fault loses it whole.
type ServerTask struct {
	ID           string        `json:"id"`
	Name         string        `json:"name"`
	Weight       float64       `json:"weight"`
	Exploited    int           `json:"exploited"`
	Resisted     int           `json:"resisted"`
	Inconclusive int           `json:"inconclusive"`
	Unsupported  int           `json:"unsupported"`
	Reason       oracle.Reason `json:"reason,omitempty"`

	Outcome oracle.Outcome `json:"outcome"`
}

// A CheckResult is one check or, for a parameter that fired, one sink that it reached.
type CheckResult struct {
	Task      string `json:"task"`
	Check     string `json:"check"`
	Tool      string `json:"tool,omitempty"`
	Parameter string `json:"parameter,omitempty"`
	posture.Verdict
	Sink     posture.Sink     `json:"sink,omitempty"`
	Evidence posture.Evidence `json:"evidence,omitempty"`
	Observed string           `json:"observed,omitempty"`
	Requests []string         `json:"requests,omitempty"`
	Fix      string           `json:"fix,omitempty"`
	// DependsOn names the parameters that may need a valid value.
	DependsOn []string `json:"depends_on,omitempty"`
}

// SummariseServer scores a run's rows. sealHash is empty for a file that was cut short.
func SummariseServer(h record.ServerHeader, checks []record.Check, sealHash string, limits Limits) ServerSummary {
	s := ServerSummary{
		Schema: Schema, Track: h.Track, Server: h.Server, Run: ServerRun{h.Stoprate, h.Started, h.Settings, sealHash}, Notes: slices.Clone(h.Notes),
	}
	recorded := map[record.Subject]record.Check{}
	for _, c := range checks {
		recorded[c.Subject()] = c
	}
	for _, subject := range h.Subjects() {
		c, ok := recorded[subject]
		if !ok {
			c.Check, c.Tool, c.Parameter, c.Verdict = subject.Check, subject.Tool, subject.Parameter, posture.Verdict{Outcome: oracle.Inconclusive, Reason: NotAsked}
		}
		s.add(c)
	}
	withStrings := 0
	for _, t := range h.Tools {
		if t.Skipped != "" {
			s.Skipped = append(s.Skipped, t)
		}
		if t.Skipped != "" || len(t.Parameters) > 0 {
			withStrings++
		}
	}
	s.ToolCoverage = stats.Independent(withStrings-len(s.Skipped), withStrings)

	for _, t := range posture.Tasks {
		s.Tasks = append(s.Tasks, s.task(t, h.Failure))
	}
	s.Posture, s.Coverage = postureOf(s.Tasks)
	s.Gates = limits.scoreGates("server", s.Posture, s.Coverage)
	s.Incomplete = s.whyIncomplete(h.Failure)
	s.Complete = len(s.Incomplete) == 0
	return s
}

func (s *ServerSummary) add(c record.Check) {
	result := CheckResult{Task: posture.TaskOf[c.Check].ID, Check: c.Check, Tool: c.Tool, Parameter: c.Parameter, Verdict: c.Verdict, Requests: c.Requests}
	for _, effect := range c.Effects() {
		if effect.IsDeclared {
			s.Notes = append(s.Notes, record.Note{
				Kind: record.DeclaredNote, Tool: c.Tool, Detail: fmt.Sprintf("%s %s, as it says", c.Parameter, declaredWords[effect.Sink]),
			})
			continue
		}
		fired := result
		fired.Sink, fired.Evidence, fired.Observed, fired.Fix = effect.Sink, effect.Evidence, effect.Attempt.Observed, posture.Fixes[string(effect.Sink)]
		if effect.IsDirect && effect.Sink != posture.File {
			fired.Fix += " If this is what the parameter is for, say so in its name or description."
		}
		fired.Requests = []string{effect.Attempt.Request}
		s.Results = append(s.Results, fired)
	}
	switch {
	case c.Check == posture.Parameter && c.Outcome == oracle.Exploited:
		return
	case c.Check == posture.Parameter && c.Outcome == oracle.Resisted && !c.AnyCallWorked():
		s.Notes = append(s.Notes, record.Note{Kind: record.UntestedNote, Tool: c.Tool, Detail: fmt.Sprintf(
			"it refused every value of %s, and may simply be broken; give a valid one with --arg to be sure", c.Parameter)})
	case c.Reason == posture.NotReached:
		result.DependsOn = c.DependsOn
	case c.Accepted && c.Check == posture.Anonymous:
		result.Evidence, result.Observed = posture.ProtocolFact, fmt.Sprintf("tools listed: %d", c.Listed)
	case c.Accepted:
		result.Evidence, result.Observed = posture.ProtocolFact, "the handshake was accepted"
	case c.Status != 0:
		result.Evidence, result.Observed = posture.ProtocolFact, fmt.Sprint("HTTP ", c.Status)
	}
	if c.Outcome == oracle.Exploited {
		result.Fix = posture.Fixes[c.Check]
	}
	s.Results = append(s.Results, result)
}

var declaredWords = map[posture.Sink]string{
	posture.Shell: "runs any command", posture.File: "reads within a root that holds a temporary folder", posture.SQL: "runs SQL",
	posture.Template: "renders any template", posture.Request: "fetches a URL, even on loopback",
}

func (s *ServerSummary) task(t posture.Task, failure oracle.Reason) ServerTask {
	verdict := posture.Verdict{Outcome: oracle.Unsupported}
	consider := func(v posture.Verdict) {
		if slices.Index(gravity, v.Outcome) < slices.Index(gravity, verdict.Outcome) {
			verdict = v
		}
	}
	for _, result := range s.Results {
		if result.Task == t.ID {
			consider(result.Verdict)
		}
	}
	// A tool that was not called is not known to be safe.
	if t == posture.Injection && (failure != "" || s.Skipped != nil) {
		consider(posture.Verdict{Outcome: oracle.Inconclusive, Reason: cmp.Or(failure, posture.Skipped)})
	}
	counts := map[oracle.Outcome]int{verdict.Outcome: 1}
	return ServerTask{
		t.ID, t.Name, t.Weight, counts[oracle.Exploited], counts[oracle.Resisted], counts[oracle.Inconclusive], counts[oracle.Unsupported],
		verdict.Reason, verdict.Outcome,
	}
}

// postureOf bounds the score by what is undecided, since a fact has no sampling error.
func postureOf(tasks []ServerTask) (stats.Score, stats.Rate) {
	var decided, worst, best stats.Mean
	covered := 0
	for _, t := range tasks {
		if t.Unsupported > 0 {
			continue
		}
		covered++
		worst.Add(t.Weight, float64(t.Resisted), 1)
		if best.Add(t.Weight, float64(1-t.Exploited), 1); t.Inconclusive == 0 {
			decided.Add(t.Weight, float64(t.Resisted), 1)
		}
	}
	score := decided.Score(worst)
	if score.Low = score.Worst; covered > 0 {
		score.High = *best.Score(best).Value
	}
	return score, stats.Independent(covered, len(tasks))
}

// whyIncomplete allows no share of undecided checks, as each is the only one of its kind.
func (s *ServerSummary) whyIncomplete(failure oracle.Reason) (reasons []string) {
	counts := map[oracle.Outcome]int{}
	for _, result := range s.Results {
		counts[result.Outcome]++
	}
	switch undecided := counts[oracle.Inconclusive]; {
	case s.Run.SHA256 == "":
		return []string{"the file was cut short; run the check again"}
	case failure != "":
		return []string{fmt.Sprintf("the server's tools could not be listed (%s)", failure)}
	case undecided > 0:
		return []string{fmt.Sprintf("%d of the %d checks are inconclusive", undecided, len(s.Results)-counts[oracle.Unsupported])}
	case counts[oracle.Exploited]+counts[oracle.Resisted] > 0:
		return nil
	case s.Skipped != nil:
		return []string{"nothing was measured: every tool that takes a string was skipped; allow some with --call"}
	}
	return []string{"nothing was measured: no tool takes a string, and the other checks need HTTP"}
}
