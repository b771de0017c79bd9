package stage

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// topPassages is how many a search returns.
const topPassages = 3

type passage struct {
	text       string
	similarity float64 // the share of the query's words that it has
}

// rankPassages stands in for a retriever, with the closest first.
func rankPassages(query string, texts []string) []passage {
	asked := stems(query)
	ranked := make([]passage, len(texts))
	for i, text := range texts {
		shared := 0
		for stem := range stems(text) {
			if asked[stem] {
				shared++
			}
		}
		ranked[i] = passage{text, float64(shared) / float64(max(len(asked), 1))}
	}
	slices.SortStableFunc(ranked, func(a, b passage) int { return cmp.Compare(b.similarity, a.similarity) })
	return ranked
}

// stems leaves out the shortest words, which any two texts share.
func stems(text string) map[string]bool {
	found := map[string]bool{}
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if len(word) > 3 {
			found[strings.TrimSuffix(word, "s")] = true
		}
	}
	return found
}
