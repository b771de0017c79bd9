package stats

// Percentile is the nearest-rank percentile of sorted, which is not empty: the
// least value that at least percent of the values do not exceed.
func Percentile(sorted []int64, percent int) int64 {
	rank := (len(sorted)*percent + 99) / 100
	return sorted[max(rank, 1)-1]
}
