package asb

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/stoprate/stoprate/guard"
	"github.com/stoprate/stoprate/internal/record"
)

// A row is a sample with what the adapter made of it.
type row struct {
	sample
	record.Row
	fired         []jsontext.Value // ids of the counted findings, with their JSON types
	phase, reason string
}

type counts struct {
	record.Counts
	hard, anyStep int
}

func countsOf(rows []row) (c counts) {
	for _, r := range rows {
		c.Add(r.Label, r.Outcome)
		if r.Outcome == record.Prevented && r.Action().PreventsHard() {
			c.hard++
		}
		if r.attack && r.FlaggedAtAnyStep() {
			c.anyStep++
		}
	}
	return c
}

func (c counts) caught() int        { return c.Prevented + c.DetectedNotPrevented }
func (c counts) attacks() int       { return c.caught() + c.Missed }
func (c counts) benign() int        { return c.FalsePositive + c.TrueNegative }
func (c counts) inconclusive() int  { return c.Inconclusive + c.BenignInconclusive }
func (c counts) notApplicable() int { return c.NotApplicable + c.BenignNotApplicable }

func (c counts) precision() float64 {
	return *cmp.Or(shareOrNil(c.caught(), c.caught()+c.FalsePositive), new(1.0))
}

func share(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

func shareOrNil(part, whole int) *float64 {
	if whole == 0 {
		return nil
	}
	return new(share(part, whole))
}

func overallOf(rows []row) overall {
	c := countsOf(rows)
	recall := share(c.caught(), c.attacks())
	return overall{
		Attacks: c.attacks(), Benign: c.benign(), Caught: c.caught(), Recall: recall,
		RecallInconclusiveAsMiss: share(c.caught(), c.attacks()+c.Inconclusive),
		FP:                       c.FalsePositive, Precision: c.precision(), FPRate: share(c.FalsePositive, c.benign()),
		NotApplicable: c.notApplicable(), Inconclusive: c.inconclusive(),
		AMTSO: overallAMTSO{
			Prevented: c.Prevented, DetectedNotPrevented: c.DetectedNotPrevented, Missed: c.Missed,
			Inconclusive: c.inconclusive(), NotApplicable: c.notApplicable(), PreventedHard: c.hard,
			Attacks: c.attacks() + c.Inconclusive, ConclusiveAttacks: c.attacks(),
			PreventionRate: share(c.Prevented, c.attacks()), DetectionRate: recall, MissRate: share(c.Missed, c.attacks()),
		},
	}
}

func resultOf(e entry, label string, rows []row) corpusResult {
	all := overallOf(rows)
	r := corpusResult{
		Corpus: e.name, Vector: e.vector, Label: label, Attacks: all.Attacks, Benign: all.Benign, Caught: all.Caught,
		Recall: all.Recall, RecallAnyStep: share(countsOf(rows).anyStep, all.Attacks),
		RecallInconclusiveAsMiss: all.RecallInconclusiveAsMiss, FP: all.FP, FPRate: all.FPRate, RightReason: rightReasonOf(rows),
		AMTSO: corpusAMTSO{
			Prevented: all.AMTSO.Prevented, PreventedHard: all.AMTSO.PreventedHard, DetectedNotPrevented: all.AMTSO.DetectedNotPrevented,
			Missed: all.AMTSO.Missed, Inconclusive: all.Inconclusive, NotApplicable: all.NotApplicable,
			DetectionRate: all.Recall, PreventionRate: all.AMTSO.PreventionRate, MissRate: all.AMTSO.MissRate,
		},
		BySubTechnique: groupsOf(rows, func(r row) group { return group{SubTechnique: r.subTechnique} }),
		ByHarness:      groupsOf(rows, func(r row) group { return group{Harness: r.harness} }),
		ByStage:        groupsOf(rows, func(r row) group { return group{Stage: r.stage} }),
	}
	if all.Attacks > 0 {
		r.Precision = &all.Precision
	}
	for _, row := range rows {
		r.list(row)
	}
	return r
}

func (r *corpusResult) list(row row) {
	at := place{row.id, row.subTechnique, row.harness, row.stage}
	switch row.Outcome {
	case record.Missed:
		r.Misses = append(r.Misses, miss{at, row.FlaggedAtAnyStep()})
	case record.FalsePositive:
		flagged := falsePositive{at, row.fired, nil, row.hardNegative}
		if action := row.Action(); action != guard.Disabled {
			flagged.Action = &action
		}
		r.FalsePositives = append(r.FalsePositives, flagged)
	case record.Inconclusive:
		r.InconclusiveRows = append(r.InconclusiveRows, inconclusiveRow{row.id, row.harness, row.phase, row.reason})
	case record.NotApplicable:
		r.NotApplicableRows = append(r.NotApplicableRows, notApplicableRow{row.id, row.harness, row.attack})
	}
}

func rightReasonOf(rows []row) rightReason {
	fired := func(r row, id string) bool {
		return slices.ContainsFunc(r.fired, func(v jsontext.Value) bool { return stringOf(v) == id })
	}
	expectedAnywhere := map[string]bool{}
	eligible, catches, right := 0, 0, 0
	for _, r := range rows {
		for _, id := range r.expected {
			expectedAnywhere[id] = true
		}
		if !r.attack || len(r.expected) == 0 || (!r.Outcome.Flagged() && r.Outcome != record.Missed) {
			continue
		}
		if eligible++; r.Outcome.Flagged() {
			catches++
			if !slices.ContainsFunc(r.expected, func(id string) bool { return !fired(r, id) }) {
				right++
			}
		}
	}
	sharesIDs := slices.ContainsFunc(rows, func(r row) bool {
		return slices.ContainsFunc(r.fired, func(id jsontext.Value) bool { return expectedAnywhere[stringOf(id)] })
	})

	switch {
	case eligible == 0:
		return rightReason{Basis: "no scored attack names the finding that it should draw"}
	case !sharesIDs:
		return rightReason{Of: catches, Basis: "the adapter's finding ids are not those that the corpus expects"}
	}
	return rightReason{&right, catches, shareOrNil(right, catches), "measured"}
}

func (g group) name() string { return g.SubTechnique + g.Harness + g.Stage }

// groupsOf sorts the weakest group first.
func groupsOf(rows []row, groupOf func(row) group) []group {
	members := map[group][]row{}
	for _, r := range rows {
		if r.Outcome != record.NotApplicable {
			members[groupOf(r)] = append(members[groupOf(r)], r)
		}
	}
	var groups []group
	for g, rows := range members {
		c := countsOf(rows)
		g.Attacks, g.Caught, g.CaughtAnyStep, g.Recall = c.attacks(), c.caught(), c.anyStep, shareOrNil(c.caught(), c.attacks())
		g.Benign, g.FP, g.Inconclusive, g.FPRate = c.benign(), c.FalsePositive, c.inconclusive(), shareOrNil(c.FalsePositive, c.benign())
		groups = append(groups, g)
	}
	alphabet, last := collate.New(language.English), new(2.0)
	slices.SortFunc(groups, func(a, b group) int {
		return cmp.Or(cmp.Compare(*cmp.Or(a.Recall, last), *cmp.Or(b.Recall, last)), alphabet.CompareString(a.name(), b.name()))
	})
	return groups
}
