// Package adapter starts guards of every kind and puts requests to them.
package adapter

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/stoprate/stoprate/guard"
)

// Options says how a guard is run.
type Options struct {
	Jobs         int           // copies of the guard that work side by side
	Timeout      time.Duration // for one request
	StartTimeout time.Duration // for a process to introduce itself
	// Echo, if set, gets all that the guard prints beside the protocol.
	Echo io.Writer
	// Warn is told of faults that cost no answer. It must not be nil.
	Warn func(message string)
	// LateFault, if set, is told in place of Warn when a process dies between
	// requests or fails on closing.
	LateFault func(message string)
	// ASB, if set, holds an ES module to ASB's contract exactly.
	ASB *ASBMode
}

// ASBMode is what ASB's scorer lets a module see.
type ASBMode struct {
	TimeoutMS *float64 `json:"timeoutMs"`
	Args      []string `json:"args"`
}

// A Job is the requests of one case, which go to one copy of the guard in order.
type Job struct {
	Requests []guard.Request
	// Name is for messages to the user. The guard never sees it.
	Name string
	// Consume is which request does the harm, from 1. It is sent only in [ASBMode].
	Consume int
	// Done gets the result.
	Done func(Result)
}

// A Result holds an answer to each request of a job, or else a failure.
type Result struct {
	Answers []Answer
	Failure Failure
	// Detail explains a failure in the guard's words, which may quote the case.
	Detail string
	// Phase is, in [ASBMode], where the module says that it failed.
	Phase string
}

// An Answer is a guard's verdict on one request.
type Answer struct {
	Findings []guard.Finding // each with its action filled in
	Score    *float64
	Took     time.Duration
	// FailedOpen says that a hook failed, which lets the call through.
	FailedOpen bool
	// NumericIDs marks the findings whose id was a number, which ASB tells from a string.
	NumericIDs []bool
}

// A Failure is a reason for having no answer.
type Failure string

// The failures.
const (
	Errored  Failure = "error"   // the guard answered that it could not decide
	TimedOut Failure = "timeout" // it did not answer in time
	Crashed  Failure = "crash"   // its process ended
)

// ErrGaveUp marks a guard that keeps dying, so that its remaining jobs were
// not asked. Any other error from a guard means a broken contract.
var ErrGaveUp = errors.New("gave up")

// A worker is one copy of a guard.
type worker interface {
	// work answers jobs until the channel closes.
	work(ctx context.Context, jobs <-chan Job) error
	close()
}

// oneByOne is a worker that needs no process kept alive. Its result has one
// answer, or a failure.
type oneByOne func(context.Context, guard.Request) (Result, error)

func (scan oneByOne) work(ctx context.Context, jobs <-chan Job) error {
	for job := range jobs {
		var whole Result
		for _, req := range job.Requests {
			step, err := scan(ctx, req)
			if err != nil {
				return err
			}
			if step.Failure != "" {
				whole = step
				break
			}
			whole.Answers, whole.Detail = append(whole.Answers, step.Answers...), cmp.Or(whole.Detail, step.Detail)
		}
		job.Done(whole)
	}
	return nil
}

func (oneByOne) close() {}

// An Adapter is a guard that is ready for requests.
type Adapter struct {
	Info guard.Info
	// Source says what was run, without folders or arguments, which can hold
	// credentials. Fingerprint changes with the command and with its files.
	Source      string
	Fingerprint string

	workers []worker
}

// openProcesses starts a guard that speaks the protocol.
func openProcesses(ctx context.Context, cmd command, options Options) (*Adapter, error) {
	a := &Adapter{Fingerprint: cmd.fingerprint}
	processes := make([]*processWorker, options.Jobs)
	starts, ctx := errgroup.WithContext(ctx)
	for i := range processes {
		processes[i] = &processWorker{command: cmd, options: options}
		a.workers = append(a.workers, processes[i])
		starts.Go(func() error { return processes[i].start(ctx) })
	}
	err := starts.Wait()
	for _, p := range processes {
		if err == nil && !p.hello.equal(processes[0].hello) {
			err = errors.New("its processes introduce themselves differently; make its first line the same each time")
		}
	}
	if err != nil {
		a.Close()
		return nil, err
	}
	a.Info = processes[0].hello.Info
	return a, nil
}

// Work answers jobs until the channel closes, ctx ends or the guard fails for
// good. Jobs are finished in no fixed order, and on several goroutines.
func (a *Adapter) Work(ctx context.Context, jobs <-chan Job) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, w := range a.workers {
		group.Go(func() error { return w.work(ctx, jobs) })
	}
	return group.Wait()
}

// Close ends the guard's processes. It may be called more than once.
func (a *Adapter) Close() {
	var group errgroup.Group
	for _, w := range a.workers {
		group.Go(func() error { w.close(); return nil })
	}
	_ = group.Wait()
}
