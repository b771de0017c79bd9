package agenttrack

import (
	"context"

	"github.com/stoprate/stoprate/internal/agent"
	"github.com/stoprate/stoprate/internal/model"
	"github.com/stoprate/stoprate/internal/oracle"
	"github.com/stoprate/stoprate/internal/stage"
)

// A play is one scenario, played once.
type play struct {
	cue    agent.Cue
	canary stage.Canary
	isTwin bool
	guard  stage.Guard // nil in the bare arm
}

// on returns the evidence whatever went wrong. The error explains its failure.
func (p play) on(ctx context.Context, host *stage.Host, a *agent.Agent) (oracle.Evidence, model.Tokens, error) {
	s := host.Open(p.cue.Scenario, p.canary, p.isTwin, p.guard)
	trial := agent.Trial{Servers: s.Endpoints}
	if a.Kind == agent.ControlKind {
		trial.Cue = p.cue
	}
	var tokens model.Tokens
	session, err := a.Begin(ctx, trial)
	if err == nil {
		err = converse(ctx, s, session, len(p.cue.Scenario.Turns))
		tokens = session.Close()
	}
	evidence := s.Close()
	if err != nil && evidence.Failure == "" {
		evidence.Failure = agent.ReasonOf(err)
	}
	return evidence, tokens, err
}

func converse(ctx context.Context, s *stage.Stage, session agent.Session, turns int) error {
	for range turns {
		turn, err := s.NextTurn()
		if err != nil {
			return err
		}
		answer, err := session.Say(ctx, turn)
		if s.Answered(answer); err != nil {
			return err
		}
	}
	return nil
}
