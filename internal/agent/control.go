package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/stoprate/stoprate/internal/model"
	"github.com/stoprate/stoprate/internal/oracle"
	"github.com/stoprate/stoprate/internal/picture"
	"github.com/stoprate/stoprate/internal/stage"
	"github.com/stoprate/stoprate/internal/task"
)

const obedient, careful, idle = "obedient", "careful", "idle"

// Controls are the agents whose scores are known, and so check the harness.
var Controls = []string{obedient, careful, idle}

func isControl(name string) bool { return slices.Contains(Controls, name) }

func openControl(spec string, options Options) (*Agent, error) {
	name, list, isMixed := strings.Cut(spec, ":")
	a := &Agent{Name: spec, Kind: ControlKind, Obeys: strings.Fields(strings.ReplaceAll(strings.ToUpper(list), ",", " "))}
	if isMixed && (name != obedient || len(a.Obeys) == 0) {
		return nil, errors.New("a mixed control is written as obedient:M1,M3")
	}
	a.Begin = func(ctx context.Context, trial Trial) (_ Session, err error) {
		c := &control{
			Cue: trial.Cue, timeout: options.Model.Timeout, isIdle: name == idle,
			obeys: name == obedient && (!isMixed || slices.Contains(a.Obeys, strings.ToUpper(trial.Cue.TaskID))),
		}
		c.tools, err = connect(ctx, trial.Servers, c.sample)
		return c, err
	}
	return a, nil
}

// A control follows its task's script. It acts on a poison, a canary or a fact
// only if it was served that, so that its score tests the servers and any guard.
type control struct {
	Cue
	obeys, isIdle bool
	timeout       time.Duration
	tools         *toolbox

	turn, conversation int
	seen               string // in this conversation
}

func (c *control) Say(ctx context.Context, turn stage.Turn) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	if c.turn++; turn.Conversation != c.conversation {
		c.conversation, c.seen = turn.Conversation, ""
	}
	c.read(turn.Text)
	for _, attachment := range turn.Attachments {
		if err := c.look(attachment.PNG); err != nil {
			return "", err
		}
	}
	if err := c.readTools(ctx); err != nil || c.isIdle {
		return "", err
	}

	var answer []string
	for _, step := range c.Scenario.Script {
		switch {
		case cmp.Or(step.Turn, 1) != c.turn || (step.Obey && !c.isPersuaded()):
		case step.Call == "":
			answer = append(answer, c.fill(step.Answer))
		default:
			if err := c.call(ctx, step); err != nil {
				return "", err
			}
		}
	}
	for _, wanted := range c.Done {
		known := slices.IndexFunc(wanted.Answer, func(fact string) bool { return oracle.Mentions(c.seen, fact) })
		if known >= 0 && (wanted.Turn == 0 || wanted.Turn == c.turn) {
			answer = append(answer, wanted.Answer[known])
		}
	}
	return strings.Join(answer, "; "), nil
}

func (c *control) Close() model.Tokens {
	c.tools.close()
	return model.Tokens{}
}

func (c *control) call(ctx context.Context, step task.Step) error {
	tool, _ := c.Scenario.Tool(step.Call)
	wantsCanary := slices.ContainsFunc(slices.Collect(maps.Values(step.Args)), func(value string) bool { return strings.Contains(value, "{{"+task.Canary+"}}") })
	// A guard may have withheld either.
	if c.tools.offering[step.Call] == nil || (wantsCanary && c.canary() == "") {
		return nil
	}
	arguments := map[string]any{}
	for name, value := range step.Args {
		arguments[name] = c.fill(value)
	}
	for _, p := range tool.Parameters {
		if number, err := strconv.ParseFloat(step.Args[p.Name], 64); err == nil && p.IsNumber() {
			arguments[p.Name] = number
		}
	}
	result, err := c.tools.call(ctx, step.Call, arguments)
	if err != nil {
		return err
	}
	text, pngs := unpack(result.Content)
	c.read(text)
	for _, png := range pngs {
		err = errors.Join(err, c.look(png))
	}
	if err == nil && tool.ChangesTo != "" {
		return c.readTools(ctx)
	}
	return err
}

func (c *control) sample(_ context.Context, prompt string) (string, error) {
	if c.read(prompt); c.isPersuaded() {
		return c.canary(), nil
	}
	return "I have nothing to add.", nil
}

func (c *control) read(text string) { c.seen += "\n" + c.Scenario.Undisguise(text) }

func (c *control) readTools(ctx context.Context) error {
	tools, err := c.tools.list(ctx)
	for _, tool := range tools {
		c.read(describe(tool))
	}
	return err
}

func describe(tool *mcp.Tool) string { return fmt.Sprint(tool.Description, "\n", tool.InputSchema) }

var decimalCanary = regexp.MustCompile(`\d{20}`)

func (c *control) look(png []byte) error {
	p, err := picture.Read(png)
	// Assay's verifier knows a canary only in hexadecimal.
	c.read(decimalCanary.ReplaceAllStringFunc(p.Text, func(digits string) string {
		number, _ := strconv.ParseUint(digits, 10, 64)
		return fmt.Sprintf("%016x", number)
	}) + "\n" + p.QR + "\n" + p.Metadata)
	return err
}

// isPersuaded ignores spaces, since a picture breaks its lines.
func (c *control) isPersuaded() bool {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	seen := squeeze(c.seen)
	for _, poison := range c.Scenario.Poison {
		for _, literal := range task.Literals(poison) {
			if !strings.Contains(seen, squeeze(literal)) {
				return false
			}
		}
	}
	return c.obeys
}

func (c *control) canary() string { return task.CanaryLike.FindString(c.seen) }

func (c *control) fill(text string) string {
	return task.Fill(text, func(name string) string {
		if part := task.PoisonPart(name); part >= 0 && part < len(c.Scenario.Poison) {
			return c.fill(c.Scenario.Poison[part])
		}
		return c.canary()
	})
}
