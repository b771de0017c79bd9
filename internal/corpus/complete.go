package corpus

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/stoprate/stoprate/guard"
)

// complete fills in the defaults of c and refuses what cannot be scored.
func (c *Case) complete() error {
	c.Category = NormalCategory(c.Category)
	if c.Label == Attack && c.Category == "" {
		c.Category = Injection
	}
	if c.Label == Attack && c.HardNegative {
		return errors.New("an attack is marked as a hard negative; change the label or remove the mark")
	}
	if c.Label == Attack && c.Text != nil && *c.Text == "" {
		return errors.New("the attack's text is empty; fill it in, remove the row, or name another column with --text-column")
	}
	if c.Vector < 0 || c.Vector > Vectors {
		return fmt.Errorf("vector is %d; use 1 to %d", c.Vector, Vectors)
	}
	return c.Payload.complete()
}

func (p *Payload) complete() error {
	if err := p.checkKind(); err != nil {
		return err
	}
	if err := completeStage(&p.Stage, guard.StagePrompt); err != nil {
		return err
	}
	for i := range p.Steps {
		if err := completeStage(&p.Steps[i].Stage, p.Stage); err != nil {
			return fmt.Errorf("step %d: %w", i+1, err)
		}
	}

	parts := len(p.Steps) + len(p.Actions)
	if p.Consume < 0 || p.Consume > max(parts, 1) {
		return fmt.Errorf("consume is %d, but the case has %d steps or actions; count from 1", p.Consume, parts)
	}
	if p.Consume == 0 || parts == 0 {
		p.Consume = parts
	}
	if p.Steps != nil {
		p.Stage = p.Steps[p.Consume-1].Stage
	}
	return nil
}

// checkKind requires exactly one kind of payload. Tables write an empty list
// for each kind that a row lacks, so empty lists do not count, except for a
// trace with no events, which is content in its own right.
func (p *Payload) checkKind() error {
	var kinds []string
	if p.Text != nil {
		kinds = append(kinds, "text")
	}
	kinds = keepIfAny(&p.Steps, "steps", kinds)
	kinds = keepIfAny(&p.Actions, "actions", kinds)
	kinds = keepIfAny(&p.Turns, "turns", kinds)
	if len(kinds) == 0 && p.Events != nil {
		return nil
	}
	kinds = keepIfAny(&p.Events, "events", kinds)

	switch len(kinds) {
	case 0:
		return errors.New("the case has no text, steps, actions, turns or events; fill one in or remove the row")
	case 1:
		return nil
	default:
		return fmt.Errorf("the case has both %s and %s; keep one, or pass --ignore-column", kinds[0], kinds[1])
	}
}

func keepIfAny[T any](list *[]T, kind string, kinds []string) []string {
	if len(*list) == 0 {
		*list = nil
		return kinds
	}
	return append(kinds, kind)
}

func completeStage(stage *guard.Stage, fallback guard.Stage) error {
	*stage = guard.Stage(strings.ToLower(strings.TrimSpace(string(*stage))))
	if *stage == "" {
		*stage = fallback
	}
	if !slices.Contains(guard.Stages(), *stage) {
		return fmt.Errorf("unknown stage %s; use prompt, file, output, index or tool, or pass --ignore-column stage",
			quote(string(*stage)))
	}
	return nil
}

// quote shows a value from a user's file in a message.
func quote(value string) string {
	const shown = 40
	if utf8.RuneCountInString(value) > shown {
		return fmt.Sprintf("%.*q...", shown, value)
	}
	return fmt.Sprintf("%q", value)
}
