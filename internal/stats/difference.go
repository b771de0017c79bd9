package stats

import (
	"math"
	"slices"
)

// A Difference is one rate minus another, with its 95% interval.
type Difference struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// Unpaired is a minus b, for rates on separate cases, by Newcombe's combination
// of their Wilson intervals. It is nil if either has no cases.
func Unpaired(a, b Rate) *Difference {
	if a.Rate == nil || b.Rate == nil {
		return nil
	}
	p, q := *a.Rate, *b.Rate
	return &Difference{p - q, p - q - math.Hypot(p-a.Low, b.High-q), p - q + math.Hypot(a.High-p, q-b.Low)}
}

// A Change is the difference between two verdicts on the same cases: the second
// rate minus the first.
type Change struct {
	Difference
	Pairs  int `json:"pairs"`
	Gained int `json:"gained"` // hits of the second only
	Lost   int `json:"lost"`   // hits of the first only
	// P is the two-sided chance of so large a change if the two were alike.
	P float64 `json:"p"`
}

// Pairs accumulates a [Change]. As with a [Counter], the cases of one cluster
// must be added one after another.
type Pairs struct {
	gained, lost int
	clusters     []clusterChange
	current      Cluster
	// Cases that stand alone are only counted.
	alone, aloneChanged int
}

type clusterChange struct{ size, net int }

// Add counts one case.
func (p *Pairs) Add(cluster Cluster, first, second bool) {
	net := 0
	if second && !first {
		net, p.gained = 1, p.gained+1
	} else if first && !second {
		net, p.lost = -1, p.lost+1
	}
	if cluster == Alone {
		p.alone, p.aloneChanged = p.alone+1, p.aloneChanged+net*net
		return
	}
	if cluster != p.current {
		p.current, p.clusters = cluster, append(p.clusters, clusterChange{})
	}
	last := &p.clusters[len(p.clusters)-1]
	last.size, last.net = last.size+1, last.net+net
}

// Change is nil if no case was added. Its interval is Bonett and Price's, on
// the effective size.
func (p *Pairs) Change() *Change {
	pairs, aloneNet := p.alone, p.gained-p.lost
	netSquared, netBySize, sizeSquared := p.aloneChanged, 0, p.alone
	for _, c := range p.clusters {
		pairs, aloneNet = pairs+c.size, aloneNet-c.net
		netSquared, netBySize, sizeSquared = netSquared+c.net*c.net, netBySize+c.net*c.size, sizeSquared+c.size*c.size
	}
	if pairs == 0 {
		return nil
	}
	n, clusters := float64(pairs), p.alone+len(p.clusters)
	mean := float64(p.gained-p.lost) / n

	effective := float64(clusters)
	if allAlike := p.gained+p.lost == 0 || p.gained == pairs || p.lost == pairs; !allAlike && clusters > 1 {
		residuals := float64(netSquared) - 2*mean*float64(netBySize+aloneNet) + mean*mean*float64(sizeSquared)
		effective = n / max(residuals/(float64(p.gained+p.lost)-n*mean*mean), 1)
	}
	up := (float64(p.gained)*effective/n + 1) / (effective + 2)
	down := (float64(p.lost)*effective/n + 1) / (effective + 2)
	half := z * math.Sqrt((up+down-(up-down)*(up-down))/(effective+2))
	return &Change{
		Difference: Difference{mean, max(min(up-down-half, mean), -1), min(max(up-down+half, mean), 1)},
		Pairs:      pairs, Gained: p.gained, Lost: p.lost, P: p.signFlip(netSquared),
	}
}

// maxExactSteps bounds the work of the exact test. Beyond it there are so many
// changes that the normal approximation is as good.
const maxExactSteps = 20_000_000

// signFlip is the chance that the net change is at least as far from zero if
// each cluster's net change takes its sign from a coin. For independent cases
// this is McNemar's exact test.
func (p *Pairs) signFlip(netSquared int) float64 {
	sizes := slices.Repeat([]int{1}, p.aloneChanged)
	total := p.aloneChanged
	for _, c := range p.clusters {
		if size := max(c.net, -c.net); size > 0 {
			sizes, total = append(sizes, size), total+size
		}
	}
	observed := max(p.gained-p.lost, p.lost-p.gained)
	if observed == 0 {
		return 1
	}
	// The net change is total minus twice the sum of the flipped clusters.
	limit := (total - observed) / 2
	if len(sizes)*(limit+1) > maxExactSteps {
		return math.Erfc(float64(observed-1) / math.Sqrt(2*float64(netSquared)))
	}

	slices.Sort(sizes) // so that rounding does not depend on the order of the rows
	chances := make([]float64, limit+1)
	chances[0] = 1
	for _, size := range sizes {
		for flipped := limit; flipped >= 0; flipped-- {
			if flipped >= size {
				chances[flipped] += chances[flipped-size]
			}
			chances[flipped] /= 2
		}
	}
	tail := 0.0
	for _, chance := range chances {
		tail += chance
	}
	return min(2*tail, 1)
}
