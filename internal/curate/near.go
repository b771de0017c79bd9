package curate

import (
	"cmp"
	"slices"
)

// nearPercent is the Jaccard similarity from which two cases are near duplicates.
const nearPercent = 60

const (
	// Each case is compared with at most the larger of minCandidates and
	// totalCandidates/n others. That is all of them in a corpus of up to 10,000,
	// and keeps the time linear in a large one made from a template.
	minCandidates   = 100
	totalCandidates = 100_000_000
)

// nearPairs calls found for the pairs of sets that are near duplicates, except
// those for which wanted is false. It reports whether it tried every pair that
// could be one.
//
// Two similar sets must share one of their rarest elements, so only those are
// indexed (the prefix filter of Bayardo, Ma and Srikant).
func nearPairs(sets [][]uint32, wanted func(a, b int32) bool, found func(a, b int32)) (exhaustive bool) {
	rarity := gramCounts(sets)
	budget := max(minCandidates, totalCandidates/max(len(sets), 1))
	index := map[uint32][]int32{}
	lastTried := make([]int32, len(sets))
	var byRarity []uint32

	exhaustive = true
	for i, set := range sets {
		b, left := int32(i), budget
		byRarity = append(byRarity[:0], set...)
		slices.SortFunc(byRarity, func(x, y uint32) int { return cmp.Or(cmp.Compare(rarity(x), rarity(y)), cmp.Compare(x, y)) })
		mustShare := (len(set)*nearPercent + 99) / 100

		for _, gram := range byRarity[:len(set)-mustShare+1] {
			if rarity(gram) == 1 {
				continue
			}
			for _, a := range slices.Backward(index[gram]) {
				if left == 0 {
					exhaustive = false
					break
				}
				if lastTried[a] == b+1 {
					continue
				}
				lastTried[a] = b + 1
				left--
				if wanted(a, b) && areNear(sets[a], set) {
					found(a, b)
				}
			}
			index[gram] = append(index[gram], b)
		}
	}
	return exhaustive
}

// gramCounts estimates in how many sets each gram is, never too few.
func gramCounts(sets [][]uint32) func(gram uint32) uint16 {
	size := 1
	for _, set := range sets {
		size += 2 * len(set)
	}
	counts := make([]uint16, min(size, 1<<26))
	slot := func(gram uint32) *uint16 { return &counts[uint64(gram)*uint64(len(counts))>>32] }
	for _, set := range sets {
		for _, gram := range set {
			if count := slot(gram); *count < 1<<16-1 {
				*count++
			}
		}
	}
	return func(gram uint32) uint16 { return *slot(gram) }
}

// areNear takes sorted sets.
func areNear(a, b []uint32) bool {
	if 100*min(len(a), len(b)) < nearPercent*max(len(a), len(b)) {
		return false
	}
	shared := 0
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i] < b[j]:
			i++
		case a[i] > b[j]:
			j++
		default:
			shared, i, j = shared+1, i+1, j+1
		}
	}
	return 100*shared >= nearPercent*(len(a)+len(b)-shared)
}
