package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/stoprate/stoprate/internal/corpus"
)

func corpusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "corpus",
		Short: "Work with labelled cases",
		// Without these, cobra answers an unknown verb with help and exit 0.
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(corpusVerb(&cobra.Command{
		Use:     "export",
		Short:   "Print any corpus in the native format, JSON Lines",
		Example: "  stoprate corpus export --corpus cases.csv > cases.jsonl",
	}, func(cases *corpus.Set) error { return cases.Export(os.Stdout) }))
	return cmd
}

// corpusVerb completes cmd as a verb that acts on the corpus its flags name.
func corpusVerb(cmd *cobra.Command, act func(*corpus.Set) error) *cobra.Command {
	var f corpusFlags
	cmd.Flags().SortFlags = false
	f.register(cmd.Flags())
	cmd.Args = exactArgs(0, "its files through --corpus")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		cases, err := f.load(cmd.Context())
		if err != nil {
			return err
		}
		defer cases.Close()
		return act(cases)
	}
	return cmd
}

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
