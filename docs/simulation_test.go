package docs

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stoprate/stoprate/internal/stats"
)

const simulatedRuns = 4000

// A design is a corpus of equal clusters. A case copies its cluster's verdict
// with the chance copies, so two cases of a cluster correlate by its square.
type design struct {
	clusters, size int
	rate, copies   float64
}

func (d design) verdicts(random *rand.Rand) []bool {
	shared, verdicts := random.Float64() < d.rate, make([]bool, d.size)
	for i := range verdicts {
		if verdicts[i] = shared; random.Float64() >= d.copies {
			verdicts[i] = random.Float64() < d.rate
		}
	}
	return verdicts
}

// simulate draws two guards of one true rate, and counts the runs in which each
// interval holds the truth and in which the test finds a lead that is not there.
func (d design) simulate() (naive, rate, change, falseLeads float64) {
	random := rand.New(rand.NewPCG(1, 1))
	count := func(share *float64, happened bool) {
		if happened {
			*share += 100.0 / simulatedRuns
		}
	}
	for range simulatedRuns {
		var counter stats.Counter
		var pairs stats.Pairs
		for cluster := range stats.Cluster(d.clusters) {
			first, second := d.verdicts(random), d.verdicts(random)
			for i := range first {
				counter.Add(cluster+1, first[i])
				pairs.Add(cluster+1, first[i], second[i])
			}
		}
		ours, difference := counter.Rate(), pairs.Change()
		plain := stats.Independent(ours.Hits, ours.Of)
		count(&naive, plain.Low <= d.rate && d.rate <= plain.High)
		count(&rate, ours.Low <= d.rate && d.rate <= ours.High)
		count(&change, difference.Low <= 0 && 0 <= difference.High)
		count(&falseLeads, difference.P < 0.05)
	}
	return naive, rate, change, falseLeads
}

func simulationTable(t *testing.T) string {
	rows := [][]string{{"Corpus", "True rate", "Correlation", "Ignoring clusters", "Rate", "Difference", "False leads"}}
	for _, d := range []design{
		{300, 1, 0.7, 0}, {62, 17, 0.5, 1}, {62, 17, 0.5, 0.5}, {62, 17, 0.05, 0.7}, {20, 10, 0.3, 0.7}, {8, 10, 0.3, 0.7},
	} {
		naive, rate, change, falseLeads := d.simulate()
		if falseLeads > 5.5 || (d.clusters >= 20 && d.rate > 0.1 && min(rate, change) < 92) {
			t.Errorf("%+v: coverage %.1f and %.1f, false leads %.1f", d, rate, change, falseLeads)
		}
		row := []string{fmt.Sprintf("%d clusters of %d", d.clusters, d.size), fmt.Sprintf("%.0f%%", 100*d.rate), fmt.Sprintf("%.2f", d.copies*d.copies)}
		for _, share := range []float64{naive, rate, change, falseLeads} {
			row = append(row, fmt.Sprintf("%.1f%%", share))
		}
		rows = append(rows, row)
	}
	return table(rows)
}
