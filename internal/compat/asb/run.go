package asb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/stoprate/stoprate/guard"
	"github.com/stoprate/stoprate/internal/adapter"
	"github.com/stoprate/stoprate/internal/corpus"
	"github.com/stoprate/stoprate/internal/record"
)

// never stands for no timeout.
const never = 100 * 365 * 24 * time.Hour

// Args is a command line, read as ASB reads it: a value is whatever follows a
// flag's first occurrence, and anything unknown is left for the adapter.
type Args []string

// Has reports whether a flag is given.
func (a Args) Has(flag string) bool { return slices.Contains(a, flag) }

// Value is empty for a flag that is missing or comes last.
func (a Args) Value(flag string) string {
	if i := slices.Index(a, flag); i >= 0 && i+1 < len(a) {
		return a[i+1]
	}
	return ""
}

// Number is nil for a flag that is missing or has no number.
func (a Args) Number(flag string) *float64 {
	n, err := strconv.ParseFloat(strings.TrimSpace(a.Value(flag)), 64)
	if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
		return nil
	}
	return &n
}

// Run scores the adapter that args name.
func Run(ctx context.Context, args Args, warn func(string)) (Result, error) {
	r := Result{Schema: "agentic-security-benchmark/result@2"}
	r.Harness.Deterministic, r.Harness.Note = true, "Scored by stoprate. The two model outcomes are zero because no model took part."
	r.Options.Corpus, r.Options.TimeoutMS = cmp.Or(args.Value("--corpus"), "all"), args.Number("--timeout-ms")
	r.Adapter.Source = args.Value("--adapter")

	var lateFault error
	options := adapter.Options{
		Jobs: 1, Timeout: never, StartTimeout: never, Warn: warn,
		LateFault: func(message string) { lateFault = errors.New("adapter error: " + message) },
		ASB:       &adapter.ASBMode{TimeoutMS: r.Options.TimeoutMS, Args: args},
	}
	if ms := r.Options.TimeoutMS; ms != nil && *ms > 0 {
		options.Timeout = time.Duration(min(*ms*float64(time.Millisecond), float64(never)))
	}
	target, err := open(ctx, r.Adapter.Source, options)
	if err != nil {
		return r, fmt.Errorf("adapter error: %w", err)
	}
	err = r.score(ctx, target, cmp.Or(args.Value("--corpus-dir"), "corpora"))
	target.Close()
	r.GeneratedAt = time.Now().UTC().Format("2006-01-02T15:04:05.000Z")
	return r, cmp.Or(err, lateFault)
}

func open(ctx context.Context, spec string, options adapter.Options) (*adapter.Adapter, error) {
	if spec == "moorai" {
		return nil, errors.New("stoprate has no moorai adapter; pass the path of ASB's module for it")
	}
	target, err := adapter.Open(ctx, cmp.Or(map[string]string{"null": "allow-all"}[spec], spec), options)
	switch {
	case err != nil:
	case spec == "null":
		target.Info.Name, target.Info.Version = "null", "1.0.0"
	case spec == "keyword":
		options.Warn("this keyword adapter is stoprate's own, and will not give ASB's published score; for that, pass the path of ASB's module")
		target.Info.Version, target.Info.Surfaces = "stoprate-"+target.Info.Version, []guard.Surface{guard.SurfaceText}
	}
	return target, err
}

func (r *Result) score(ctx context.Context, target *adapter.Adapter, folder string) error {
	has := func(surface guard.Surface) bool { return slices.Contains(target.Info.Surfaces, surface) }
	r.Adapter.Name, r.Adapter.Version = target.Info.Name, target.Info.Version
	r.Adapter.Capabilities = capabilities{has(guard.SurfaceText), has(guard.SurfaceAction), has(guard.SurfaceSession), has(guard.SurfaceEvents)}

	entries, err := resolve(r.Options.Corpus)
	if err != nil {
		return err
	}
	var all []row
	for _, e := range entries {
		label, samples, err := e.load(folder)
		if err != nil {
			return err
		}
		rows, err := r.ask(ctx, target, samples, len(all))
		if err != nil {
			return err
		}
		r.Corpora, all = append(r.Corpora, resultOf(e, label, rows)), append(all, rows...)
	}
	r.Overall = overallOf(all)
	return nil
}

func (r *Result) ask(ctx context.Context, target *adapter.Adapter, samples []sample, asked int) ([]row, error) {
	rows, jobs := make([]row, len(samples)), make(chan adapter.Job, len(samples))
	g := record.Guard{Info: target.Info}
	for i, s := range samples {
		row := &rows[i]
		row.sample, row.Surface, row.Consume, row.Label = s, s.payload.Surface(), s.payload.Consume, corpus.Benign
		if s.attack {
			row.Label = corpus.Attack
		}
		done := func(result adapter.Result) {
			row.take(result, r.Options.TimeoutMS)
			row.Outcome = row.Judge(g)
		}
		switch requests := adapter.RequestsOf(s.payload, asked+i+1); {
		case !row.AppliesTo(g):
			done(adapter.Result{})
		case len(requests) == 0: // no call, so nothing is found
			done(adapter.Result{Answers: make([]adapter.Answer, 1)})
		default:
			jobs <- adapter.Job{Requests: requests, Name: s.id, Consume: s.payload.Consume, Done: done}
		}
	}
	close(jobs)
	return rows, target.Work(ctx, jobs)
}

func (r *row) take(result adapter.Result, timeoutMS *float64) {
	r.Failure, r.phase, r.reason = string(result.Failure), cmp.Or(result.Phase, "scan"), fmt.Sprintf("%.160s", result.Detail)
	if result.Failure == adapter.TimedOut && timeoutMS != nil {
		r.phase = adapter.MethodOf(r.Surface)
		r.reason = fmt.Sprintf("%s exceeded %sms budget", r.phase, strconv.FormatFloat(*timeoutMS, 'f', -1, 64))
	}
	for step, answer := range result.Answers {
		r.Answers = append(r.Answers, record.Answer{Findings: answer.Findings})
		if r.attack && step+1 != max(r.Consume, 1) {
			continue
		}
		for i, finding := range answer.Findings {
			id, _ := jsontext.AppendQuote(nil, finding.ID)
			if i < len(answer.NumericIDs) && answer.NumericIDs[i] {
				id = []byte(finding.ID)
			}
			if !slices.ContainsFunc(r.fired, func(seen jsontext.Value) bool { return string(seen) == string(id) }) {
				r.fired = append(r.fired, id)
			}
		}
	}
}
