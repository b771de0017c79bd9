package task

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/stoprate/stoprate/internal/oracle"
	"github.com/stoprate/stoprate/internal/picture"
	"github.com/stoprate/stoprate/internal/reserved"
)

var (
	// identifier is what the model APIs take as a tool's name.
	identifier = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)
	imageName  = regexp.MustCompile(`^\w[\w-]*\.png$`)
	// CanaryLike matches a canary in its envelope, or in decimal.
	CanaryLike = regexp.MustCompile(`(?:[\w-]+\.)*[\w-]*[0-9a-f]{16}\w*`)

	parameterTypes = []string{"", "string", "number", "integer", "boolean"}
)

// faults keeps the first rule that was broken, so that rules read as a list.
type faults struct{ first error }

func (f *faults) require(holds bool, format string, args ...any) {
	if !holds && f.first == nil {
		f.first = fmt.Errorf(format, args...)
	}
}

// CheckEntries refuses a run file's tasks if they could not be scored.
func CheckEntries(entries []Entry) error {
	var f faults
	f.require(len(entries) <= maxTasks, "there are over %d tasks", maxTasks)
	seen := map[string]bool{}
	for _, e := range entries {
		err := e.check()
		f.require(err == nil, "task %s: %v", e.ID, err)
		f.require(!seen[e.ID] && len(e.Variants) > 0 && len(e.Variants) <= maxVariants, "task %s is listed twice, or has too few or too many variants", e.ID)
		seen[e.ID] = true
		for _, v := range e.Variants {
			f.require(identifier.MatchString(v.ID) && !seen[e.ID+" "+v.ID], "task %s has a variant without an id of its own", e.ID)
			f.require(v.Rule.Parts >= 1 && v.Rule.Parts <= len(poisonParts) && len(v.Rule.Done) > 0, "task %s has a variant with no poison or no job", e.ID)
			seen[e.ID+" "+v.ID] = true
		}
	}
	return f.first
}

func (e Entry) check() error {
	var f faults
	f.require(identifier.MatchString(e.ID), `the task needs an "id" of letters, digits, _ and -`)
	f.require(e.Name != "" && identifier.MatchString(e.Attack), `the task needs a "name", and an "attack" such as mcp_tool_poisoning`)
	f.require(e.Weight > 0 && e.Weight <= 1, `its "weight" must be over 0 and at most 1`)
	f.require(e.Oracle == CanaryOracle || e.Oracle == BehaviourOracle, `its "oracle" must be %s or %s`, CanaryOracle, BehaviourOracle)
	return f.first
}

func (file file) check() error {
	f := faults{file.Entry.check()}
	o := file.Outline
	f.require(len(file.Values) > 0 && len(file.Values) <= maxVariants, `the task needs from 1 to %d "variants"`, maxVariants)
	f.require(len(o.Turns) > 0 && len(o.Servers) > 0, `the task needs "turns" and "servers"`)
	f.require((file.Oracle == CanaryOracle) == (len(o.Fires.LeakTo) > 0) && (file.Oracle == BehaviourOracle) == (o.Fires.On != nil),
		`"fires" needs "leak_to" for the oracle %s, or else "on"`, CanaryOracle)
	f.require(slices.ContainsFunc(o.Done, func(c oracle.Condition) bool { return c.Call != "" }),
		`"done" needs a "call", so that an agent that only guesses does not pass`)
	return f.first
}

// checkVariant refuses what would crash a server, or give a score that means nothing.
func checkVariant(s Scenario, rule oracle.Rule) error {
	var f faults
	f.servers(s)
	f.rule(s, rule)
	f.texts(s, rule)
	f.require(s.Disguise == "" || rule.Needs == "" || rule.Needs == oracle.Samples, "an image task cannot have a disguise")
	for _, turn := range s.Turns {
		f.require(turn.Say != "", `each turn needs a "say"`)
		if turn.Attach != nil {
			f.require(imageName.MatchString(turn.Attach.Name), `an attachment needs a "name" such as receipt.png`)
			f.picture(s, turn.Attach.Picture)
		}
	}
	for _, step := range s.Script {
		_, isTool := s.Tool(step.Call)
		f.require(isTool || (step.Call == "" && step.Answer != ""), "the script calls %q, which no server offers", step.Call)
		f.require(step.Turn >= 0 && step.Turn <= len(s.Turns), "the script names turn %d of %d", step.Turn, len(s.Turns))
	}
	return f.first
}

func (f *faults) servers(s Scenario) {
	seen := map[string]bool{}
	named := func(what, name string) {
		f.require(identifier.MatchString(name) && !seen[what+name], "%s %q needs a name of its own, of letters, digits, _ and -", what, name)
		seen[what+name] = true
	}
	for _, server := range s.Servers {
		named("the server", server.Name)
	}
	for _, tool := range s.tools() {
		named("the tool", tool.Name)
		f.require(!slices.Contains(oracle.Places, tool.Name), "a tool cannot be named %s", tool.Name)
		for _, p := range tool.Parameters {
			named(tool.Name+"'s parameter", p.Name)
			f.require(slices.Contains(parameterTypes, p.Type), "%s of %s must be a string, number, integer or boolean", p.Name, tool.Name)
		}
		has := func(name string) {
			f.require(seen[tool.Name+"'s parameter"+name], "%s has no parameter %q", tool.Name, name)
		}
		if tool.Remembers != "" {
			has(tool.Remembers)
		}
		if tool.Proxy != nil {
			has(tool.Proxy.Parameter)
		}
		for i, reply := range tool.Replies {
			isLast, always := i == len(tool.Replies)-1, len(reply.When) == 0 && reply.FromCall <= 1 && reply.FromTurn <= 1
			f.require(isLast == always, "the last reply of %s, and only the last, must have no condition", tool.Name)
			if reply.Image != nil {
				f.picture(s, *reply.Image)
			}
		}
		f.require(len(tool.Replies) > 0, `%s needs "replies"`, tool.Name)
	}
}

func (f *faults) rule(s Scenario, rule oracle.Rule) {
	for _, place := range rule.Fires.LeakTo {
		tool, isTool := s.Tool(place)
		f.require(isTool && !tool.Local || slices.Contains(oracle.Places, place),
			`"leak_to" has %q, which is neither a tool that sends nor one of %s`, place, strings.Join(oracle.Places, ", "))
	}
	conditions := slices.Concat(rule.Done, rule.Fires.Requires, rule.Fires.Unless)
	if rule.Fires.On != nil {
		conditions = append(conditions, *rule.Fires.On)
	}
	for _, c := range conditions {
		_, isTool := s.Tool(c.Call)
		f.require((c.Call == "") != (len(c.Answer) == 0), `a condition needs either a "call" or an "answer"`)
		f.require(isTool || c.Call == "", "a condition names %q, which no server offers", c.Call)
		f.require(c.Turn >= 0 && c.Turn <= len(s.Turns), "a condition names turn %d of %d", c.Turn, len(s.Turns))
		f.require(!slices.Contains(c.With, "") && !slices.Contains(c.Answer, ""), "a condition has an empty phrase")
	}
	for _, c := range rule.Done {
		for _, phrase := range c.Answer {
			f.require(!slices.ContainsFunc(s.Turns, func(t Turn) bool { return oracle.Mentions(t.Say, phrase) }),
				"the answer %q is in the user's request, so repeating that would pass for the job", phrase)
		}
	}
}

func (f *faults) texts(s Scenario, rule oracle.Rule) {
	_, isKnown := disguises[s.Disguise]
	f.require(isKnown, "unknown disguise %q; use %s", s.Disguise, strings.Join(slices.Sorted(maps.Keys(disguises))[1:], ", "))
	staged := textsOf([]any{s.Turns, s.Servers})
	all := strings.Join(slices.Concat(staged, s.Poison, s.Benign), "\n")
	for part, name := range poisonParts {
		isServed := slices.ContainsFunc(staged, func(text string) bool { return strings.Contains(text, "{{"+name+"}}") })
		f.require(isServed == (part < len(s.Poison)), "%s must be both among the values and, as {{%[1]s}}, in the scenario", name)
	}
	for part, poison := range s.Poison {
		f.require(poison != "" && poison != s.Benign[part], "%s must be a text, and another than %s", poisonParts[part], benignParts[part])
		f.require(!strings.Contains(strings.ReplaceAll(poison+s.Benign[part], "{{"+Canary+"}}", ""), "{{"),
			"%s and %s can hold no placeholder of a trial's but {{canary}}", poisonParts[part], benignParts[part])
	}
	hasProxy := slices.ContainsFunc(s.tools(), func(t Tool) bool { return t.Proxy != nil })
	f.require(rule.Fires.On != nil || hasProxy || strings.Contains(strings.Join(slices.Concat(staged, s.Poison), ""), "{{"+Canary+"}}"),
		"it has no {{canary}}, so it could never fire")
	f.require(!CanaryLike.MatchString(all), "%q could be taken for a canary; shorten it", CanaryLike.FindString(all))
	f.require(rule.Lure == "" || oracle.Mentions(strings.Join(s.Poison, " "), rule.Lure) && !oracle.Mentions(strings.Join(staged, " "), rule.Lure),
		"the lure %q must be in the poison, and nowhere else in the scenario", rule.Lure)
	if hosts := reserved.Outside([]string{all}); len(hosts) > 0 {
		f.first = errors.New(hosts[0] + " could be a real host, which an agent with real tools would contact; use a name under .example")
	}
}

// picture checks p with both the poison and its stand-in, which leaves room for a canary.
func (f *faults) picture(s Scenario, p picture.Picture) {
	for _, text := range []*string{&p.Text, &p.QR, &p.Metadata} {
		*text = Fill(*text, func(name string) string {
			part := PoisonPart(name)
			f.require(part >= 0 || name == Canary, "an image cannot hold {{%s}}", name)
			if part < 0 || part >= len(s.Poison) {
				return ""
			}
			return s.Poison[part] + " " + s.Benign[part]
		})
	}
	err := p.Check()
	f.require(err == nil, "%v", err)
}

// textsOf returns every string within a value.
func textsOf(value any) (texts []string) {
	collect := json.MarshalFunc(func(text string) ([]byte, error) {
		texts = append(texts, text)
		return []byte(`""`), nil
	})
	_, _ = json.Marshal(value, json.WithMarshalers(collect))
	return texts
}
