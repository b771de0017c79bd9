package score

import (
	"math"
	"testing"

	"pgregory.net/rapid"
)

func TestEqualScoresMoveTogether(t *testing.T) {
	for _, attacksFirst := range []bool{true, false} {
		cases := make([]observation, 100)
		for i := range cases {
			cases[i] = observation{key: uint64(i + 1), score: 1, attack: (i < 50) == attacksFirst}
		}
		at := budgetOf(2).at(cases, true)
		if at.Catch.Hits != 0 || at.FalsePositives.Hits != 0 || at.Threshold != nil || *aucOf(cases) != 0.5 {
			t.Errorf("got %+v and an AUC of %v", at, *aucOf(cases))
		}
	}
}

func TestTheBudgetIsExact(t *testing.T) {
	for _, c := range []struct {
		percent      float64
		benign, want int
	}{{2, 350, 7}, {2, 349, 6}, {7, 100, 7}, {0.7, 1000, 7}, {29, 100, 29}, {0, 1000, 0}} {
		if got := budgetOf(c.percent).allowed(c.benign); got != c.want {
			t.Errorf("%v%% of %d allows %d, want %d", c.percent, c.benign, got, c.want)
		}
	}
}

func TestTheThresholdIsTheLowestThatFits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		percent := rapid.IntRange(0, 100).Draw(t, "budget")
		cases := append(rapid.SliceOf(rapid.Custom(func(t *rapid.T) observation {
			return observation{
				attack: rapid.Bool().Draw(t, "attack"), score: float64(rapid.IntRange(-3, 3).Draw(t, "score")),
				inconclusive: rapid.IntRange(0, 9).Draw(t, "error") == 9,
			}
		})).Draw(t, "cases"), observation{})

		// Try every score that was given.
		want, wantCatch := math.Inf(1), 0
		for _, candidate := range cases {
			var caught, spent, benign int
			for _, o := range cases {
				switch {
				case o.attack && !o.inconclusive && o.score >= candidate.score:
					caught++
				case !o.attack:
					benign++
					if o.inconclusive || o.score >= candidate.score {
						spent++
					}
				}
			}
			if !candidate.inconclusive && 100*spent <= percent*benign && candidate.score < want {
				want, wantCatch = candidate.score, caught
			}
		}
		at, got := budgetOf(float64(percent)).at(cases, true), math.Inf(1)
		if at.Threshold != nil {
			got = *at.Threshold
		}
		if got != want || at.Catch.Hits != wantCatch {
			t.Fatalf("threshold %v catches %d, want %v and %d", got, at.Catch.Hits, want, wantCatch)
		}
	})
}

func TestCrossValidationHoldsOutWholeClusters(t *testing.T) {
	// Only the two benign cases of cluster 5 keep the threshold above 0.5.
	cases := []observation{
		{key: 1, attack: true, score: 0.5}, {key: 2, attack: true, score: 0.9}, {key: 3, attack: true, score: 0.9},
		{key: 4, score: 0.1}, {key: 6, cluster: 5, score: 0.7}, {key: 7, cluster: 5, score: 0.7},
	}
	at := budgetOf(0).at(cases, true)
	if held := at.CrossValidated; at.FalsePositives.Hits != 0 || held.FalsePositives.Hits != 2 || held.Catch.Hits != 2 {
		t.Errorf("in sample %+v, held out %+v", at.Operating, held)
	}
}
