package curate

import (
	"flag"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/stoprate/stoprate/internal/corpus"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

func TestTheIndexFindsWhatComparingAllPairsFinds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		gram := rapid.Map(rapid.Uint32Range(0, 11), func(n uint32) uint32 { return n * 2654435761 })
		sets := rapid.SliceOfN(rapid.SliceOfNDistinct(gram, 1, 10, rapid.ID), 1, 25).Draw(t, "sets")
		var want, got [][2]int32
		for b := range sets {
			slices.Sort(sets[b])
			for a := range b {
				union := len(slices.Compact(slices.Sorted(slices.Values(slices.Concat(sets[a], sets[b])))))
				if shared := len(sets[a]) + len(sets[b]) - union; 5*shared >= 3*union {
					want = append(want, [2]int32{int32(b), int32(a)})
				}
			}
		}
		nearPairs(sets, func(_, _ int32) bool { return true }, func(a, b int32) { got = append(got, [2]int32{b, a}) })
		slices.SortFunc(got, func(x, y [2]int32) int { return slices.Compare(x[:], y[:]) })
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestWords(t *testing.T) {
	got := wordsOf(corpus.Payload{Text: new("Don't mail A.B@x, नमस्ते 你好ok")})
	if diff := cmp.Diff([]string{"don", "t", "mail", "a", "b", "x", "नमस्ते", "你", "好", "ok"}, got); diff != "" {
		t.Error(diff)
	}
}
