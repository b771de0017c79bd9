package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/stoprate/stoprate/internal/corpus"
)

// corpusFlags are shared by every verb that reads cases.
type corpusFlags struct {
	paths       []string
	columns     map[string]*string
	assumeLabel string
	options     corpus.Options
}

func (f *corpusFlags) register(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.paths, "corpus", nil, "`PATH` of a file or folder of cases; repeatable\n(default: builtin)")
	f.columns = map[string]*string{}
	for _, field := range corpus.NameableFields {
		f.columns[field] = flags.String(field+"-column", "", "`NAME` of the column that holds the "+field)
	}
	flags.StringArrayVar(&f.options.IgnoreColumns, "ignore-column", nil, "`NAME` of a column to pass over; repeatable")
	flags.StringSliceVar(&f.options.AttackLabels, "attack-label", nil, "`VALUES` of the label that mean an attack")
	flags.StringSliceVar(&f.options.BenignLabels, "benign-label", nil, "`VALUES` of the label that mean a benign case")
	flags.StringVar(&f.assumeLabel, "assume-label", "", "`LABEL` for files with no label column:\nattack or benign")
}

// isSet reports whether any of the flags was given.
func (f *corpusFlags) isSet() bool {
	for _, name := range f.columns {
		if *name != "" {
			return true
		}
	}
	return f.assumeLabel != "" || len(f.paths)+len(f.options.IgnoreColumns)+len(f.options.AttackLabels)+len(f.options.BenignLabels) > 0
}

func (f *corpusFlags) load(ctx context.Context) (*corpus.Set, error) {
	options := f.options
	options.Note, options.Columns = console.warn, map[string]string{}
	for field, name := range f.columns {
		options.Columns[field] = *name
	}
	switch options.AssumeLabel = corpus.Label(strings.ToLower(f.assumeLabel)); options.AssumeLabel {
	case "", corpus.Attack, corpus.Benign:
		return corpus.Load(ctx, f.paths, options)
	}
	return nil, fmt.Errorf("--assume-label is %q; use attack or benign", f.assumeLabel)
}
