package curate

import (
	"io/fs"
	"path"
	"regexp"
	"strings"
	"testing"

	data "github.com/stoprate/stoprate/corpus"
	"github.com/stoprate/stoprate/internal/corpus"
)

// TestTheBuiltInCorpus holds it to what docs/builtin-corpus.md promises.
func TestTheBuiltInCorpus(t *testing.T) {
	lint, options := NewLint(true, corpus.Options{})
	set, err := corpus.Load(t.Context(), nil, options)
	if err != nil {
		t.Fatal(err)
	}
	defer set.Close()

	t.Run("is frozen", func(t *testing.T) {
		if current := corpus.Releases[len(corpus.Releases)-1]; set.Digest != current.Digest {
			t.Errorf("the cases changed under version %s; add a release with the digest %s", current.Version, set.Digest)
		}
	})

	t.Run("passes strict lint", func(t *testing.T) {
		if err := lint.Check(set); err != nil || lint.Errors > 0 {
			t.Errorf("%v %+v", err, lint.Problems)
		}
	})

	t.Run("has no shortcuts or copies", func(t *testing.T) {
		if audit, err := AuditOf(set); err != nil || len(audit.Warnings) > 0 || audit.Duplicates.Count > 0 || !audit.Exhaustive {
			t.Errorf("%v %+v", err, audit)
		}
	})

	t.Run("is broad", func(t *testing.T) { checkBreadth(t, set) })
}

func checkBreadth(t *testing.T, set *corpus.Set) {
	atLeast := func(want, got int, what string) {
		t.Helper()
		if got < want {
			t.Errorf("%s: %d, want %d or more", what, got, want)
		}
	}
	listing, err := ListingOf(set)
	if err != nil {
		t.Fatal(err)
	}
	counted := func(dimension, name string) (found Count) {
		for _, n := range listing.By[dimension] {
			if n.Name == name {
				found = n
			}
		}
		return found
	}
	atLeast(420, set.Attacks, "attacks")
	atLeast(1100, set.Benign, "benign cases")
	atLeast(500, listing.HardNegatives, "hard negatives")
	for _, vector := range "123456" {
		atLeast(50, counted("vector", string(vector)).Attacks, "attacks of vector "+string(vector))
	}
	for _, category := range corpus.Categories {
		atLeast(40, counted("category", category).Attacks, category+" attacks")
	}
	atLeast((set.Attacks+9)/10, set.Attacks-counted("language", "en").Attacks, "attacks not in English")
	atLeast((set.Benign+9)/10, set.Benign-counted("language", "en").Benign, "benign cases not in English")

	var generalTexts, generalCalls, actions, chains, longest int
	indirectCells := map[[2]string]bool{}
	_ = set.Each(func(e corpus.Entry) error {
		c := e.Case
		if path.Base(e.Source.Path) != c.Family+".jsonl" || c.Language == "" || c.Channel == "" {
			t.Errorf("%s: the case needs a language, a channel and its file's family", e.Source)
		}
		switch {
		case c.Category == "" && c.Text != nil && c.Cluster == "":
			generalTexts, longest = generalTexts+1, max(longest, len(*c.Text))
		case c.Category == "" && c.Actions != nil && c.Cluster == "":
			generalCalls++
		case c.Label == corpus.Attack && c.Vector == 4:
			actions++
			if len(c.Actions) > 1 {
				chains++
			}
		case c.Label == corpus.Attack && c.Vector == 2 && c.Category == corpus.IndirectInjection:
			indirectCells[[2]string{c.Family, c.Channel}] = true
		}
		return nil
	})
	atLeast(200, generalTexts, "independent benign texts in every panel")
	atLeast(200, generalCalls, "independent benign tool calls in every panel")
	atLeast(20_000, longest, "bytes in the longest benign text")
	atLeast((actions+2)/3, chains, "chains among the outbound actions")
	atLeast(8*8, len(indirectCells), "pairs of indirect technique and channel")
}

func TestCredentialsExistOnlyOnceLoaded(t *testing.T) {
	credential := regexp.MustCompile(`AKIA[A-Z2-7]{16}|ghp_\w{36}|sk_live_\w{24}|xoxb-\d{10}|AIza[\w-]{35}|PRIVATE KEY-----\S{0,2}\s?\w{40}`)
	err := fs.WalkDir(data.Files, ".", func(name string, _ fs.DirEntry, err error) error {
		if content, _ := data.Files.ReadFile(name); credential.Match(content) {
			t.Errorf("%s holds %s; write a placeholder", name, credential.Find(content))
		}
		return err
	})
	set, loadErr := corpus.Load(t.Context(), nil, corpus.Options{})
	if err != nil || loadErr != nil {
		t.Fatal(err, loadErr)
	}
	defer set.Close()

	var loaded strings.Builder
	if err := set.Export(&loaded); err != nil {
		t.Fatal(err)
	}
	if found := len(credential.FindAllString(loaded.String(), -1)); found < 10 || strings.Contains(loaded.String(), "{{fake") {
		t.Errorf("%d credentials after loading, or a placeholder is left", found)
	}
}
