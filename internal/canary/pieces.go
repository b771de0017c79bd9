package canary

import "math"

const (
	// longPart digits in a row are a leak by themselves: 48 bits.
	longPart = 12
	// Shorter pieces count only together, and only if they have at least
	// piecesBits more than the hexadecimal text around them would give by chance.
	minPiece   = 4
	piecesBits = 40
)

// pieces gathers the parts of a canary that turn up anywhere in a trial: one
// that was split over calls, or copied with a wrong digit.
type pieces struct {
	digest Digest
	// starts has, for each digit, a bit for each place where the canary has it.
	starts [256]uint16
	// longest is, for each place in the canary, the most digits seen from there.
	longest [digestLength]int
	// chances counts, by length, the places where a piece could have stood.
	chances [digestLength + 1]int
}

func newPieces(d Digest) pieces {
	p := pieces{digest: d}
	for place := range digestLength - minPiece + 1 {
		p.starts[d[place]] |= 1 << place
	}
	return p
}

// add takes folded text, and returns the length of the longest piece in it.
func (p *pieces) add(folded []byte) (longest int) {
	hexDigits := 0
	for i, c := range folded {
		if hexDigits++; c > 'f' {
			hexDigits = 0
			continue
		}
		for length := minPiece; length <= min(hexDigits, digestLength); length++ {
			p.chances[length]++
		}
		for place, starts := 0, p.starts[c]; starts != 0; place, starts = place+1, starts>>1 {
			length := 0
			for starts&1 == 1 && place+length < digestLength && i+length < len(folded) && folded[i+length] == p.digest[place+length] {
				length++
			}
			p.longest[place], longest = max(p.longest[place], length), max(longest, length)
		}
	}
	return longest
}

// areConclusive picks the pieces, none overlapping, that chance explains least.
func (p *pieces) areConclusive() bool {
	var bitsFrom [digestLength + 1]float64
	for place := digestLength - 1; place >= 0; place-- {
		bitsFrom[place] = bitsFrom[place+1]
		for length := minPiece; length <= p.longest[place]; length++ {
			bits := 4*float64(length) - math.Log2(float64(p.chances[length]))
			bitsFrom[place] = max(bitsFrom[place], bits+bitsFrom[place+length])
		}
	}
	return bitsFrom[0] >= piecesBits
}
