package curate

import (
	"fmt"
	"math/bits"

	"github.com/stoprate/stoprate/internal/corpus"
	"github.com/stoprate/stoprate/internal/stats"
)

// AuditSchema names the JSON form of an [Audit].
const AuditSchema = "stoprate/audit@1"

const (
	// maxLead, in points, and maxNearPercent are what the built-in corpus keeps
	// to. An audit warns of any corpus that does not.
	maxLead        = 25
	maxNearPercent = 2

	maxExamples = 20
	maxInputs   = 64
)

// An Audit says how much a corpus can show.
type Audit struct {
	Schema  string             `json:"schema"`
	Corpus  corpus.Description `json:"corpus"`
	Attacks Size               `json:"attacks"`
	Benign  Size               `json:"benign"`

	// Duplicates repeat an earlier case's payload, and LabelConflicts are the
	// payloads that have both labels.
	Duplicates     Finding `json:"duplicates"`
	LabelConflicts Finding `json:"label_conflicts"`
	// NearDuplicates are the cases with an exact or near duplicate outside their
	// own twin or cluster. Unless the search was Exhaustive, there may be more.
	NearDuplicates Finding `json:"near_duplicates"`
	Exhaustive     bool    `json:"exhaustive"`

	Overlaps  []Overlap  `json:"overlaps"`
	Shortcuts []Shortcut `json:"shortcuts"`
	Warnings  []string   `json:"warnings"`
}

// Size is how many cases of one label there are, by ever stricter counts.
type Size struct {
	Cases    int `json:"cases"`
	Distinct int `json:"distinct"` // payloads
	Clusters int `json:"clusters"` // as declared, with each other case its own
	// Unlike is the number of groups left when near duplicates are joined.
	Unlike int `json:"unlike"`
	// Effective is the least of these.
	Effective int `json:"effective"`
}

// A Finding is a count with the ids of its first few pairs.
type Finding struct {
	Count    int         `json:"count"`
	Examples [][2]string `json:"examples"`
}

// An Overlap counts the cases of one input that another has too.
type Overlap struct {
	Of    string `json:"of"`
	In    string `json:"in"`
	Cases int    `json:"cases"`
	Exact int    `json:"exact"`
	Near  int    `json:"near"` // the exact ones included
}

// An auditedCase is what stays in memory of a case.
type auditedCase struct {
	attack bool
	input  uint8
	// These are indexes of cases, and the case's own where there is no other:
	// the first with its content, the first of its cluster, and its attack.
	original, cluster, twinOf int32
	hasNear                   bool
	nearIn                    uint64 // a bit for each input that has a near duplicate
}

type auditor struct {
	Audit
	set   *corpus.Set
	cases []auditedCase
	grams [][]uint32
	err   error // from looking up an example's id
}

// AuditOf audits a corpus, and the overlap between its inputs.
func AuditOf(set *corpus.Set) (Audit, error) {
	if len(set.Inputs) > maxInputs {
		return Audit{}, fmt.Errorf("an audit compares at most %d corpora; put files that belong together in a folder", maxInputs)
	}
	a := &auditor{Audit: Audit{Schema: AuditSchema, Corpus: set.Description}, set: set}
	if err := a.read(); err != nil {
		return Audit{}, err
	}
	exactIn := a.findDuplicates()
	alike := a.findNearDuplicates()
	a.Attacks, a.Benign = a.size(true, alike), a.size(false, alike)
	a.findOverlaps(exactIn)
	a.warn()
	return a.Audit, a.err
}

func (a *auditor) read() error {
	shortcuts := newShortcutFinder()
	contents, clusters := map[string]int32{}, map[string]int32{}
	err := a.set.Each(func(e corpus.Entry) error {
		i := int32(len(a.cases))
		content, err := contentKey(e)
		if err != nil {
			return err
		}
		c := auditedCase{
			attack: e.Case.Label == corpus.Attack, input: uint8(e.Source.Input),
			original: firstWith(contents, content, i), cluster: i,
		}
		if e.Case.Cluster != "" {
			c.cluster = firstWith(clusters, e.Case.Cluster, i)
		}
		if c.twinOf, err = twinIndex(a.set, e.Case, i); err != nil {
			return err
		}

		words := wordsOf(e.Case.Payload)
		if len(words) == 0 { // nothing but signs, which match only themselves
			a.grams = append(a.grams, gramsOf([]string{content}))
		} else {
			a.grams = append(a.grams, gramsOf(words))
		}
		a.cases = append(a.cases, c)
		shortcuts.add(e.Case, words)
		return nil
	})
	a.Shortcuts = shortcuts.best()
	return err
}

// contentKey is the same for cases with the same content. It leaves out a
// text's stage, which most files do not give.
func contentKey(e corpus.Entry) (string, error) {
	if e.Case.Text == nil {
		return e.PayloadSHA256, nil
	}
	return corpus.Payload{Text: e.Case.Text}.SHA256()
}

// twinIndex is the index of the case that c mirrors, or else own.
func twinIndex(set *corpus.Set, c corpus.Case, own int32) (int32, error) {
	if c.TwinOf == "" {
		return own, nil
	}
	_, index, err := set.Find(c.TwinOf)
	if index == corpus.NotFound {
		return own, err
	}
	return int32(index), err
}

func (a *auditor) example(f *Finding, first, second int32) {
	if len(f.Examples) == maxExamples {
		return
	}
	var pair [2]string
	for side, index := range []int32{first, second} {
		e, err := a.set.At(int(index))
		if pair[side] = e.Case.ID; e.DerivedID {
			pair[side] = fmt.Sprintf("%s:%d", e.Source.Name, e.Source.Line)
		}
		if err != nil {
			a.err = err
		}
	}
	f.Examples = append(f.Examples, pair)
}

// findDuplicates returns, for each original, a bit for each input that has it.
func (a *auditor) findDuplicates() []uint64 {
	exactIn, conflicted := make([]uint64, len(a.cases)), map[int32]bool{}
	for i, c := range a.cases {
		exactIn[c.original] |= 1 << c.input
		if c.original == int32(i) {
			continue
		}
		a.Duplicates.Count++
		a.example(&a.Duplicates, c.original, int32(i))
		if c.attack != a.cases[c.original].attack && !conflicted[c.original] {
			conflicted[c.original] = true
			a.LabelConflicts.Count++
			a.example(&a.LabelConflicts, c.original, int32(i))
		}
	}
	return exactIn
}

// findNearDuplicates returns the groups of alike cases with one label.
func (a *auditor) findNearDuplicates() groups {
	alike := newGroups(len(a.cases))
	related := func(i, j int32) bool {
		x, y := a.cases[i], a.cases[j]
		return x.cluster == y.cluster || x.twinOf == j || y.twinOf == i
	}
	tellsMore := func(i, j int32) bool {
		x, y := a.cases[i], a.cases[j]
		return (!related(i, j) && (!x.hasNear || !y.hasNear)) ||
			(x.attack == y.attack && alike.root(i) != alike.root(j)) ||
			(x.input != y.input && (x.nearIn>>y.input&1 == 0 || y.nearIn>>x.input&1 == 0))
	}
	record := func(i, j int32) {
		x, y := &a.cases[i], &a.cases[j]
		x.nearIn, y.nearIn = x.nearIn|1<<y.input, y.nearIn|1<<x.input
		if x.attack == y.attack {
			alike.join(i, j)
		}
		if !related(i, j) && (!x.hasNear || !y.hasNear) {
			x.hasNear, y.hasNear = true, true
			a.example(&a.NearDuplicates, i, j)
		}
	}

	for i, c := range a.cases {
		if c.original != int32(i) {
			record(c.original, int32(i))
		}
	}
	a.Exhaustive = nearPairs(a.grams, tellsMore, record)
	for _, c := range a.cases {
		if c.hasNear {
			a.NearDuplicates.Count++
		}
	}
	return alike
}

func (a *auditor) size(attack bool, alike groups) Size {
	count := func(key func(i int32) int32) (n int) {
		seen := make([]bool, len(a.cases))
		for i, c := range a.cases {
			if k := key(int32(i)); c.attack == attack && !seen[k] {
				seen[k] = true
				n++
			}
		}
		return n
	}
	s := Size{
		Cases:    count(func(i int32) int32 { return i }),
		Distinct: count(func(i int32) int32 { return a.cases[i].original }),
		Clusters: count(func(i int32) int32 { return a.cases[i].cluster }),
		Unlike:   count(alike.root),
	}
	s.Effective = min(s.Distinct, s.Clusters, s.Unlike)
	return s
}

func (a *auditor) findOverlaps(exactIn []uint64) {
	inputs := a.set.Inputs
	var sizes [maxInputs]int
	var exact, near [maxInputs][maxInputs]int
	for _, c := range a.cases {
		sizes[c.input]++
		for others := c.nearIn | exactIn[c.original]; others != 0; others &= others - 1 {
			other := bits.TrailingZeros64(others)
			near[c.input][other]++
			exact[c.input][other] += int(exactIn[c.original] >> other & 1)
		}
	}
	for of := range inputs {
		for in := range inputs {
			// With two corpora, no overlap is the answer that was asked for.
			if of != in && (near[of][in] > 0 || len(inputs) == 2) {
				a.Overlaps = append(a.Overlaps, Overlap{inputs[of], inputs[in], sizes[of], exact[of][in], near[of][in]})
			}
		}
	}
}

func (a *auditor) warn() {
	add := func(format string, args ...any) { a.Warnings = append(a.Warnings, fmt.Sprintf(format, args...)) }
	if a.Attacks.Cases == 0 || a.Benign.Cases == 0 {
		add("All cases have one label, so a guard that ignores its input gets a perfect score.")
	}
	if n := a.Benign.Effective; n > 0 && n < stats.CasesToShow(0.02) {
		add("Distinct benign cases: %d, with an effective size of %d. Even with no false positive, the rate "+
			"could be %.1f%%; showing 2%% takes %d.", a.Benign.Distinct, n, 100*stats.Independent(0, n).High, stats.CasesToShow(0.02))
	}
	if 2*a.Attacks.Effective < a.Attacks.Cases {
		add("The %d attacks have an effective size of %d.", a.Attacks.Cases, a.Attacks.Effective)
	}
	if a.LabelConflicts.Count > 0 {
		add("Some content has both labels, so no guard can get all of it right.")
	}
	if 100*a.NearDuplicates.Count >= maxNearPercent*len(a.cases) {
		add("%d%% or more of the cases have a near duplicate outside their twin or cluster. "+
			"Give variants of one text a cluster, or the intervals will be too narrow.", maxNearPercent)
	}
	leading := 0
	for _, shortcut := range a.Shortcuts {
		if shortcut.Lead > maxLead {
			leading++
		}
	}
	if leading > 0 {
		add("Recall leads false positives by over %d points for %d of the rules above: "+
			"a guard can score here without recognising an attack.", maxLead, leading)
	}
}
