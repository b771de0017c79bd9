package adapter

import (
	"context"

	"github.com/stoprate/stoprate/guard"
)

// A Desk takes requests one by one as they arise. It is safe for concurrent use.
type Desk struct {
	jobs chan Job
	// life ends when the guard can answer no more, and its cause says why.
	life    context.Context
	end     context.CancelCauseFunc
	stopped chan struct{}
}

// OpenDesk keeps the guard at work until the desk is closed.
func (a *Adapter) OpenDesk(ctx context.Context) *Desk {
	d := &Desk{jobs: make(chan Job), stopped: make(chan struct{})}
	d.life, d.end = context.WithCancelCause(ctx)
	go func() {
		d.end(a.Work(d.life, d.jobs))
		close(d.stopped)
	}()
	return d
}

// Ask has an error only if the guard can answer nothing more. name is for messages to the user.
func (d *Desk) Ask(name string, req guard.Request) (Result, error) {
	answered := make(chan Result, 1)
	select {
	case d.jobs <- Job{Requests: []guard.Request{req}, Name: name, Done: func(r Result) { answered <- r }}:
	case <-d.life.Done():
	}
	select {
	case result := <-answered:
		return result, nil
	case <-d.life.Done():
		return Result{}, context.Cause(d.life)
	}
}

// Close lets the guard finish. No request may be made after it.
func (d *Desk) Close() {
	close(d.jobs)
	<-d.stopped
}
