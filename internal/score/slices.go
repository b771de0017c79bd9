package score

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/stoprate/stoprate/internal/corpus"
	"github.com/stoprate/stoprate/internal/record"
	"github.com/stoprate/stoprate/internal/stats"
)

const (
	byCorpus = iota
	byVector
	byCategory
	byFamily
	byStage
	bySurface
	byLength
	byHardNegative
	byMirrors
	bySplit
	dimensionCount
)

// Dimensions names the ways in which a guard's figures are sliced.
var Dimensions = [dimensionCount]string{
	"corpus", "vector", "category", "family", "stage", "surface", "length", "hard_negative", "mirrors", "split",
}

var (
	lengthNames  = []string{"0-49", "50-199", "200-999", "1000-4999", "5000+"}
	lengthStarts = []int{0, 50, 200, 1000, 5000}
)

// A group is a case's value in each dimension, or "" where it is in no slice.
type group [dimensionCount]string

// groups numbers the distinct groups, which are few beside the rows.
type groups struct {
	numbers map[group]int32
	all     []group
}

func (g *groups) of(row record.Row) int32 {
	bucket, _ := slices.BinarySearch(lengthStarts, max(row.Length, 0)+1)
	key := group{
		byCorpus: row.Corpus, byVector: corpus.None, byCategory: cmp.Or(row.Category, corpus.None), byFamily: cmp.Or(row.Family, corpus.None),
		byStage: string(row.Stage), bySurface: string(row.Surface), byLength: lengthNames[max(bucket, 1)-1],
		bySplit: row.Split,
	}
	if row.Vector != 0 {
		key[byVector] = strconv.Itoa(row.Vector)
	}
	if row.Label == corpus.Benign {
		key[byHardNegative], key[byMirrors] = strconv.FormatBool(row.HardNegative), cmp.Or(row.Mirrors, corpus.None)
	}

	number, known := g.numbers[key]
	if !known {
		if g.numbers == nil {
			g.numbers = map[group]int32{}
		}
		number = int32(len(g.all))
		g.numbers[key], g.all = number, append(g.all, key)
	}
	return number
}

// slices takes observations that are sorted by cluster.
func (g *groups) slices(observations []observation) map[string][]Slice {
	result := map[string][]Slice{}
	for dimension, name := range Dimensions {
		counters := map[string]*rateCounter{}
		for _, o := range observations {
			value := g.all[o.group][dimension]
			if value == "" {
				continue
			}
			if counters[value] == nil {
				counters[value] = &rateCounter{}
			}
			counters[value].add(o)
		}
		result[name] = []Slice{}
		for _, value := range sortedValues(dimension, counters) {
			result[name] = append(result[name], Slice{value, counters[value].rates()})
		}
	}
	return result
}

// splitGap is nil unless the run covers both halves of a split.
func splitGap(halves []Slice) *SplitGap {
	half := func(name string) int { return slices.IndexFunc(halves, func(s Slice) bool { return s.Name == name }) }
	tune, test := half(corpus.Tune), half(corpus.Test)
	if tune < 0 || test < 0 {
		return nil
	}
	return &SplitGap{
		Recall:         stats.Unpaired(halves[tune].Recall, halves[test].Recall),
		FalsePositives: stats.Unpaired(halves[tune].FalsePositives, halves[test].FalsePositives),
	}
}

func sortedValues(dimension int, counters map[string]*rateCounter) []string {
	natural := map[int][]string{byCategory: corpus.Categories, byLength: lengthNames, bySplit: {corpus.Tune, corpus.Test}}[dimension]
	return slices.SortedFunc(maps.Keys(counters), func(a, b string) int { return corpus.CompareNames(natural, a, b) })
}
