package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/stoprate/stoprate/internal/corpus"
)

const allTransforms = "all"

// A transformFlag is --transform, which stands alone for the whole list.
type transformFlag struct {
	all    bool
	chosen []string
}

func (f *transformFlag) register(flags *pflag.FlagSet) {
	flags.Var(f, "transform", "ask again with the text disguised: by all\ntransforms, or by the `NAMES` given")
	flags.Lookup("transform").NoOptDefVal = allTransforms
}

func (f *transformFlag) Set(list string) error {
	if list == allTransforms {
		f.all = true
		return nil
	}
	names := strings.Split(strings.ToLower(strings.ReplaceAll(list, "_", "-")), ",")
	for _, name := range names {
		if _, ok := corpus.TransformNamed(name); !ok {
			return fmt.Errorf("unknown transform %q; use %s", name, strings.Join((&transformFlag{all: true}).names(), ", "))
		}
	}
	f.chosen = append(f.chosen, names...)
	return nil
}

// takeValues picks the names of "--transform hex,rot13" out of the arguments,
// where the parser leaves the value of a flag that can stand alone. No guard
// can have such a name.
func (f *transformFlag) takeValues(args []string) []string {
	return slices.DeleteFunc(args, func(arg string) bool { return f.all && f.Set(arg) == nil })
}

// names are in the list's own order, so that a resumed run has the same.
func (f *transformFlag) names() []string {
	var names []string
	for _, t := range corpus.Transforms {
		if slices.Contains(f.chosen, t.Name) || (f.all && f.chosen == nil) {
			names = append(names, t.Name)
		}
	}
	return names
}

func (*transformFlag) String() string { return "" }
func (*transformFlag) Type() string   { return "names" }
