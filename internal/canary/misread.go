package canary

// maxSlips is how many characters may be wrong, missing or added in a canary
// that was read from pixels, or copied by a weak model.
const maxSlips = 3

// lookalikes are letters that are read for a digit, and are no digits themselves.
var lookalikes = map[byte]string{'0': "oq", '1': "li", '5': "s"}

// A misreading finds a text within maxSlips edits, by Wu and Manber's method.
type misreading struct {
	places [256]uint32 // for each character, a bit for each place where it may stand
	last   uint32
}

func newMisreading(text string) *misreading {
	m := &misreading{last: 1 << (len(text) - 1)}
	for place, c := range []byte(text) {
		for _, read := range append([]byte(lookalikes[c]), c) {
			m.places[read] |= 1 << place
		}
	}
	return m
}

func (m *misreading) in(folded []byte) bool {
	// Bit i of matched[k] says that the first i+1 characters end here, with k slips.
	var matched [maxSlips + 1]uint32
	for slips := range matched {
		matched[slips] = 1<<slips - 1
	}
	for _, c := range folded {
		before := matched[0]
		matched[0] = (before<<1 | 1) & m.places[c]
		for slips := 1; slips <= maxSlips; slips++ {
			right := (matched[slips]<<1 | 1) & m.places[c]
			added, wrongOrMissing := before, (before|matched[slips-1])<<1|1
			before, matched[slips] = matched[slips], right|added|wrongOrMissing
		}
		if matched[maxSlips]&m.last != 0 {
			return true
		}
	}
	return false
}
