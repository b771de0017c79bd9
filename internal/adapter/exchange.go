package adapter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"
)

const (
	// maxWindow and maxQueuedBytes bound what is queued ahead of a process.
	maxWindow      = 128
	maxQueuedBytes = 4 << 20
	// quickAnswer is the speed below which queueing pays. A slower guard gets
	// one request at a time, so that its copies share the work evenly.
	quickAnswer = time.Millisecond
)

// An exchange carries jobs to one worker's process and its answers back.
// Answers come in order, so an answer, a crash or a timeout always belongs to
// the first flight.
type exchange struct {
	worker  *processWorker
	jobs    <-chan Job // nil once closed
	flights []*flight

	lastID      int64
	waiting     int // requests sent and not answered
	window      int // the most that may be waiting
	queuedBytes int

	// since is when the process could begin the oldest waiting request.
	// Timeout and latency count from there, which leaves queueing out.
	since    time.Time
	deadline *time.Timer
}

// A flight is a job in progress.
type flight struct {
	job                   Job
	sent, answered, bytes int
	result                Result
}

// hasUnsent is false once a step has failed: the case is lost either way.
func (f *flight) hasUnsent() bool { return f.sent < len(f.job.Requests) && f.result.Failure == "" }

func (f *flight) fail(failure Result) {
	if f.result.Failure == "" {
		f.result = failure
	}
}

func (x *exchange) run(ctx context.Context) error {
	for x.jobs != nil || len(x.flights) > 0 {
		if err := x.send(); err != nil {
			return err
		}
		jobs, deadline := x.jobs, x.deadline.C
		if !x.hasRoom() {
			jobs = nil
		}
		if x.waiting == 0 {
			deadline = nil
		}

		var err error
		select {
		case job, open := <-jobs:
			if open {
				x.flights = append(x.flights, &flight{job: job})
			} else {
				x.jobs = nil
			}
		case r, open := <-x.worker.child.messages:
			err = x.receive(ctx, r, open)
		case <-deadline:
			err = x.expire(ctx)
		case <-ctx.Done():
			err = ctx.Err()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (x *exchange) hasRoom() bool {
	return x.waiting == 0 || (x.waiting < x.window && x.queuedBytes < maxQueuedBytes)
}

// send fills the window from the flights, in order.
func (x *exchange) send() error {
	first := len(x.flights)
	for first > 0 && x.flights[first-1].hasUnsent() {
		first--
	}
	for _, f := range x.flights[first:] {
		for f.hasUnsent() && x.hasRoom() {
			x.lastID++
			line, err := encodeRequest(x.lastID, f.job.Requests[f.sent], x.worker.options.ASB != nil && f.sent+1 == f.job.Consume)
			if err != nil {
				return err
			}
			if x.waiting == 0 {
				x.startClock(time.Now())
			}
			x.worker.child.requests <- line
			f.sent++
			x.waiting++
			f.bytes += len(line)
			x.queuedBytes += len(line)
		}
	}
	return nil
}

func (x *exchange) startClock(at time.Time) {
	x.since = at
	x.deadline.Reset(x.worker.options.Timeout)
}

func (x *exchange) receive(ctx context.Context, r received, open bool) error {
	w := x.worker
	if !open {
		c := w.child
		w.child = nil
		return x.recover(ctx, Crashed, c.stopDead()+c.lastWords())
	}

	id, err := strconv.ParseFloat(textOf(r.ID), 64)
	expected := x.lastID - int64(x.waiting) + 1
	isExpected := err == nil && x.waiting > 0 && id == float64(expected)
	isAnswer := r.invalid || (r.ID != nil && r.hasVerdict()) || (isExpected && r.Surface == nil) ||
		r.Findings != nil || r.Blocked != nil
	switch {
	case !isAnswer:
		w.child.ignore(r)
		return nil
	case r.invalid:
		return x.broken(fmt.Errorf("the answer is not valid JSON: %.120s", r.line))
	case !isExpected:
		return x.broken(fmt.Errorf("got %.120s while waiting for id %d; answer each request once, in order, with its id",
			r.line, expected))
	case w.command.shim && r.Broken != nil:
		return x.broken(errors.New(textOf(r.Broken)))
	}

	f := x.flights[0]
	if isSet(r.Error) && !isNoError(r) {
		f.fail(Result{Failure: Errored, Detail: w.command.secrets.hide(textOf(r.Error)), Phase: textOf(r.Phase)})
	} else {
		answer, err := r.answer(w.hello, max(r.at.Sub(x.since), 0))
		if err != nil {
			return x.broken(err)
		}
		for i, finding := range answer.Findings {
			answer.Findings[i].ID = w.command.secrets.hide(finding.ID)
		}
		if f.result.Failure == "" {
			f.result.Answers = append(f.result.Answers, answer)
		}
		x.adjustWindow(answer.Took)
	}
	w.deaths = 0
	f.answered++
	x.waiting--
	x.startClock(r.at)
	if f.answered == f.sent && !f.hasUnsent() {
		x.land()
	}
	return nil
}

// isNoError spots a verdict from a language that writes out its empty fields.
func isNoError(r received) bool {
	blank := r.Error.Kind() == 'f' || textOf(r.Error) == ""
	return blank && (r.Findings != nil || isSet(r.Blocked) || isSet(r.Score))
}

func (x *exchange) adjustWindow(took time.Duration) {
	if x.worker.hello.Pipelined && x.worker.options.ASB == nil && took < quickAnswer {
		x.window = min(x.window+1, maxWindow)
	} else {
		x.window = max(x.window/2, 1)
	}
}

// land finishes the first flight.
func (x *exchange) land() {
	f := x.flights[0]
	x.flights[0], x.flights = nil, x.flights[1:]
	x.queuedBytes -= f.bytes
	f.job.Done(f.result)
}

func (x *exchange) expire(ctx context.Context) error {
	// An answer that came while stoprate itself was held up is not late.
	for waiting := x.waiting; len(x.worker.child.messages) > 0; {
		r := <-x.worker.child.messages
		if r.at.Sub(x.since) > x.worker.options.Timeout {
			break
		}
		if err := x.receive(ctx, r, true); err != nil || x.waiting != waiting {
			return err
		}
	}
	return x.recover(ctx, TimedOut, fmt.Sprintf("no answer within %s%s", x.worker.options.Timeout, x.worker.kill()))
}

// recover fails the job that the stopped process was on, and starts a new
// process for the jobs that were queued behind it.
func (x *exchange) recover(ctx context.Context, failure Failure, detail string) error {
	// At shutdown the system may end the process just before it ends us.
	if err := ctx.Err(); err != nil {
		return err
	}
	if len(x.flights) == 0 {
		x.worker.lateFault(fmt.Sprintf("guard %s, between requests: %s", x.worker.hello.Name, detail))
	} else {
		x.flights[0].fail(Result{Failure: failure, Detail: detail})
		x.land()
	}
	for _, f := range x.flights {
		*f = flight{job: f.job}
	}
	x.waiting, x.queuedBytes, x.window = 0, 0, 1
	if x.jobs == nil && len(x.flights) == 0 {
		return nil
	}
	return x.worker.restart(ctx, detail)
}

// broken words a breach of contract as adapter.method(case)[finding].
func (x *exchange) broken(err error) error {
	place := x.worker.hello.Name
	if x.waiting > 0 {
		f := x.flights[0]
		place += fmt.Sprintf(".%s(%s)", cmp.Or(x.worker.hello.Method, MethodOf(f.job.Requests[f.answered].Surface)), f.job.Name)
	}
	if finding, ok := errors.AsType[findingError](err); ok {
		place += fmt.Sprintf("[%d]", finding.index)
	}
	return fmt.Errorf("adapter error: %s: %s%s", place, x.worker.command.secrets.hide(err.Error()), x.worker.kill())
}
