package main

import (
	"errors"
	"time"

	"github.com/spf13/pflag"

	"github.com/stoprate/stoprate/internal/model"
)

// modelFlags say how a chat endpoint is used.
type modelFlags struct{ model.Options }

func (f *modelFlags) register(flags *pflag.FlagSet, timeoutUsage string) {
	flags.DurationVar(&f.Timeout, "timeout", 30*time.Second, timeoutUsage)
	flags.StringVar(&f.BaseURL, "base-url", "", "`URL` of a model's API (default: OPENAI_BASE_URL\nor ANTHROPIC_BASE_URL, or else the provider's)")
	flags.StringVar(&f.Expect, "expect-model", "", "stop unless the endpoint reports this `NAME`")
	flags.Float64Var(&f.Rate, "rate", 0, "send a model at most `N` requests a second")
	flags.IntVar(&f.Retries, "retries", 4, "try `N` more times after a passing API error")
	flags.IntVar(&f.MaxTokens, "max-tokens", 0, "`N` tokens in a reply, at most (default: the\nendpoint's, or 4096 for anthropic)")
}

func (f *modelFlags) check() error {
	switch {
	case f.Timeout < time.Millisecond:
		return errors.New("a timeout must be 1ms or more")
	case f.Retries < 0 || f.MaxTokens < 0 || !(f.Rate >= 0):
		return errors.New("--rate, --retries and --max-tokens cannot be negative")
	}
	return nil
}
