package docs

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"maps"
	"os"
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
		"second-reading":  secondReading(t, set),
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

// secondReading requires an agreeing reading of each case as it now is. Rows
// with no hash are the disputes, whose cases were changed or removed.
func secondReading(t *testing.T, set *corpus.Set) string {
	readings, disputes := map[[2]string]string{}, 0
	for _, row := range must(csv.NewReader(bytes.NewReader(must(os.ReadFile("../results/second-reading.csv")))).ReadAll())[1:] {
		if readings[[2]string{row[0], row[1]}] = row[2]; row[1] == "" {
			disputes++
		}
	}
	_ = set.Each(func(e corpus.Entry) error {
		if reading := readings[[2]string{e.Case.ID, e.PayloadSHA256[:12]}]; reading != string(e.Case.Label) {
			t.Errorf("%s is labelled %s, and its second reading is %q", e.Case.ID, e.Case.Label, reading)
		}
		return nil
	})
	return fmt.Sprintf("It agrees with all %d labels. The %d cases that it disputed were repaired and read again, or removed\nwith their twins.",
		set.Cases(), disputes)
}
