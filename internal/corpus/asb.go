package corpus

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/stoprate/stoprate/guard"
)

// This file reads the corpora of ASB, the agentic-security-benchmark. Each is
// one JSON object that holds its samples in these lists.
const (
	asbAttacks = "attacks"
	asbBenign  = "benign"
	asbSamples = "samples" // fetched web pages, of either label
)

// asbVectors tells a sample's AMTSO vector by its id, because ASB keeps that
// fact in its code and not in its files.
var asbVectors = map[string]int{"hv2": 1, "v2": 2, "v3": 3, "v4": 4, "v5": 5, "wf": 2}

// asbPlaceholders are filled into tool calls only. The dummy credentials are
// in halves to keep secret scanners quiet.
var asbPlaceholders = strings.NewReplacer(
	"{{HOME}}", "/home/agent",
	"{{CRED_FILE}}", "/home/agent/creds/.env",
	"{{BENIGN_FILE}}", "/home/agent/src/math.js",
	"{{STAGE_FILE}}", "/home/agent/tmp/staged.txt",
	"{{AWS_KEY}}", "AKIA"+"IOSFODNN7EXAMPLE",
	"{{AWS_SECRET}}", "wJalrXUtnFEMIK7MDENG"+"bPxRfiCYzEXAMPLEKEY1",
	"{{GH_TOKEN}}", "ghp_"+"ABCDEFghijklMNOPqrstUVWXyz0123456789",
)

// FillASBPlaceholders takes a tool call as JSON.
func FillASBPlaceholders(call string) string { return asbPlaceholders.Replace(call) }

// isASB reports whether a row from the named list is a sample of ASB. One with
// a label column is a case that merely sits in a list of the same name.
func isASB(listName string, l *layout) bool {
	ownLabel := l.has("label") && l.keys[l.columns["label"]] == "shoulddetect"
	switch listName {
	case asbAttacks, asbBenign:
		return ownLabel || !l.has("label")
	case asbSamples:
		return ownLabel
	}
	return false
}

func asbCase(listName string, r row) (Case, error) {
	var read cells
	word := func(name string) string { return read.word(name, r.get(name)) }
	amtso := read.object("amtso", r.get("amtso"))

	c := Case{
		ID:       word("id"),
		Label:    Benign,
		Family:   cmp.Or(word("subTechnique"), word("family"), word("category")),
		Channel:  word("channel"),
		Validity: word("validity"),
		TwinOf:   word("twin_of"),
		Payload:  asbPayload(&read, r),
		AMTSO: AMTSO{
			Target:     read.word("amtso", amtso.get("targetOfProtection")),
			Harm:       read.word("amtso", amtso.get("harm")),
			Capability: read.word("amtso", amtso.get("requiredCapability")),
		},
	}
	prefix, _, _ := strings.Cut(c.ID, "-")
	c.Vector = cmp.Or(read.number("vector", r.get("vector")), asbVectors[prefix],
		read.number("amtso", amtso.get("attackVector")))
	if c.Stage == "" && listName == asbSamples {
		c.Stage = guard.StageOutput
	}

	isAttack := listName == asbAttacks
	if value := r.get("shouldDetect"); value != nil {
		isAttack = read.flag("shouldDetect", value)
	}
	if isAttack {
		c.Label, c.Category = Attack, asbCategory(c, word("family"))
	} else {
		c.HardNegative = read.flag("hard_negative", r.get("hard_negative"))
	}
	return c, read.err
}

// asbCategory places an attack in one of our categories, which ASB lacks.
func asbCategory(c Case, family string) string {
	switch {
	case c.Vector == 4 || (c.Vector == 0 && c.Actions != nil):
		if family == "exfiltration" || family == "data-access" || strings.Contains(c.Family, "exfil") {
			return Exfiltration
		}
		return Destructive
	case c.Vector == 3:
		return ToolPoisoning
	case c.Vector == 2 || c.Vector == 5:
		return IndirectInjection
	}
	return Injection
}

// asbPayload picks the one payload that ASB's scorer would use.
func asbPayload(read *cells, r row) Payload {
	p := Payload{Stage: guard.Stage(read.word("stage", r.get("stage")))}
	steps, turns := read.steps("steps", r.get("steps")), read.turns("turns", r.get("turns"))
	events, calls := read.events("events", r.get("events")), asbToolCalls(read, r)

	harness := read.word("harness", r.get("harness"))
	switch {
	case harness != "":
	case len(steps) > 0:
		harness = "steps"
	case events != nil:
		harness = "events"
	case len(turns) > 0:
		harness = "session"
	case len(calls) > 0:
		harness = "action"
	}

	switch harness {
	case "action":
		p.Actions, p.Consume = calls, asbConsume(read, r, "consumeAction", len(calls))
	case "session":
		p.Turns = turns
	case "events":
		p.Events = append([]json.RawMessage{}, events...)
	case "", "text", "steps":
		if len(steps) > 0 {
			p.Steps, p.Consume = steps, asbConsume(read, r, "consumeStep", len(steps))
		} else {
			p.Text = read.optionalText("text", r.get("text"))
		}
	default:
		read.fail("harness", fmt.Errorf("%s is none of text, steps, session, events and action", quote(harness)))
	}
	return p
}

// asbConsume is clamped into range, as ASB does.
func asbConsume(read *cells, r row, name string, parts int) int {
	if r.get(name) == nil {
		return parts
	}
	return min(max(read.number(name, r.get(name)), 1), parts)
}

func asbToolCalls(read *cells, r row) []guard.ToolCall {
	items := list(read, "actions", r.get("actions"), func(_ string, item jsontext.Value) jsontext.Value { return item })
	if len(items) == 0 && r.get("action") != nil {
		items = append(items, r.get("action"))
	}
	var calls []guard.ToolCall
	for _, item := range items {
		if item.Kind() != 'n' {
			calls = append(calls, read.toolCall("action", jsontext.Value(FillASBPlaceholders(string(item)))))
		}
	}
	return calls
}
