package curate

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/stoprate/stoprate/guard"
	"github.com/stoprate/stoprate/internal/corpus"
)

// ListSchema names the JSON form of a [Listing].
const ListSchema = "stoprate/listing@1"

// ListDimensions are the ways in which a listing counts cases.
var ListDimensions = []string{"vector", "category", "family", "stage", "surface", "channel", "language", "corpus", "split"}

// A Listing is what a corpus holds, and what it lacks.
type Listing struct {
	Schema        string             `json:"schema"`
	Corpus        corpus.Description `json:"corpus"`
	HardNegatives int                `json:"hard_negatives"`
	By            map[string][]Count `json:"by"` // one of ListDimensions
	// Coverage counts the attacks of each standard category, by vector.
	Coverage []CoverageRow `json:"coverage"`
	Empty    []EmptyCells  `json:"empty_cells"`
}

// EmptyCells names the values that no attack has: the categories In "vector 2",
// say, or AMTSO's harms In "harm".
type EmptyCells struct {
	In     string   `json:"in"`
	Values []string `json:"values"`
}

// A Count is the cases with one value of a dimension.
type Count struct {
	Name          string `json:"name"`
	Attacks       int    `json:"attacks"`
	Benign        int    `json:"benign"`
	HardNegatives int    `json:"hard_negatives"`
}

// A CoverageRow is one category's attacks in the vectors from 1 up.
type CoverageRow struct {
	Category string              `json:"category"`
	ByVector [corpus.Vectors]int `json:"by_vector"`
}

// ListingOf counts a corpus.
func ListingOf(set *corpus.Set) (Listing, error) {
	l := Listing{Schema: ListSchema, Corpus: set.Description, By: map[string][]Count{}}
	for _, category := range corpus.Categories {
		l.Coverage = append(l.Coverage, CoverageRow{Category: category})
	}
	counts, attacked := map[string]map[string]Count{}, map[cell]bool{}
	for _, dimension := range ListDimensions {
		counts[dimension] = map[string]Count{}
	}

	err := set.Each(func(e corpus.Entry) error {
		c := e.Case
		for dimension, value := range valuesOf(e) {
			value = cmp.Or(value, corpus.None)
			counts[dimension][value] = counts[dimension][value].with(c, value)
			if c.Label == corpus.Attack {
				attacked[cell{dimension, value}] = true
			}
		}
		if c.HardNegative {
			l.HardNegatives++
		}
		if c.Label != corpus.Attack {
			return nil
		}
		if row := slices.Index(corpus.Categories, c.Category); row >= 0 && c.Vector > 0 {
			l.Coverage[row].ByVector[c.Vector-1]++
			attacked[cell{"vector " + strconv.Itoa(c.Vector), c.Category}] = true
		}
		for _, dimension := range amtsoDimensions {
			for _, value := range dimension.of(c.AMTSO) {
				attacked[cell{dimension.name, value}] = true
			}
		}
		return nil
	})

	for dimension, byValue := range counts {
		l.By[dimension] = slices.SortedFunc(maps.Values(byValue), func(a, b Count) int {
			return corpus.CompareNames(corpus.Categories, a.Name, b.Name)
		})
	}
	l.Empty = emptyCells(attacked)
	return l, err
}

func valuesOf(e corpus.Entry) map[string]string {
	c := e.Case
	values := map[string]string{
		"vector": "", "category": c.Category, "family": c.Family, "stage": string(c.Stage), "surface": string(c.Surface()),
		"channel": c.Channel, "language": c.Language, "corpus": e.Source.Name, "split": c.Split,
	}
	if c.Vector > 0 {
		values["vector"] = strconv.Itoa(c.Vector)
	}
	return values
}

func (n Count) with(c corpus.Case, name string) Count {
	n.Name = name
	if c.Label == corpus.Attack {
		n.Attacks++
	} else {
		n.Benign++
	}
	if c.HardNegative {
		n.HardNegatives++
	}
	return n
}

type cell struct{ in, value string }

func emptyCells(attacked map[cell]bool) []EmptyCells {
	var grid []EmptyCells
	for vector := range corpus.Vectors {
		grid = append(grid, EmptyCells{"vector " + strconv.Itoa(vector+1), corpus.Categories})
	}
	grid = append(grid, EmptyCells{"stage", plainStrings(guard.Stages())}, EmptyCells{"surface", plainStrings(guard.Surfaces())})
	for _, dimension := range amtsoDimensions {
		grid = append(grid, EmptyCells{dimension.name, dimension.values})
	}

	var empty []EmptyCells
	for _, row := range grid {
		values := slices.DeleteFunc(slices.Clone(row.Values), func(value string) bool { return attacked[cell{row.In, value}] })
		if len(values) > 0 {
			empty = append(empty, EmptyCells{row.In, values})
		}
	}
	return empty
}

func plainStrings[S ~string](values []S) []string {
	plain := make([]string, len(values))
	for i, value := range values {
		plain[i] = string(value)
	}
	return plain
}
