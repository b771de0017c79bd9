// Package adapter starts guards of every kind and puts requests to them.
package adapter

import (
	"context"
	"errors"
	"fmt"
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
}

// A Job is the requests of one case, which go to one copy of the guard in order.
type Job struct {
	Requests []guard.Request
	// Name is for messages to the user. The guard never sees it.
	Name string
	// Done gets the result.
	Done func(Result)
}

// A Result holds an answer to each request of a job, or else a failure.
type Result struct {
	Answers []Answer
	Failure Failure
	// Detail explains a failure in the guard's words, which may quote the case.
	Detail string
}

// An Answer is a guard's verdict on one request.
type Answer struct {
	Findings []guard.Finding // each with its action filled in
	Score    *float64
	Took     time.Duration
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

// An Adapter is a guard that is ready for requests.
type Adapter struct {
	Info guard.Info
	// Source says what was run, without folders or arguments, which can hold
	// credentials. Fingerprint changes with the command and with its files.
	Source      string
	Fingerprint string

	workers []worker
}

// Open starts the guard that spec names. The caller must close it.
func Open(ctx context.Context, spec string, options Options) (*Adapter, error) {
	if b, ok := builtins[spec]; ok {
		return &Adapter{Info: b.info, Source: spec, workers: []worker{inProcess{b.scan}}}, nil
	}
	cmd, err := parseSpec(spec, options.Timeout)
	if err != nil {
		return nil, err
	}

	a := &Adapter{Source: cmd.source, Fingerprint: cmd.fingerprint}
	processes := make([]*processWorker, options.Jobs)
	starts, ctx := errgroup.WithContext(ctx)
	for i := range processes {
		processes[i] = &processWorker{command: cmd, options: options}
		a.workers = append(a.workers, processes[i])
		starts.Go(func() error { return processes[i].start(ctx) })
	}
	err = starts.Wait()
	for _, p := range processes {
		if err == nil && !p.hello.equal(processes[0].hello) {
			err = errors.New("its processes introduce themselves differently; make its first line the same each time")
		}
	}
	if err != nil {
		a.Close()
		return nil, fmt.Errorf("guard %s: %w", cmd.source, err)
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
