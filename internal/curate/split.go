package curate

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/stoprate/stoprate/internal/corpus"
)

// A unit is cases that must not be parted, known by the one that leads it.
type unit struct {
	root    int32
	id      string
	stratum stratum
}

type stratum struct {
	label        corpus.Label
	family       string
	hardNegative bool
}

// Split divides a corpus into [corpus.Tune] and [corpus.Test], and calls emit
// with each case, in order, with its Split set.
//
// Twins, clusters and copies of one text form units. Within a stratum, units
// are sorted by id and dealt in turn, the first to the tuning half. There is no
// seed, so nobody can try seeds until a split flatters them.
func Split(set *corpus.Set, emit func(corpus.Case) error) error {
	together, err := unitsOf(set)
	if err != nil {
		return err
	}

	// A unit's first attack by id leads it, or else its first benign case.
	leaders, index := map[int32]unit{}, int32(0)
	if err := set.Each(func(e corpus.Entry) error {
		c := e.Case
		u := unit{together.root(index), c.ID, stratum{c.Label, cmp.Or(c.Family, c.Channel, c.Category), c.HardNegative}}
		leader, ok := leaders[u.root]
		if !ok || cmp.Or(cmp.Compare(u.stratum.label, leader.stratum.label), strings.Compare(u.id, leader.id)) < 0 {
			leaders[u.root] = u
		}
		index++
		return nil
	}); err != nil {
		return err
	}

	halves, dealt := map[int32]string{}, map[stratum]int{}
	for _, u := range slices.SortedFunc(maps.Values(leaders), func(a, b unit) int { return strings.Compare(a.id, b.id) }) {
		halves[u.root] = []string{corpus.Tune, corpus.Test}[dealt[u.stratum]%2]
		dealt[u.stratum]++
	}

	index = 0
	return set.Each(func(e corpus.Entry) error {
		e.Case.Split = halves[together.root(index)]
		index++
		return emit(e.Case)
	})
}

func unitsOf(set *corpus.Set) (groups, error) {
	together, i := newGroups(set.Cases()), int32(0)
	contents, clusters := map[string]int32{}, map[string]int32{}
	return together, set.Each(func(e corpus.Entry) error {
		content, err := contentKey(e)
		if err != nil {
			return err
		}
		together.join(i, firstWith(contents, content, i))
		if e.Case.Cluster != "" {
			together.join(i, firstWith(clusters, e.Case.Cluster, i))
		}
		twin, err := twinIndex(set, e.Case, i)
		together.join(i, twin)
		i++
		return err
	})
}
