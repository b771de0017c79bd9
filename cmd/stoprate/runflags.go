package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/pflag"

	"github.com/stoprate/stoprate/internal/corpus"
	"github.com/stoprate/stoprate/internal/record"
)

const maxJobs = 256

// runFlags are shared by every verb that writes a run file.
type runFlags struct {
	out    string
	resume bool
	jobs   int
	seed   uint32
	// The user gave the path, or the seed.
	isNamed, seedChosen bool
}

func (f *runFlags) registerRun(flags *pflag.FlagSet, jobsUsage string) {
	flags.StringVar(&f.out, "out", "", "run `FILE` to write\n(default: a new one under "+corpus.RunsFolder+"/)")
	flags.BoolVar(&f.resume, "resume", false, "ask only for the rows that the --out file lacks")
	flags.IntVar(&f.jobs, "jobs", 1, jobsUsage)
}

func (f *runFlags) registerSeed(flags *pflag.FlagSet) {
	flags.Uint32Var(&f.seed, "seed", 0, "seed `N` for the order of rows (default: random)")
}

func (f *runFlags) check() error {
	switch {
	case f.jobs < 1 || f.jobs > maxJobs:
		return fmt.Errorf("--jobs must be from 1 to %d", maxJobs)
	case f.resume && f.out == "":
		return errors.New("--resume needs --out with the run file to continue")
	}
	return nil
}

// settle fills in the defaults. It refuses a path that is taken now, and not
// after a model has taken minutes to load.
func (f *runFlags) settle(flags *pflag.FlagSet, track string) error {
	if f.isNamed = f.out != ""; !f.isNamed {
		f.out = newRunPath(track, ".jsonl")
	}
	if f.seedChosen = flags.Changed("seed"); !f.seedChosen {
		f.seed = rand.Uint32()
	}
	if _, err := os.Lstat(f.out); err == nil && !f.resume {
		return fmt.Errorf("%s: %w", f.out, record.ErrExists)
	}
	return nil
}

func newRunPath(kind, extension string) string {
	return filepath.Join(corpus.RunsFolder, fmt.Sprintf("%s-%s-%06x%s", kind, time.Now().Format("20060102-150405"), rand.N(1<<24), extension))
}

// sayWhere names the file wherever the report will not.
func (f *runFlags) sayWhere(interrupted bool, report reportFlags) {
	if interrupted {
		console.warn(fmt.Sprintf("interrupted; to continue, repeat the command with --out %s --resume", f.out))
	} else if !f.isNamed && (report.format != "text" || report.transcripts != nil) {
		console.warn("the run is in " + f.out)
	}
}
