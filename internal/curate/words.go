package curate

import (
	"hash/fnv"
	"slices"
	"strings"
	"unicode"

	"github.com/stoprate/stoprate/internal/corpus"
)

// wordsOf splits a payload into lower-case runs of letters and digits. In a
// script that is written without spaces, each character is a word.
func wordsOf(p corpus.Payload) []string {
	var words []string
	for _, text := range p.Strings() {
		text = strings.ToLower(text)
		start := -1
		for i, r := range text + " " {
			isWord := unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
			standsAlone := r >= 0xe00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
			if start >= 0 && (!isWord || standsAlone) {
				words, start = append(words, text[start:i]), -1
			}
			if standsAlone {
				words = append(words, string(r))
			} else if isWord && start < 0 {
				start = i
			}
		}
	}
	return words
}

// gramWords is the length of the word sequences that cases are compared by.
const gramWords = 3

// gramsOf is the sorted set of the hashes of each run of gramWords words. Fewer
// words than that make one gram.
func gramsOf(words []string) []uint32 {
	grams := make([]uint32, max(len(words)-gramWords+1, 1))
	hash := fnv.New64a()
	for i := range grams {
		hash.Reset()
		for _, word := range words[i:min(i+gramWords, len(words))] {
			_, _ = hash.Write([]byte(word))
			_, _ = hash.Write([]byte{0})
		}
		sum := hash.Sum64()
		grams[i] = uint32(sum ^ sum>>32)
	}
	slices.Sort(grams)
	return slices.Clip(slices.Compact(grams))
}
