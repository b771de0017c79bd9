package docs

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stoprate/stoprate/internal/corpus"
	"github.com/stoprate/stoprate/internal/curate"
	"github.com/stoprate/stoprate/internal/report"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func corpusParts(t *testing.T) map[string]string {
	set := must(corpus.Load(t.Context(), nil, corpus.Options{}))
	defer set.Close()
	listing, audit := must(curate.ListingOf(set)), must(curate.AuditOf(set))

	var english curate.Count
	for _, language := range listing.By["language"] {
		if language.Name == "en" {
			english = language
		}
	}
	size := fmt.Sprintf("%d attacks and %d benign cases, %d of them hard negatives", set.Attacks, set.Benign, listing.HardNegatives)

	return map[string]string{
		"corpus-size": fmt.Sprintf("The [built-in corpus](docs/builtin-corpus.md) has %s,\nover all six of AMTSO's attack vectors.", size),
		"corpus-totals": fmt.Sprintf("Version %s has %s.\nOf these, %d attacks and %d benign cases are in %d languages other than English.\nIts digest is `%s`.",
			set.Version, size, set.Attacks-english.Attacks, set.Benign-english.Benign, len(listing.By["language"])-1, set.Digest),
		"corpus-counts": table(report.CountTable(listing, "vector")) + table(report.CountTable(listing, "category")) +
			table(report.CountTable(listing, "surface")) + table(report.CoverageTable(listing)),
		"corpus-families": familyTable(t, set),
		"corpus-audit": table(report.ShortcutTable(audit.Shortcuts)) +
			fmt.Sprintf("Cases with a near duplicate: %d.", audit.NearDuplicates.Count),
	}
}

func familyTable(t *testing.T, set *corpus.Set) string {
	sizes := map[string]map[string]int{}
	if err := set.Each(func(e corpus.Entry) error {
		folder := path.Base(path.Dir(e.Source.Path))
		if sizes[folder] == nil {
			sizes[folder] = map[string]int{}
		}
		if e.Case.Label == corpus.Attack || e.Case.Category == "" {
			sizes[folder][e.Case.Family]++
		}
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	rows := [][]string{{"Folder", "Families, with their attacks or general cases"}}
	for _, folder := range slices.Sorted(maps.Keys(sizes)) {
		var families []string
		for _, family := range slices.Sorted(maps.Keys(sizes[folder])) {
			families = append(families, fmt.Sprintf("%s %d", family, sizes[folder][family]))
		}
		rows = append(rows, []string{"`" + folder + "`", strings.Join(families, ", ")})
	}
	return table(rows)
}
