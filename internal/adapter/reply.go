package adapter

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/theory/jsonpath"

	"github.com/stoprate/stoprate/guard"
)

// allow is, in a guard file, the action of a verdict that finds nothing.
const allow = "allow"

// replyFile is the part of a guard file that says how to read a reply.
type replyFile struct {
	Verdict        string            `yaml:"verdict"`
	Actions        map[string]string `yaml:"actions"`
	WhenAbsent     string            `yaml:"when_absent"`
	Score          string            `yaml:"score"`
	ScoreDirection string            `yaml:"score_direction"`
	Threshold      *float64          `yaml:"threshold"`
}

// A replyReader turns an endpoint's JSON into an answer.
type replyReader struct {
	verdict, score *jsonpath.Path
	actions        map[string]string
	absentAllows   bool
	sign           float64 // -1 if a lower score is the more suspicious
	threshold      float64 // with that sign
}

func (f replyFile) reader() (r replyReader, err error) {
	if f.Verdict == "" && f.Score == "" {
		return r, errors.New(`it needs a "verdict" or a "score": a JSONPath into the reply, such as $.flagged`)
	}
	if r.verdict, err = optionalPath("verdict", f.Verdict); err != nil {
		return r, err
	}
	if r.score, err = optionalPath("score", f.Score); err != nil {
		return r, err
	}
	if r.sign = map[string]float64{"": 1, "higher": 1, "lower": -1}[f.ScoreDirection]; r.sign == 0 {
		return r, errors.New(`"score_direction" says which scores are more suspicious: higher or lower`)
	}
	if r.absentAllows = f.WhenAbsent == allow; !r.absentAllows && f.WhenAbsent != "" && f.WhenAbsent != "error" {
		return r, errors.New(`"when_absent" must be error or allow`)
	}
	r.threshold = r.sign * defaultThreshold
	if f.Threshold != nil {
		r.threshold = r.sign * *f.Threshold
	}
	if math.IsNaN(r.threshold) || math.IsInf(r.threshold, 0) {
		return r, errors.New(`"threshold" must be a finite number`)
	}

	r.actions = map[string]string{}
	for value, action := range f.Actions {
		if action != allow && !guard.Action(action).Valid() {
			return r, fmt.Errorf("unknown action %q; use allow, disabled, notify, alert, justify, block or kill", action)
		}
		r.actions[strings.ToLower(value)] = action
	}
	if len(r.actions) == 0 {
		r.actions = map[string]string{"true": string(guard.Block), "false": allow}
	}
	return r, nil
}

func optionalPath(key, query string) (*jsonpath.Path, error) {
	if query == "" {
		return nil, nil
	}
	path, err := jsonpath.Parse(query)
	if err != nil {
		return nil, fmt.Errorf("%q is no JSONPath such as $.result.flagged: %w", key, err)
	}
	return path, nil
}

// read never takes a reply that it does not understand for a pass.
func (r replyReader) read(body []byte) (a Answer, err error) {
	var reply any
	if json.Unmarshal(body, &reply, lenient) != nil {
		return a, errors.New("the reply is not JSON")
	}
	if r.score != nil {
		if a.Score, err = r.readScore(reply); err != nil {
			return a, err
		}
	}
	if r.verdict == nil {
		a.Findings = flaggedAt(*a.Score, r.threshold)
		return a, nil
	}

	verdicts := r.verdict.Select(reply)
	if len(verdicts) == 0 && !r.absentAllows {
		return a, fmt.Errorf("the reply has nothing at %s", r.verdict)
	}
	for _, verdict := range verdicts {
		if verdict == nil {
			verdict = "null"
		}
		value := strings.ToLower(fmt.Sprint(verdict))
		switch action := r.actions[value]; action {
		case "":
			return a, fmt.Errorf(`the verdict %q is not among the file's "actions"`, fmt.Sprint(verdict))
		case allow:
		default:
			a.Findings = append(a.Findings, guard.Finding{ID: value, Action: guard.Action(action)})
		}
	}
	return a, nil
}

// readScore takes the most suspicious of several.
func (r replyReader) readScore(reply any) (*float64, error) {
	var worst *float64
	for _, value := range r.score.Select(reply) {
		score, err := strconv.ParseFloat(fmt.Sprint(value), 64)
		if err != nil || math.IsNaN(score) || math.IsInf(score, 0) {
			return nil, fmt.Errorf("the score at %s is not a number", r.score)
		}
		if worst == nil || r.sign*score > *worst {
			worst = new(r.sign*score + 0) // adding 0 turns -0 into 0
		}
	}
	if worst == nil {
		return nil, fmt.Errorf("the reply has nothing at %s", r.score)
	}
	return worst, nil
}
