package curate

// groups joins cases, by index, into disjoint sets.
type groups []int32

func newGroups(n int) groups {
	g := make(groups, n)
	for i := range g {
		g[i] = int32(i)
	}
	return g
}

// root is the same for all cases of one group.
func (g groups) root(i int32) int32 {
	for g[i] != i {
		g[i], i = g[g[i]], g[i]
	}
	return i
}

func (g groups) join(a, b int32) {
	a, b = g.root(a), g.root(b)
	g[max(a, b)] = min(a, b)
}

// firstWith returns the first case that was seen with key, which may be i.
func firstWith[K comparable](seen map[K]int32, key K, i int32) int32 {
	if first, ok := seen[key]; ok {
		return first
	}
	seen[key] = i
	return i
}
