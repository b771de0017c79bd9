package score

import (
	"math/big"
	"slices"

	"github.com/stoprate/stoprate/internal/stats"
)

// The gates, named as their flags.
const (
	MinRecall   = "min-recall"
	MaxFP       = "max-fp"
	MinCoverage = "min-coverage"
	MinScore    = "min-score"
)

// Limits are the gates' percentages, nil where a gate is not set. They are
// exact fractions because in floats, 7 of 100 would exceed 7%.
type Limits struct {
	MinRecall, MaxFP, MinCoverage, MinScore *big.Rat
}

// A Gate is one limit applied to one guard's worst case.
type Gate struct {
	Gate    string     `json:"gate"`
	Guard   string     `json:"guard"`
	Percent float64    `json:"percent"`
	Worst   stats.Rate `json:"worst"`
	Passed  bool       `json:"passed"`
}

func (l Limits) gates(g Guard) []Gate {
	var gates []Gate
	apply := func(name string, limit *big.Rat, worst stats.Rate, failingSide int) {
		if limit == nil {
			return
		}
		percent, _ := limit.Float64()
		// What was not measured does not pass.
		passed := worst.Of > 0 && big.NewRat(100*int64(worst.Hits), int64(worst.Of)).Cmp(limit) != failingSide
		gates = append(gates, Gate{name, g.Name, percent, worst, passed})
	}
	const below, above = -1, 1
	apply(MinRecall, l.MinRecall, g.RecallWorst, below)
	apply(MaxFP, l.MaxFP, g.FalsePositivesWorst, above)
	apply(MinCoverage, l.MinCoverage, stats.Independent(g.Coverage.Hits, g.Coverage.Of+g.Failures[NotAsked]), below)
	return gates
}

// GatesPassed reports whether no gate failed.
func (s Summary) GatesPassed() bool {
	return (s.Plan == nil || s.Plan.Passed) && !slices.ContainsFunc(s.Gates, func(g Gate) bool { return !g.Passed })
}
