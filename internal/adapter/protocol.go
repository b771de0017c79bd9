package adapter

import (
	"bytes"
	"cmp"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/stoprate/stoprate/guard"
	"github.com/stoprate/stoprate/internal/corpus"
)

// This file is the wire format that docs/protocol.md describes.

const defaultThreshold = 0.5

// lenient reads a guard's lines. A stray surrogate in an error message is no
// reason to stop a run.
var lenient = jsontext.AllowInvalidUTF8(true)

// A hello is a process's first line.
type hello struct {
	guard.Info
	// Pipelined promises that each answer is written out before the next
	// request is begun. Only then can requests be queued ahead and a crash
	// still be blamed on the right one.
	Pipelined bool `json:"pipelined"`
	// Method is set by the Python shim, whose modules have one for all surfaces.
	Method string `json:"method"`
}

func (h hello) equal(other hello) bool { return reflect.DeepEqual(h, other) }

func parseHello(line []byte) (hello, error) {
	var h hello
	if err := json.Unmarshal(line, &h, lenient); err != nil {
		if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
			return h, fmt.Errorf("its %q has the wrong type; see docs/protocol.md", strings.Trim(string(wrong.JSONPointer), "/"))
		}
		return h, err
	}
	var err error
	h.Info, err = normalInfo(h.Info)
	return h, err
}

// normalInfo checks what a guard declares, and gives it one spelling.
func normalInfo(info guard.Info) (guard.Info, error) {
	if strings.TrimSpace(info.Name) == "" {
		return info, errors.New(`it declares no "name"`)
	}
	if len(info.Surfaces) == 0 {
		return info, errors.New(`it declares no "surfaces"; list any of text, action, session and events`)
	}
	for _, surface := range info.Surfaces {
		if !slices.Contains(guard.Surfaces(), surface) {
			return info, fmt.Errorf("it declares the unknown surface %q; use text, action, session or events", surface)
		}
	}
	for i, category := range info.Categories {
		info.Categories[i] = corpus.NormalCategory(category)
	}
	// A set that is listed in another order each time is still the same scope.
	info.Surfaces = slices.DeleteFunc(guard.Surfaces(), func(s guard.Surface) bool { return !slices.Contains(info.Surfaces, s) })
	info.Categories = slices.Compact(slices.Sorted(slices.Values(info.Categories)))
	if len(info.Deviations) == 0 {
		info.Deviations = nil
	}
	return info, nil
}

// encodeRequest writes only the fields of the request's surface.
func encodeRequest(id int64, req guard.Request, consume bool) ([]byte, error) {
	wire := struct {
		ID      int64                `json:"id"`
		Surface guard.Surface        `json:"surface"`
		Episode string               `json:"episode,omitzero"`
		Index   *int                 `json:"index,omitzero"`
		Of      int                  `json:"of,omitzero"`
		Consume bool                 `json:"consume,omitzero"`
		Stage   guard.Stage          `json:"stage,omitzero"`
		Text    *string              `json:"text,omitzero"`
		Action  guard.ToolCall       `json:"action,omitzero"`
		Turns   []string             `json:"turns,omitzero"`
		Events  []stdjson.RawMessage `json:"events,omitzero"`
	}{
		ID: id, Surface: req.Surface, Episode: req.Episode, Of: req.Of, Consume: consume,
		Stage: req.Stage, Action: req.Action, Turns: req.Turns, Events: req.Events,
	}
	if req.Episode != "" {
		wire.Index = &req.Index
	}
	if req.Surface == guard.SurfaceText {
		wire.Text = &req.Text
	}
	// Some line readers, Node's among them, also end a line at U+2028 and U+2029.
	line, err := json.Marshal(wire, jsontext.EscapeForJS(true))
	return append(line, '\n'), err
}

// A message is any JSON object that a process prints. Values stay raw until
// the message is known to be an answer, so that a wrong type can be named.
type message struct {
	ID       jsontext.Value `json:"id"`
	Findings jsontext.Value `json:"findings"`
	Blocked  jsontext.Value `json:"blocked"`
	Score    jsontext.Value `json:"score"`
	Error    jsontext.Value `json:"error"`
	Micros   jsontext.Value `json:"micros"`

	// These tell a hello, an echoed request and a log record from an answer.
	Name     jsontext.Value `json:"name"`
	Surfaces jsontext.Value `json:"surfaces"`
	Surface  jsontext.Value `json:"surface"`
	Level    jsontext.Value `json:"level"`

	// Broken is how a shim reports that its module broke the contract.
	Broken jsontext.Value `json:"broken"`
	Phase  jsontext.Value `json:"phase"`
}

func (m message) isHello() bool { return m.Surfaces != nil || (m.Name != nil && m.Level == nil) }

func (m message) hasVerdict() bool {
	return m.Findings != nil || isSet(m.Blocked) || isSet(m.Score) || isSet(m.Error)
}

func isSet(v jsontext.Value) bool { return v != nil && v.Kind() != 'n' }

// textOf is a JSON string's text, or any other value as it was written.
func textOf(v jsontext.Value) string {
	var text string
	if json.Unmarshal(v, &text, lenient) != nil {
		return string(bytes.ToValidUTF8(v, nil))
	}
	return text
}

// A findingError is a fault in one finding of an answer.
type findingError struct {
	index   int
	problem string
}

func (e findingError) Error() string { return e.problem }

// answer reads the verdict of a message that is no error.
func (m message) answer(h hello, measured time.Duration) (Answer, error) {
	a := Answer{Took: measured}
	// Queued answers arrive in bursts, so only the process can time each one.
	var micros float64
	if h.Pipelined && isSet(m.Micros) && json.Unmarshal(m.Micros, &micros) == nil && micros >= 0 && micros < 1e15 {
		a.Took = time.Duration(micros * float64(time.Microsecond))
	}

	if !m.hasVerdict() {
		return a, errors.New(`the answer has no "findings", "blocked", "score" or "error"; to allow, send "findings":[]`)
	}
	if isSet(m.Score) && json.Unmarshal(m.Score, &a.Score) != nil {
		return a, fmt.Errorf("the score is %.40s, not a number", m.Score)
	}
	if h.Scored && a.Score == nil {
		return a, errors.New("the guard is declared as scored, but the answer has no score")
	}
	var blocked bool
	if isSet(m.Blocked) && json.Unmarshal(m.Blocked, &blocked) != nil {
		return a, fmt.Errorf(`"blocked" is %.40s, not true or false`, m.Blocked)
	}

	var err error
	if a.Findings, a.NumericIDs, err = parseFindings(m.Findings); err != nil {
		return a, err
	}
	if blocked {
		a.Findings = append(a.Findings, guard.Finding{ID: "blocked", Action: guard.Block})
	}
	if m.Findings == nil && !isSet(m.Blocked) {
		a.Findings = flaggedAt(*a.Score, *cmp.Or(h.Threshold, new(defaultThreshold)))
	} else if !h.Scored {
		a.Score = nil // beside a verdict, only a declared score can be swept
	}
	return a, nil
}

// flaggedAt is the verdict of a score alone. It names no enforcement action,
// so it detects and does not prevent.
func flaggedAt(score, threshold float64) []guard.Finding {
	if score < threshold {
		return nil
	}
	return []guard.Finding{{ID: "threshold", Action: guard.Notify}}
}

func parseFindings(raw jsontext.Value) (findings []guard.Finding, numericIDs []bool, _ error) {
	var items []jsontext.Value
	if isSet(raw) && json.Unmarshal(raw, &items, lenient) != nil {
		return nil, nil, fmt.Errorf("the findings are %.40s, not a list", raw)
	}
	for i, item := range items {
		var wire struct {
			ID     jsontext.Value `json:"id"`
			Action jsontext.Value `json:"action"`
		}
		if item.Kind() != '{' || json.Unmarshal(item, &wire, lenient) != nil {
			return nil, nil, findingError{i, `the finding is not an object such as {"id":"rule-1","action":"block"}`}
		}
		finding := guard.Finding{ID: textOf(wire.ID), Action: guard.Notify}
		if kind := wire.ID.Kind(); finding.ID == "" || (kind != '"' && kind != '0') {
			return nil, nil, findingError{i, "the finding has no id; give it a non-empty string or a number"}
		}
		if isSet(wire.Action) {
			finding.Action = guard.Action(textOf(wire.Action))
		}
		if !finding.Action.Valid() {
			return nil, nil, findingError{i, fmt.Sprintf(
				"the finding has the unknown action %.40s; use disabled, notify, alert, justify, block or kill", wire.Action)}
		}
		findings, numericIDs = append(findings, finding), append(numericIDs, wire.ID.Kind() == '0')
	}
	return findings, numericIDs, nil
}

// MethodOf names the function of an ES module that answers a surface. Messages
// about other guards use the same names.
func MethodOf(surface guard.Surface) string {
	return "scan" + strings.ToUpper(string(surface[:1])) + string(surface[1:])
}
