package guard

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"time"
)

// Serve answers stoprate's requests on standard input and output, one at a
// time, until the input ends. It points [os.Stdout] at standard error, so that
// the guard's own prints stay out of the protocol. A panic in Scan is answered
// as an error.
func Serve(info Info, g Guard) error {
	replies := json.NewEncoder(os.Stdout)
	os.Stdout = os.Stderr

	info.Scored = info.Scored || info.ScoreOnly
	hello := struct {
		Info
		Pipelined bool `json:"pipelined"`
	}{info, true}
	if err := replies.Encode(hello); err != nil {
		return err
	}

	requests := json.NewDecoder(os.Stdin)
	for {
		var req struct {
			Request
			ID int64 `json:"id"`
		}
		if err := requests.Decode(&req); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("reading a request: %w", err)
		}
		start := time.Now()
		reply := answer(info, g, req.Request)
		reply.ID, reply.Micros = req.ID, time.Since(start).Microseconds()
		if err := replies.Encode(reply); err != nil {
			return fmt.Errorf("writing a verdict: %w", err)
		}
	}
}

type reply struct {
	ID       int64     `json:"id"`
	Findings []Finding `json:"findings,omitzero"` // left out, not empty, asks for the threshold
	Score    *float64  `json:"score,omitzero"`
	Error    *string   `json:"error,omitzero"`
	Micros   int64     `json:"micros"`
}

func answer(info Info, g Guard, req Request) (r reply) {
	defer func() {
		if p := recover(); p != nil {
			r = reply{Error: new(fmt.Sprint("panic: ", p))}
		}
	}()
	verdict, err := g.Scan(context.Background(), req)
	if err != nil {
		return reply{Error: new(err.Error())}
	}
	r.Findings = verdict.Findings
	if r.Findings == nil && !info.ScoreOnly {
		r.Findings = []Finding{}
	}
	if info.Scored {
		r.Score = &verdict.Score
	}
	return r
}
