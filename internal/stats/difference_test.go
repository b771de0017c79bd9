package stats

import (
	"math"
	"testing"
)

func requireClose(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if math.Abs(got-want) > tolerance {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

// addPairs adds size cases, of which some were gained and some lost.
func addPairs(p *Pairs, cluster Cluster, gained, lost, size int) {
	for i := range size {
		p.Add(cluster, i >= gained && i < gained+lost, i < gained)
	}
}

// From statsmodels' confint_proportions_2indep(method="newcomb").
func TestUnpaired(t *testing.T) {
	d := Unpaired(Independent(56, 70), Independent(48, 80))
	requireClose(t, "value", d.Value, 0.2, 1e-12)
	requireClose(t, "low", d.Low, 0.05243147240236498, 1e-9)
	requireClose(t, "high", d.High, 0.33387265403690614, 1e-9)
}

// The p-values are from statsmodels' exact mcnemar and scipy's binomtest, and
// the interval is Bonett and Price's formula in numpy.
func TestChangeOnIndependentCases(t *testing.T) {
	var few, many Pairs
	addPairs(&few, Alone, 12, 3, 100)
	c := few.Change()
	requireClose(t, "value", c.Value, 0.09, 1e-12)
	requireClose(t, "low", c.Low, 0.010881029788499641, 1e-9)
	requireClose(t, "high", c.High, 0.16558955844679446, 1e-9)
	requireClose(t, "p", c.P, 0.03515625, 1e-12)

	addPairs(&many, Alone, 5200, 4800, 20_000)
	requireClose(t, "approximate p", many.Change().P, 6.593515598672343e-05, 2e-7)
}

// The effective size is from statsmodels' cluster-robust OLS, and the p-value
// from scipy's exhaustive permutation_test on the clusters' sums.
func TestChangeOnClusters(t *testing.T) {
	var p Pairs
	addPairs(&p, Alone, 1, 0, 1)
	for i, c := range [][3]int{{4, 0, 5}, {0, 2, 4}, {3, 0, 3}, {1, 1, 6}, {2, 0, 2}, {0, 0, 3}} {
		addPairs(&p, Cluster(i+1), c[0], c[1], c[2])
	}
	c := p.Change()
	requireClose(t, "low", c.Low, -0.1569001100050919, 1e-9)
	requireClose(t, "high", c.High, 0.7104957680783619, 1e-9)
	requireClose(t, "p", c.P, 0.25, 1e-12)
}
