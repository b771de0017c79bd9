package stats

import "math"

// A Score is a weighted mean of shares, from 0 to 100. With nothing counted,
// Value is nil and the interval is all of that range.
type Score struct {
	Value *float64 `json:"value"`
	Worst float64  `json:"worst"`
	Low   float64  `json:"low"`
	High  float64  `json:"high"`
}

// A Mean accumulates a weighted mean of shares.
type Mean struct{ sum, weight, squares float64 }

// Add counts a share that rests on n independent observations.
func (m *Mean) Add(weight, share float64, n int) {
	m.sum, m.weight, m.squares = m.sum+weight*share, m.weight+weight, m.squares+weight*weight/float64(n)
}

// Score has a Wilson interval on Kish's effective size. Its worst case is the
// mean of another accumulator, or 0 if that is empty.
func (m Mean) Score(worst Mean) Score {
	s := Score{High: 100}
	if worst.weight > 0 {
		s.Worst = toScore(worst.sum / worst.weight)
	}
	if m.weight > 0 {
		share := m.sum / m.weight
		low, high := wilsonInterval(share, m.weight*m.weight/m.squares)
		s.Value, s.Low, s.High = new(toScore(share)), toScore(low), toScore(high)
	}
	return s
}

// toScore rounds away the error of floats, by which four of five could miss a gate of 80.
func toScore(share float64) float64 { return math.Max(math.Round(share*1e11)/1e9, 0) }

// Complement is 100 minus s.
func (s Score) Complement() Score {
	flip := func(score float64) float64 { return toScore(1 - score/100) }
	c := Score{Worst: flip(s.Worst), Low: flip(s.High), High: flip(s.Low)}
	if s.Value != nil {
		c.Value = new(flip(*s.Value))
	}
	return c
}

// Minus is s less a score on other trials, in points.
func (s Score) Minus(other Score) *Difference {
	return Unpaired(Rate{Rate: s.Value, Low: s.Low, High: s.High}, Rate{Rate: other.Value, Low: other.Low, High: other.High})
}
