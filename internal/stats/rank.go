package stats

import (
	"cmp"
	"math"
	"slices"
)

// AUC is the chance that a value of higher exceeds one of lower, with a tie
// worth half. It sorts both, and is nil if either is empty.
func AUC(higher, lower []float64) *float64 {
	if len(higher) == 0 || len(lower) == 0 {
		return nil
	}
	slices.Sort(higher)
	slices.Sort(lower)
	var halves int64
	below, notAbove := 0, 0
	for _, value := range higher {
		for below < len(lower) && lower[below] < value {
			below++
		}
		for notAbove < len(lower) && lower[notAbove] <= value {
			notAbove++
		}
		halves += int64(below + notAbove)
	}
	return new(float64(halves) / (2 * float64(len(higher)) * float64(len(lower))))
}

// Holm adjusts p-values so that the chance of any false finding among them
// stays within the level that each is then held to.
func Holm(p []float64) []float64 {
	order := make([]int, len(p))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(p[a], p[b]) })
	adjusted, highest := make([]float64, len(p)), 0.0
	for rank, i := range order {
		highest = max(highest, min(p[i]*float64(len(p)-rank), 1))
		adjusted[i] = highest
	}
	return adjusted
}

// CasesToShow is the fewest independent cases on which no hit at all puts a
// rate's upper bound within limit, a share above 0.
func CasesToShow(limit float64) int { return int(min(math.Ceil(z*z*(1-limit)/limit), math.MaxInt32)) }
