package stats

import (
	"math"
	"testing"
)

func requireRate(t *testing.T, got Rate, low, high, effectiveN float64) {
	t.Helper()
	if math.Abs(got.Low-low) > 1e-7 || math.Abs(got.High-high) > 1e-7 || math.Abs(got.EffectiveN-effectiveN) > 1e-6 {
		t.Errorf("got %+v, want %v to %v on %v", got, low, high, effectiveN)
	}
}

// clustered takes each cluster's hits and size.
func clustered(clusters ...[2]int) Rate {
	var c Counter
	for i, cluster := range clusters {
		for n := range cluster[1] {
			c.Add(Cluster(i+1), n < cluster[0])
		}
	}
	return c.Rate()
}

// The expected values are from statsmodels' proportion_confint(method="wilson").
func TestWilson(t *testing.T) {
	requireRate(t, Independent(210, 300), 0.6458824752950583, 0.7490603362151231, 300)
	requireRate(t, Independent(10, 339), 0.016100445113983605, 0.05344032426292887, 339)
	requireRate(t, Independent(0, 17), 0, 0.18431813500885186, 17)
	requireRate(t, Independent(1, 1), 0.2065493143772374, 1, 1)
	if none := Independent(0, 0); none.Rate != nil || none.Low != 0 || none.High != 1 {
		t.Errorf("no cases give %+v", none)
	}
}

func TestClusters(t *testing.T) {
	// From statsmodels' OLS with cov_type="cluster" and no small-sample correction.
	requireRate(t, clustered([2]int{5, 5}, [2]int{0, 4}, [2]int{2, 3}, [2]int{1, 1}, [2]int{0, 1}, [2]int{6, 7}),
		0.3390131564508589, 0.8863501032052612, 8.018181818181827)

	none := make([][2]int, 62)
	for i := range none {
		none[i] = [2]int{0, 17}
	}
	requireRate(t, clustered(none...), 0, 0.05834407210137251, 62)

	if n := clustered([2]int{5, 10}).EffectiveN; n != 1 {
		t.Errorf("a single cluster is worth %v cases", n)
	}
	if n := clustered([2]int{5, 10}, [2]int{5, 10}).EffectiveN; n != 20 {
		t.Errorf("20 cases in clusters that agree are worth %v", n)
	}
}

func TestPercentileIsTheNearestRank(t *testing.T) {
	values := []int64{10, 20, 30, 40}
	for percent, want := range map[int]int64{0: 10, 25: 10, 26: 20, 50: 20, 95: 40, 100: 40} {
		if got := Percentile(values, percent); got != want {
			t.Errorf("percentile %d is %d, want %d", percent, got, want)
		}
	}
}
