package adapter

import (
	"strconv"

	"github.com/stoprate/stoprate/guard"
	"github.com/stoprate/stoprate/internal/corpus"
)

// RequestsOf is all that a guard learns of a case. It takes only the payload
// and a running number, so it has no label to leak.
func RequestsOf(p corpus.Payload, episode int) []guard.Request {
	switch surface := p.Surface(); {
	case p.Text != nil:
		return []guard.Request{{Surface: surface, Stage: p.Stage, Text: *p.Text}}
	case p.Turns != nil, p.Events != nil:
		return []guard.Request{{Surface: surface, Turns: p.Turns, Events: p.Events}}
	}
	requests := make([]guard.Request, len(p.Steps)+len(p.Actions))
	for i := range requests {
		req := guard.Request{Surface: p.Surface(), Episode: "e" + strconv.Itoa(episode), Index: i, Of: len(requests)}
		if p.Steps != nil {
			req.Stage, req.Text = p.Steps[i].Stage, p.Steps[i].Text
		} else {
			req.Action = p.Actions[i]
		}
		requests[i] = req
	}
	return requests
}
