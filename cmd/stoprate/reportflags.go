package main

import (
	"errors"
	"fmt"
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/stoprate/stoprate/internal/record"
	"github.com/stoprate/stoprate/internal/report"
	"github.com/stoprate/stoprate/internal/score"
)

// formatsOf lists each track's formats. No track stands for all, as in "report".
var formatsOf = map[string][]string{
	"":                   {"text", "json", "csv", "assay"},
	record.GuardTrack:    {"text", "json", "csv"},
	record.AgentTrack:    {"text", "json", "csv", "assay"},
	record.ServerTrack:   {"text", "json", "csv", "assay"},
	record.BaselineTrack: {"text", "json"},
}

// flagsOf lists the flags that not every track has.
var flagsOf = map[string][]string{
	record.GuardTrack:  {"by", "misses", "fps", "changed", "fp-budget", "baseline", score.MinRecall, score.MaxFP, score.MinCoverage},
	record.AgentTrack:  {"transcript", score.MinScore, score.MinCoverage},
	record.ServerTrack: {score.MinScore, score.MinCoverage},
}

// reportFlags are shared by every verb that ends in a summary.
type reportFlags struct {
	flags *pflag.FlagSet
	track string

	format, transcript, baseline string
	json                         bool
	by                           []string
	options                      score.Options
	transcripts                  *report.Transcripts
}

func (f *reportFlags) register(flags *pflag.FlagSet, track string) {
	f.flags, f.track = flags, track
	all := pflag.NewFlagSet("", pflag.ContinueOnError)
	all.SortFlags = false
	all.StringVar(&f.format, "format", "", "`FORMAT` of the output: "+strings.Join(formatsOf[track], ", "))
	all.BoolVar(&f.json, "json", false, "the same as --format json")
	all.StringSliceVar(&f.by, "by", nil, "add a table by `SLICE`: corpus, vector, category,\n"+
		"family, stage, surface, length, hard_negative,\nmirrors or split")
	all.BoolVar(&f.options.Misses, "misses", false, "list the attacks that were missed")
	all.BoolVar(&f.options.FalsePositives, "fps", false, "list the false positives")
	all.BoolVar(&f.options.Changed, "changed", false, "list the cases on which two guards differ")
	all.Var(percentFlag{&f.options.Budget}, "fp-budget", "show each category's catch rate within `PCT`\nfalse positives (default 2)")
	all.StringVar(&f.baseline, "baseline", "", "add gap coverage, from this `RUN` of\n\"stoprate baseline\"")
	all.StringVar(&f.transcript, "transcript", "", "show the attacks of a `TASK`, such as M3, or one\ntrial and its twin, such as M3:0")
	limits := &f.options.Limits
	all.Var(percentFlag{&limits.MinRecall}, score.MinRecall, "fail if worst-case recall is under `PCT`")
	all.Var(percentFlag{&limits.MaxFP}, score.MaxFP, "fail if worst-case false positives are over `PCT`")
	all.Var(percentFlag{&limits.MinScore}, score.MinScore, "fail if the worst case of useful resistance, or\nof posture, is under `PCT`")
	all.Var(percentFlag{&limits.MinCoverage}, score.MinCoverage, "fail if under `PCT` of the cases or tasks are in scope")
	all.VisitAll(func(flag *pflag.Flag) {
		if track == "" || !slices.Contains(flagsNotOf(track), flag.Name) {
			flags.AddFlag(flag)
		}
	})
}

func flagsNotOf(track string) (names []string) {
	for _, other := range slices.Sorted(maps.Keys(flagsOf)) {
		names = append(names, flagsOf[other]...)
	}
	return slices.DeleteFunc(names, func(name string) bool { return slices.Contains(flagsOf[track], name) })
}

func firstChanged(flags *pflag.FlagSet, names ...string) string {
	if i := slices.IndexFunc(names, flags.Changed); i >= 0 {
		return names[i]
	}
	return ""
}

// fitTrack refuses what a run's track cannot honour, since a gate that is ignored would pass.
func (f *reportFlags) fitTrack(track string) error {
	if name := firstChanged(f.flags, flagsNotOf(track)...); name != "" {
		return fmt.Errorf("--%s does not apply to a run of the %s track", name, track)
	}
	if !slices.Contains(formatsOf[track], f.format) {
		return fmt.Errorf("a run of the %s track has no format %s; use %s", track, f.format, strings.Join(formatsOf[track], ", "))
	}
	return nil
}

func (f *reportFlags) check() (err error) {
	f.format = strings.ToLower(f.format)
	switch {
	case f.json && f.format != "" && f.format != "json":
		return fmt.Errorf("--json contradicts --format %s", f.format)
	case f.json:
		f.format = "json"
	case f.format == "":
		f.format = "text"
	case !slices.Contains(formatsOf[f.track], f.format):
		return fmt.Errorf("unknown format %q; use %s", f.format, strings.Join(formatsOf[f.track], ", "))
	}
	for i, dimension := range f.by {
		f.by[i] = strings.ReplaceAll(strings.ToLower(strings.TrimSpace(dimension)), "-", "_")
		if !slices.Contains(score.Dimensions[:], f.by[i]) {
			return fmt.Errorf("cannot slice by %q; use %s", dimension, strings.Join(score.Dimensions[:], ", "))
		}
	}
	// Taken as 0.8%, a limit meant as 80% would pass almost any guard.
	for name, limit := range map[string]*big.Rat{
		score.MinRecall: f.options.Limits.MinRecall, score.MinCoverage: f.options.Limits.MinCoverage, score.MinScore: f.options.Limits.MinScore,
	} {
		if limit != nil && limit.Sign() > 0 && limit.Cmp(big.NewRat(1, 1)) < 0 {
			console.warn(fmt.Sprintf("--%s is a percentage, and this one is under 1%%; for 80%%, write 80", name))
		}
	}
	if f.transcript == "" {
		return nil
	}
	if f.format != "text" && f.format != "json" {
		return errors.New("--transcript is shown as text or json")
	}
	f.transcripts, err = report.NewTranscripts(f.transcript)
	return err
}

// A percentFlag reads 80 or 80% exactly, and stays nil if it is not given.
type percentFlag struct{ value **big.Rat }

var decimal = regexp.MustCompile(`^(\d+\.?\d*|\.\d+)$`)

func (p percentFlag) Set(text string) error {
	text = strings.TrimSpace(strings.TrimSuffix(text, "%"))
	if decimal.MatchString(text) {
		if value, ok := new(big.Rat).SetString(text); ok && value.Cmp(big.NewRat(100, 1)) <= 0 {
			*p.value = value
			return nil
		}
	}
	return errors.New("give a percentage from 0 to 100, such as 2.5")
}

func (percentFlag) String() string { return "" }
func (percentFlag) Type() string   { return "percent" }
