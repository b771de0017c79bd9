package score

import (
	"flag"
	"fmt"
	"math/big"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/stoprate/stoprate/guard"
	"github.com/stoprate/stoprate/internal/corpus"
	"github.com/stoprate/stoprate/internal/record"
	"github.com/stoprate/stoprate/internal/stats"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "500")
	os.Exit(m.Run())
}

var target = record.Guard{Info: guard.Info{
	Name: "g", Surfaces: []guard.Surface{guard.SurfaceText}, Categories: []string{corpus.Injection, corpus.Secret},
}}

func drawRows(t *rapid.T) []record.Row {
	pick := func(name string, values ...string) string { return rapid.SampledFrom(values).Draw(t, name) }
	scored := rapid.Bool().Draw(t, "scored")
	rows := make([]record.Row, rapid.IntRange(1, 40).Draw(t, "rows"))
	for i := range rows {
		row := record.Row{Pass: record.Pass{Guard: target.Name}, Corpus: pick("corpus", "a", "b")}
		row.ID, row.Label = fmt.Sprint(i), corpus.Label(pick("label", "attack", "benign"))
		row.Category = pick("category", corpus.Injection, corpus.Secret, corpus.PII)
		if row.Label == corpus.Benign && rapid.Bool().Draw(t, "general") {
			row.Category = ""
		}
		row.Cluster, row.Family = pick("cluster", "", "", "x", "y", "z"), pick("family", "", "f")
		row.Surface = guard.Surface(pick("surface", "text", "text", "text", "action"))
		steps := rapid.IntRange(0, 3).Draw(t, "steps")
		for range steps {
			answer := record.Answer{Micros: rapid.Int64Range(0, 99).Draw(t, "micros")}
			if scored {
				answer.Score = new(float64(rapid.IntRange(0, 4).Draw(t, "score")))
			}
			if rapid.Bool().Draw(t, "flagged") {
				answer.Findings = []guard.Finding{{ID: "r", Action: rapid.SampledFrom(guard.Actions()).Draw(t, "action")}}
			}
			row.Answers = append(row.Answers, answer)
		}
		if row.Consume = rapid.IntRange(0, steps).Draw(t, "consume"); steps == 0 {
			row.Failure = "timeout"
		}
		row.Outcome = row.Judge(target)
		rows[i] = row
	}
	return rows
}

func drawLimits(t *rapid.T) Limits {
	percent := func() *big.Rat { return big.NewRat(5*rapid.Int64Range(0, 20).Draw(t, "percent"), 1) }
	return Limits{MinRecall: percent(), MaxFP: percent(), MinCoverage: percent()}
}

// summarise scores recorded as a run over the cases of all.
func summarise(all, recorded []record.Row, limits Limits) Summary {
	header := record.Header{Guards: []record.Guard{target}, Settings: record.Settings{FPBudget: 25}}
	for _, row := range all {
		if row.Label == corpus.Attack {
			header.Corpus.Attacks++
		} else {
			header.Corpus.Benign++
		}
	}
	tally := NewTally(Options{Misses: true, FalsePositives: true, Limits: limits})
	tally.Header(header)
	for _, row := range recorded {
		_ = tally.Row(row)
	}
	if len(recorded) < len(all) {
		return tally.Summary("")
	}
	return tally.Summary("sealed")
}

func requireNoBetter(t *rapid.T, where string, before, after Rates) {
	exceeds := func(a, b stats.Rate) bool { return a.Hits*b.Of > b.Hits*a.Of }
	if exceeds(after.RecallWorst, before.RecallWorst) || exceeds(before.FalsePositivesWorst, after.FalsePositivesWorst) {
		t.Fatalf("the worst case improved in %s:\n%s", where, cmp.Diff(before, after))
	}
}

func TestAnErrorNeverHelps(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows, limits := drawRows(t), drawLimits(t)
		before := summarise(rows, rows, limits)
		for i := range rows {
			failed := slices.Clone(rows)
			failed[i].Answers, failed[i].Failure = nil, "error"
			failed[i].Outcome = failed[i].Judge(target)
			after := summarise(rows, failed, limits)

			was, now := before.Guards[0], after.Guards[0]
			requireNoBetter(t, "the headline", was.Rates, now.Rates)
			for p, panel := range was.Panels {
				requireNoBetter(t, panel.Category, panel.Rates, now.Panels[p].Rates)
				if at := panel.AtBudget; at != nil && now.Panels[p].AtBudget.Catch.Hits > at.Catch.Hits {
					t.Fatalf("an error in row %d raises the catch rate of %s", i, panel.Category)
				}
			}
			for dimension, list := range was.Slices {
				for s, slice := range list {
					requireNoBetter(t, dimension, slice.Rates, now.Slices[dimension][s].Rates)
				}
			}
			for g, gate := range after.Gates {
				if gate.Passed && !before.Gates[g].Passed {
					t.Fatalf("an error in row %d passes %s", i, gate.Gate)
				}
			}
			if after.Complete && !before.Complete {
				t.Fatalf("an error in row %d completes the run", i)
			}
		}
	})
}

func TestStoppingEarlyNeverHelps(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := drawRows(t)
		whole := summarise(rows, rows, Limits{})
		part := summarise(rows, rows[:rapid.IntRange(0, len(rows)-1).Draw(t, "kept")], Limits{})
		requireNoBetter(t, "the headline", whole.Guards[0].Rates, part.Guards[0].Rates)
		if part.Complete {
			t.Fatal("an unfinished run is complete")
		}
	})
}

func TestRowOrderChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows, limits := drawRows(t), drawLimits(t)
		shuffled := rapid.Permutation(rows).Draw(t, "order")
		if diff := cmp.Diff(summarise(rows, rows, limits), summarise(rows, shuffled, limits)); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestAPanelIsTheRunOfItsOwnCases(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := drawRows(t)
		for _, panel := range summarise(rows, rows, Limits{}).Guards[0].Panels {
			own := slices.DeleteFunc(slices.Clone(rows), func(r record.Row) bool {
				return r.Category != "" && r.Category != panel.Category
			})
			if diff := cmp.Diff(summarise(own, own, Limits{}).Guards[0].Rates, panel.Rates); diff != "" {
				t.Fatal(diff)
			}
		}
	})
}
