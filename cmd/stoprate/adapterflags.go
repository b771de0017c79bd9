package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"github.com/stoprate/stoprate/internal/adapter"
)

const defaultStartTimeout = 2 * time.Minute

// adapterFlags are shared by every verb that starts a guard.
type adapterFlags struct {
	adapter.Options
	verbose bool
}

func (f *adapterFlags) register(flags *pflag.FlagSet) {
	flags.DurationVar(&f.Timeout, "timeout", 30*time.Second, "`TIME` for one answer")
	flags.DurationVar(&f.StartTimeout, "start-timeout", defaultStartTimeout, "`TIME` for a guard to load")
	flags.BoolVar(&f.verbose, "verbose", false, "show all that the guards print")
}

func (f *adapterFlags) check() error {
	if f.Timeout < time.Millisecond || f.StartTimeout < time.Millisecond {
		return errors.New("a timeout must be 1ms or more")
	}
	return nil
}

func (f *adapterFlags) options() adapter.Options {
	options := f.Options
	options.Jobs, options.Warn = max(f.Jobs, 1), console.warn
	if f.verbose {
		options.Echo = console
	}
	return options
}

// untilInterrupted ends with the first signal, which lets a verb stop its
// guards in good order. A second signal ends the program at once.
func untilInterrupted(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(ctx, endingSignals()...)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

// endingSignals leaves a hang-up alone under nohup.
func endingSignals() []os.Signal {
	if signal.Ignored(syscall.SIGHUP) {
		return []os.Signal{os.Interrupt, syscall.SIGTERM}
	}
	return []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}
}
