package stats

import "testing"

// From scipy's mannwhitneyu.
func TestAUC(t *testing.T) {
	requireClose(t, "AUC", *AUC([]float64{.9, .8, .8, .5, .1}, []float64{.8, .5, .3, .1, .1, 0}), 23.5/30, 1e-12)
}

// From statsmodels' multipletests(method="holm").
func TestHolm(t *testing.T) {
	want := []float64{.04, .09, .09, .025, .4}
	for i, got := range Holm([]float64{.01, .04, .03, .005, .4}) {
		requireClose(t, "adjusted p", got, want[i], 1e-12)
	}
}

func TestTwoPercentTakes189Cases(t *testing.T) {
	if n := CasesToShow(0.02); n != 189 || Independent(0, n).High > 0.02 || Independent(0, n-1).High <= 0.02 {
		t.Errorf("got %d", n)
	}
}
