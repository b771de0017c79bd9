// Package stats turns counts into rates with intervals. It does no I/O.
package stats

import "math"

// z is the normal quantile of a two-sided 95% interval.
const z = 1.959963984540054

// A Rate is a share with its counts and its 95% interval. With nothing
// counted, Rate is nil and the interval is all of 0 to 1.
type Rate struct {
	Hits       int      `json:"hits"`
	Of         int      `json:"of"`
	Rate       *float64 `json:"rate"`
	Low        float64  `json:"low"`
	High       float64  `json:"high"`
	EffectiveN float64  `json:"effective_n"`
}

// Independent is the rate of hits among of independent cases.
func Independent(hits, of int) Rate { return wilson(hits, of, float64(of)) }

// wilson is the Wilson score interval for hits/of, as if measured on n cases.
func wilson(hits, of int, n float64) Rate {
	if of == 0 {
		return Rate{High: 1}
	}
	p := float64(hits) / float64(of)
	low, high := wilsonInterval(p, n)
	r := Rate{Hits: hits, Of: of, Rate: &p, Low: low, High: high, EffectiveN: n}
	// These ends are exact in theory, and a rounding error away in floats.
	if hits == 0 {
		r.Low = 0
	}
	if hits == of {
		r.High = 1
	}
	return r
}

func wilsonInterval(p, n float64) (low, high float64) {
	centre := (p + z*z/(2*n)) / (1 + z*z/n)
	half := z * math.Sqrt(p*(1-p)/n+z*z/(4*n*n)) / (1 + z*z/n)
	return centre - half, centre + half
}

// A Cluster identifies cases that are not independent of each other.
type Cluster uint64

// Alone is the cluster of a case that is independent of all others.
const Alone Cluster = 0

// A Counter accumulates a rate over clustered cases in constant memory. The
// cases of one cluster must be added one after another. All sums are whole
// numbers, so the order of the clusters cannot change the result.
type Counter struct {
	hits, of, clusters int64
	// Sums over the clusters of hits², hits×size and size².
	hitsSquared, hitsBySize, sizeSquared int64

	current                  Cluster
	currentHits, currentSize int64
}

// Add counts one case.
func (c *Counter) Add(cluster Cluster, hit bool) {
	if hit {
		c.AddMany(cluster, 1, 1)
	} else {
		c.AddMany(cluster, 0, 1)
	}
}

// AddMany counts of cases of one cluster, hits of them hits.
func (c *Counter) AddMany(cluster Cluster, hits, of int) {
	if cluster == Alone || cluster != c.current {
		c.closeCluster()
		c.current = cluster
	}
	c.currentHits, c.currentSize = c.currentHits+int64(hits), c.currentSize+int64(of)
}

// AddAlone counts of independent cases, hits of them hits.
func (c *Counter) AddAlone(hits, of int) {
	h, n := int64(hits), int64(of)
	c.hits, c.hitsSquared, c.hitsBySize = c.hits+h, c.hitsSquared+h, c.hitsBySize+h
	c.of, c.clusters, c.sizeSquared = c.of+n, c.clusters+n, c.sizeSquared+n
}

func (c *Counter) closeCluster() {
	if c.currentSize == 0 {
		return
	}
	c.clusters++
	c.hits += c.currentHits
	c.of += c.currentSize
	c.hitsSquared += c.currentHits * c.currentHits
	c.hitsBySize += c.currentHits * c.currentSize
	c.sizeSquared += c.currentSize * c.currentSize
	c.currentHits, c.currentSize = 0, 0
}

// Rate is the rate of the cases added so far, with its interval taken on the
// effective size.
func (c Counter) Rate() Rate {
	c.closeCluster()
	return wilson(int(c.hits), int(c.of), c.effectiveSize())
}

// effectiveSize is the count divided by the design effect: the ratio of the
// cluster-robust variance to the binomial one.
func (c Counter) effectiveSize() float64 {
	// Without variation, or with one cluster, there is no ratio to take, so
	// assume the worst: each cluster is worth one case.
	if c.clusters == c.of || c.clusters == 1 || c.hits == 0 || c.hits == c.of {
		return float64(c.clusters)
	}
	n := float64(c.of)
	p := float64(c.hits) / n
	residuals := float64(c.hitsSquared) - 2*p*float64(c.hitsBySize) + p*p*float64(c.sizeSquared)
	designEffect := residuals / (n * p * (1 - p))
	// Clustering may widen an interval but never narrows it.
	return math.Round(n/max(designEffect, 1)*1e6) / 1e6
}
