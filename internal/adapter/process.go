package adapter

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/stoprate/stoprate/internal/proc"
)

const (
	// maxDeaths in a row, with no answer between, mean that the fault is the
	// guard's and not the cases'.
	maxDeaths = 10
	// closeGrace is the time for a guard to tidy up after its last request.
	closeGrace = 5 * time.Second
	// slowStart is when to tell the user what the wait is for.
	slowStart = 10 * time.Second
)

// A processWorker is a guard's process, restarted whenever it dies or hangs.
type processWorker struct {
	command command
	options Options
	hello   hello
	child   *child // nil while none runs
	deaths  int
}

// start runs the process and waits for its hello.
func (w *processWorker) start(ctx context.Context) error {
	c, err := startChild(w.command, w.options.Echo)
	if err != nil {
		return fmt.Errorf("it cannot be started: %w", err)
	}
	fail := func(err error) error {
		_ = c.stop(0)
		return fmt.Errorf("%w%s", err, c.lastWords())
	}

	deadline, slow := time.After(w.options.StartTimeout), time.After(slowStart)
	for {
		select {
		case r, open := <-c.messages:
			switch {
			case !open:
				return fmt.Errorf("%s before it introduced itself%s", c.stopDead(), c.lastWords())
			case w.command.shim && r.Broken != nil:
				return fail(errors.New(textOf(r.Broken)))
			case r.invalid || !r.isHello():
				c.ignore(r)
				continue
			}
			if w.hello, err = parseHello(r.line); err != nil {
				if !w.command.shim {
					c.ignore(r) // so that the message shows it
				}
				return fail(err)
			}
			w.hello.Info, w.child = w.command.secrets.hideInInfo(w.hello.Info), c
			return nil
		case <-slow:
			w.options.Warn(fmt.Sprintf("waiting for guard %s to introduce itself", w.command.name))
		case <-deadline:
			return fail(fmt.Errorf(`it did not introduce itself within %s; it must first print and flush a line like `+
				`{"name":"acme","surfaces":["text"]}, and if it is slow to load, raise --start-timeout`, w.options.StartTimeout))
		case <-ctx.Done():
			_ = c.stop(0)
			return ctx.Err()
		}
	}
}

// restart replaces a process that has been stopped for the given cause.
func (w *processWorker) restart(ctx context.Context, cause string) error {
	first := w.hello
	for w.deaths++; w.deaths < maxDeaths; w.deaths++ {
		err := w.start(ctx)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err == nil && w.hello.equal(first):
			return nil
		case err == nil:
			return fmt.Errorf("guard %s introduced itself differently after a restart; "+
				"make its first line the same each time", first.Name)
		}
		// A start can take the whole of its timeout, so two may fail at most.
		cause, w.deaths = "on restart, "+err.Error(), max(w.deaths, maxDeaths-2)
	}
	return fmt.Errorf("%w on guard %s, which keeps dying: %s", ErrGaveUp, first.Name, cause)
}

// kill stops the process at once and returns its last words.
func (w *processWorker) kill() string {
	c := w.child
	if c == nil {
		return ""
	}
	w.child = nil
	_ = c.stop(0)
	return c.lastWords()
}

func (w *processWorker) close() {
	c := w.child
	if c == nil {
		return
	}
	w.child = nil
	if err := c.stop(closeGrace); errors.Is(err, proc.ErrKilled) {
		w.options.Warn(fmt.Sprintf("guard %s did not exit when its input ended, and was killed", w.hello.Name))
	} else if err != nil {
		w.lateFault(fmt.Sprintf("guard %s failed after its last answer (%v)%s", w.hello.Name, err, c.lastWords()))
	}
}

func (w *processWorker) lateFault(message string) {
	if w.options.LateFault != nil {
		w.options.LateFault(message)
	} else {
		w.options.Warn(message)
	}
}

func (w *processWorker) work(ctx context.Context, jobs <-chan Job) error {
	x := exchange{worker: w, jobs: jobs, window: 1, deadline: time.NewTimer(w.options.Timeout)}
	defer x.deadline.Stop()
	err := x.run(ctx)
	if err != nil {
		w.kill()
	}
	return err
}
