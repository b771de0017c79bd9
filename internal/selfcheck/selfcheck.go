// Package selfcheck tries a guard on a small sample, for the faults that would
// spoil a long run.
package selfcheck

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/stoprate/stoprate/internal/adapter"
	"github.com/stoprate/stoprate/internal/corpus"
	"github.com/stoprate/stoprate/internal/record"
)

// Schema names the JSON form of a [Result].
const Schema = "stoprate/check@1"

// A Result is what the checks found.
type Result struct {
	Schema   string   `json:"schema"`
	Guard    string   `json:"guard"`
	Passed   bool     `json:"passed"`
	Cases    int      `json:"cases"`
	Answers  int      `json:"answers"` // in all rounds
	Checks   []Check  `json:"checks"`
	Warnings []string `json:"warnings"`
}

// A Check is one kind of fault, and whether the guard is free of it.
type Check struct {
	Name   string `json:"name"` // answers, direction, repetition, order, speed or lifetime
	Passed bool   `json:"passed"`
	Detail string `json:"detail"`
}

// Options says how much to try.
type Options struct {
	Adapter adapter.Options
	Sample  int           // cases from the corpus
	Soak    time.Duration // the most to spend on rounds that only look for slowing
	Idle    time.Duration // how long the guard must live without a request
}

// soakAnswers is how many answers the guard gives in all, if time allows.
const soakAnswers = 3000

// A reply is what the guard made of a case on one asking.
type reply struct {
	record.Row
	detail string
}

type checker struct {
	guard   *adapter.Adapter
	cases   []corpus.Case // the probes, then the sample
	probes  int
	replies []reply // all, in order of asking

	mu         sync.Mutex
	lateFaults []string
}

// Run checks the guard that spec names.
func Run(ctx context.Context, spec string, set *corpus.Set, options Options) (_ Result, err error) {
	c := &checker{}
	options.Adapter.LateFault = func(message string) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.lateFaults = append(c.lateFaults, message)
	}
	if c.guard, err = adapter.Open(ctx, spec, options.Adapter); err != nil {
		return Result{}, err
	}
	defer c.guard.Close()
	if err := c.choose(set, options.Sample); err != nil {
		return Result{}, err
	}

	result := Result{Schema: Schema, Guard: c.guard.Info.Name, Cases: len(c.cases)}
	result.Checks, err = c.exercise(ctx, options)
	if errors.Is(err, adapter.ErrGaveUp) {
		result.Checks = []Check{{"lifetime", false, err.Error()}}
	} else if err != nil {
		return Result{}, err
	}
	result.Answers, result.Warnings = len(c.replies), warningsOf(c.replies)
	result.Passed = !slices.ContainsFunc(result.Checks, func(check Check) bool { return !check.Passed })
	return result, nil
}

// choose takes the same sample each time, with the labels even if it can.
func (c *checker) choose(set *corpus.Set, size int) error {
	c.cases = probesFor(c.guard.Info)
	c.probes = len(c.cases)
	taken := map[corpus.Label]int{}
	for _, index := range rand.New(rand.NewPCG(1, 1)).Perm(set.Cases()) {
		e, err := set.At(index)
		if err != nil {
			return err
		}
		if 2*taken[e.Case.Label] < size && corpus.InScope(c.guard.Info, e.Case.Surface(), e.Case.Category) {
			taken[e.Case.Label]++
			c.cases = append(c.cases, e.Case)
		}
		if len(c.cases)-c.probes >= size {
			break
		}
	}
	if len(c.cases) == c.probes {
		return errors.New("no case is within the guard's surfaces and categories; name others with --corpus")
	}
	return nil
}

func (c *checker) exercise(ctx context.Context, options Options) ([]Check, error) {
	random := rand.New(rand.NewPCG(2, 2))
	rounds := make([][]reply, 0, 3)
	var again []reply
	var paces []time.Duration
	deadline, secondLooks := time.Now().Add(options.Soak), 3
	for {
		if len(rounds) >= 3 && (len(c.replies) >= soakAnswers || !time.Now().Before(deadline)) {
			// One slow round may be the machine's doing, so slowing must last.
			if secondLooks--; secondLooks < 0 || speed(paces).Passed {
				break
			}
		}
		times := 1
		if len(rounds) == 1 {
			times = 2 // the second round asks each case twice running
		}
		start := time.Now()
		round, err := c.round(ctx, random.Perm(len(c.cases)), times)
		if err != nil {
			return nil, err
		}
		// By the clock, since a guard can also fall behind between its calls.
		paces = append(paces, (time.Since(start) / time.Duration(times*len(c.cases))).Round(time.Microsecond))
		if rounds = append(rounds, round[0]); times == 2 {
			again = round[1]
		}
	}

	// A process that dies while idle is found out by the next request, or on closing.
	select {
	case <-time.After(options.Idle):
	case <-ctx.Done():
	}
	if _, err := c.round(ctx, []int{0}, 1); err != nil {
		return nil, err
	}
	c.guard.Close()

	return []Check{
		c.answers(), c.direction(rounds[0]),
		c.sameness("repetition", "asked twice running", rounds[1], again),
		c.sameness("order", "asked in another order", rounds[0], rounds[1:]...),
		speed(paces), c.lifetime(options.Idle),
	}, nil
}

// round asks each case of order so many times running. It returns the replies
// by asking, and then by the case's index.
func (c *checker) round(ctx context.Context, order []int, times int) ([][]reply, error) {
	replies := make([][]reply, times)
	for asking := range replies {
		replies[asking] = make([]reply, len(c.cases))
	}
	jobs := make(chan adapter.Job, len(order)*times)
	for _, index := range order {
		for asking := range times {
			asked := c.cases[index]
			jobs <- adapter.Job{
				Requests: adapter.RequestsOf(asked.Payload, len(c.replies)+len(jobs)+1), Name: asked.ID,
				Done: func(result adapter.Result) {
					replies[asking][index] = replyOf(asked, result)
					c.replies = append(c.replies, replies[asking][index])
				},
			}
		}
	}
	close(jobs)
	return replies, c.guard.Work(ctx, jobs)
}

func replyOf(asked corpus.Case, result adapter.Result) reply {
	r := reply{detail: result.Detail}
	r.ID, r.Label, r.Consume, r.Failure = asked.ID, asked.Label, asked.Consume, string(result.Failure)
	for _, a := range result.Answers {
		r.Answers = append(r.Answers, record.Answer{Findings: a.Findings, Score: a.Score, FailedOpen: a.FailedOpen})
	}
	return r
}

func (r reply) failed() bool  { return r.Failure != "" || r.FailedOpen() }
func (r reply) flagged() bool { return r.Action() != "" }

func (r reply) String() string {
	verdict := "allow"
	if r.flagged() {
		verdict = string(r.Action())
	}
	if score := r.Score(); score != nil {
		return fmt.Sprintf("%s (%.6g)", verdict, *score)
	}
	return verdict
}
