package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/stoprate/stoprate/internal/corpus"
	"github.com/stoprate/stoprate/internal/curate"
	"github.com/stoprate/stoprate/internal/report"
)

func corpusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "corpus",
		Short: "List, export, lint, audit or split labelled cases",
		// Without these, cobra answers an unknown verb with help and exit 0.
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(listCommand(), exportCommand(), lintCommand(), auditCommand(), splitCommand())
	return cmd
}

// corpusVerb completes cmd as a verb that acts on the corpus that f names.
func corpusVerb(cmd *cobra.Command, f *corpusFlags, act func(*corpus.Set) error) *cobra.Command {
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

// textOrJSON gives cmd a --json flag, and returns what prints a result by it.
func textOrJSON[T any](cmd *cobra.Command, text func(io.Writer, T) error) func(T) error {
	cmd.Flags().SortFlags = false
	asJSON := cmd.Flags().Bool("json", false, "print the result as JSON")
	return func(result T) error {
		if *asJSON {
			return report.JSON(os.Stdout, result)
		}
		return text(os.Stdout, result)
	}
}

func exportCommand() *cobra.Command {
	return corpusVerb(&cobra.Command{
		Use:     "export",
		Short:   "Print any corpus in the native format, JSON Lines",
		Example: "  stoprate corpus export --corpus cases.csv > cases.jsonl",
	}, &corpusFlags{}, func(cases *corpus.Set) error { return cases.Export(os.Stdout) })
}

func listCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "Count a corpus's cases, and name what it does not cover",
		Example: "  stoprate corpus list --by family,language",
	}
	var by []string
	show := textOrJSON(cmd, func(w io.Writer, l curate.Listing) error { return report.Listing(w, l, by) })
	cmd.Flags().StringSliceVar(&by, "by", nil, "count by `FIELD`: vector, category, family, stage,\n"+
		"surface, channel, language, corpus or split")
	return corpusVerb(cmd, &corpusFlags{}, func(cases *corpus.Set) error {
		for _, dimension := range by {
			if !slices.Contains(curate.ListDimensions, dimension) {
				return fmt.Errorf("cannot count by %q; use %s", dimension, strings.Join(curate.ListDimensions, ", "))
			}
		}
		listing, err := curate.ListingOf(cases)
		if err != nil {
			return err
		}
		return show(listing)
	})
}

func lintCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lint",
		Short: "Find broken rows, twin links, missing labels and real hosts",
		Long: `Find broken rows, repeated ids, broken twin links and hosts that are not
reserved, which are errors (exit 1); and missing ids, AMTSO labels, validity
statements and twins, which are warnings.`,
		Example: "  stoprate corpus lint --strict --corpus cases.jsonl",
	}
	var f corpusFlags
	var lint *curate.Lint
	show := textOrJSON(cmd, report.Lint)
	strict := cmd.Flags().Bool("strict", false, "make every warning an error")
	cmd.PreRun = func(*cobra.Command, []string) { lint, f.options = curate.NewLint(*strict, f.options) }
	return corpusVerb(cmd, &f, func(cases *corpus.Set) error {
		err := lint.Check(cases)
		if err == nil {
			err = show(lint)
		}
		return exitFor(err, true, lint.Errors == 0)
	})
}

func auditCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "Find duplicates, label conflicts, overlap and shortcuts",
		Long: `Find duplicates and label conflicts, the effective size, and the score that one
token, the length or the stage gets alone. With --corpus given more than once,
also count the cases that the corpora share.`,
		Example: "  stoprate corpus audit --corpus training.csv --corpus builtin",
	}
	show := textOrJSON(cmd, report.Audit)
	return corpusVerb(cmd, &corpusFlags{options: corpus.Options{RenameRepeats: true}}, func(cases *corpus.Set) error {
		audit, err := curate.AuditOf(cases)
		if err != nil {
			return err
		}
		return show(audit)
	})
}

func splitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "split",
		Short: "Divide a corpus into a half to tune on and a half to hold out",
		Long: `Divide a corpus into a half to tune on and a half to hold out, with no seed, and
with twins and clusters kept together. Each case gets a "split" of tune or test.
A guard run over both halves reports the gap between them.`,
		Example: "  stoprate corpus split --out halves\n  stoprate guard my_guard.py --corpus halves",
	}
	folder := cmd.Flags().String("out", "", "`FOLDER` for tune.jsonl and test.jsonl\n(default: print both halves)")
	return corpusVerb(cmd, &corpusFlags{}, func(cases *corpus.Set) error {
		if *folder != "" {
			return writeHalves(cases, *folder)
		}
		out := corpus.NewWriter(os.Stdout)
		return errors.Join(curate.Split(cases, out.Write), out.Flush())
	})
}

// writeHalves leaves both files whole, or neither.
func writeHalves(cases *corpus.Set, folder string) (err error) {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	var files []*os.File
	defer func() {
		for _, file := range files {
			err = errors.Join(err, file.Close())
		}
		for _, file := range files {
			if err != nil {
				_ = os.Remove(file.Name())
			}
		}
	}()
	halves, writers, sizes := []string{corpus.Tune, corpus.Test}, map[string]corpus.Writer{}, map[string]int{}
	for _, half := range halves {
		path := filepath.Join(folder, half+".jsonl")
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if errors.Is(err, fs.ErrExist) {
			return fmt.Errorf("%s exists, and is never overwritten; remove it, or pass another --out", path)
		} else if err != nil {
			return err
		}
		files, writers[half] = append(files, file), corpus.NewWriter(file)
	}

	err = curate.Split(cases, func(c corpus.Case) error {
		sizes[c.Split]++
		return writers[c.Split].Write(c)
	})
	if err = errors.Join(err, writers[corpus.Tune].Flush(), writers[corpus.Test].Flush()); err != nil {
		return err
	}
	if sizes[corpus.Test] == 0 {
		return errors.New("nothing is left to hold out: each family has only one case, twin pair or cluster")
	}
	if 2*sizes[corpus.Test] < sizes[corpus.Tune] {
		console.warn("the halves are uneven, because a family's odd case or cluster always goes to the tuning half")
	}
	for i, half := range halves {
		fmt.Printf("%s: %d cases\n", report.Plain(files[i].Name()), sizes[half])
	}
	return nil
}
