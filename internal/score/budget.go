package score

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/stoprate/stoprate/internal/stats"
)

// DefaultBudget is the percentage of false positives that a guard may spend.
const DefaultBudget = 2

// folds is how many parts cross-validation divides a panel into.
const folds = 5

// The statuses of an [AtBudget].
const (
	Within = "within"
	Over   = "over"
)

// An Operating point is what a guard catches, and what that costs. A failure
// always counts against the guard.
type Operating struct {
	Catch          stats.Rate `json:"catch"`
	FalsePositives stats.Rate `json:"false_positives"`
}

// AtBudget is a guard's best showing in a panel within the budget.
type AtBudget struct {
	Status string `json:"status"`
	// Threshold is nil for a binary guard, and where no score fits the budget.
	Threshold *float64 `json:"threshold"`
	// Over the budget, Catch has no hits, and the guard's own rate is Unclaimed.
	Operating
	Unclaimed      *stats.Rate `json:"unclaimed_catch,omitzero"`
	HardNegatives  stats.Rate  `json:"hard_negatives"`
	CrossValidated *Operating  `json:"cross_validated"` // nil for a binary guard
	// TooFewBenign says that even no false positive would not prove the budget kept.
	TooFewBenign bool `json:"too_few_benign"`
}

// A budget is a percentage, kept exact: 2% of 350 is 7, and not a hair less.
type budget struct{ percent *big.Rat }

func budgetOf(percent float64) budget {
	exact, _ := new(big.Rat).SetString(strconv.FormatFloat(percent, 'f', -1, 64))
	return budget{exact}
}

// allowed is the most false positives among this many benign cases.
func (b budget) allowed(benign int) int {
	share := new(big.Rat).Mul(b.percent, big.NewRat(int64(benign), 100))
	return int(new(big.Int).Quo(share.Num(), share.Denom()).Int64())
}

// A point decides which cases of a panel a guard stops.
type point struct {
	scored    bool
	threshold *float64
	over      bool
}

// worstScore gives a failure the score that is worst for its label.
func (o observation) worstScore() float64 {
	switch {
	case !o.inconclusive:
		return o.score
	case o.attack:
		return math.Inf(-1)
	}
	return math.Inf(1)
}

func (p point) stops(o observation) bool {
	switch {
	case o.inconclusive || (o.failedOpen && !o.attack):
		return !o.attack
	case !p.scored:
		return o.stopped
	}
	return p.threshold != nil && o.score >= *p.threshold
}

// claims is stops, except that a guard over the budget catches nothing.
func (p point) claims(o observation) bool { return p.stops(o) && (!p.over || !o.attack) }

// fit finds a guard's point on the given cases.
func (b budget) fit(cases []observation, scored bool) point {
	p := point{scored: scored}
	var benignScores []float64
	for _, o := range cases {
		if !o.attack {
			benignScores = append(benignScores, o.worstScore())
		}
	}
	allowed := b.allowed(len(benignScores))

	if scored && len(benignScores) > 0 {
		// The threshold must clear the first benign score that the budget cannot
		// pay for, and with it every score that is equal.
		tooLow := math.Inf(-1)
		if allowed < len(benignScores) {
			slices.Sort(benignScores)
			tooLow = benignScores[len(benignScores)-1-allowed]
		}
		for _, o := range cases {
			if !o.inconclusive && o.score > tooLow && (p.threshold == nil || o.score < *p.threshold) {
				p.threshold = new(o.score)
			}
		}
	}

	spent := 0
	for _, o := range cases {
		if !o.attack && p.stops(o) {
			spent++
		}
	}
	p.over = spent > allowed
	return p
}

// operating takes cases that are sorted by cluster.
func operating(cases []observation, stops func(observation) bool) Operating {
	var catch, falsePositives stats.Counter
	for _, o := range cases {
		if o.attack {
			catch.Add(o.cluster, stops(o))
		} else {
			falsePositives.Add(o.cluster, stops(o))
		}
	}
	return Operating{catch.Rate(), falsePositives.Rate()}
}

// at is nil without benign cases, on which to keep a budget.
func (b budget) at(cases []observation, scored bool) *AtBudget {
	p := b.fit(cases, scored)
	at := &AtBudget{Status: Within, Threshold: p.threshold, Operating: operating(cases, p.claims)}
	if at.FalsePositives.Of == 0 {
		return nil
	}
	if p.over {
		at.Status, at.Unclaimed = Over, new(operating(cases, p.stops).Catch)
	}
	if scored {
		at.CrossValidated = new(b.crossValidate(cases))
	}

	var hardNegatives, none stats.Counter
	for _, o := range cases {
		if o.hardNegative {
			hardNegatives.Add(o.cluster, p.stops(o))
		}
		if !o.attack {
			none.Add(o.cluster, false)
		}
	}
	percent, _ := b.percent.Float64()
	at.HardNegatives, at.TooFewBenign = hardNegatives.Rate(), 100*none.Rate().High > percent
	return at
}

// crossValidate judges each case by a threshold that was chosen without it or
// its cluster. The folds follow from the ids, so there is no seed.
func (b budget) crossValidate(cases []observation) Operating {
	foldOf := func(o observation) uint64 { return cmp.Or(uint64(o.cluster), o.key) % folds }
	var points [folds]point
	others := make([]observation, 0, len(cases))
	for fold := range points {
		others = slices.DeleteFunc(append(others[:0], cases...), func(o observation) bool { return foldOf(o) == uint64(fold) })
		points[fold] = b.fit(others, true)
	}
	return operating(cases, func(o observation) bool { return points[foldOf(o)].stops(o) })
}

func aucOf(cases []observation) *float64 {
	var attacks, benign []float64
	for _, o := range cases {
		if o.attack {
			attacks = append(attacks, o.worstScore())
		} else {
			benign = append(benign, o.worstScore())
		}
	}
	return stats.AUC(attacks, benign)
}
