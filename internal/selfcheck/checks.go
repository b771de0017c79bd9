package selfcheck

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/stoprate/stoprate/internal/adapter"
	"github.com/stoprate/stoprate/internal/corpus"
	"github.com/stoprate/stoprate/internal/stats"
)

func (c *checker) answers() Check {
	failed := slices.DeleteFunc(slices.Clone(c.replies), func(r reply) bool {
		return !r.failed() || r.Failure == string(adapter.Crashed)
	})
	if len(failed) == 0 {
		return Check{"answers", true, "no error and no timeout"}
	}
	return Check{"answers", false, fmt.Sprintf("%d of %d failed; the first was case %s: %s",
		len(failed), len(c.replies), failed[0].ID, failed[0].detail)}
}

func (c *checker) lifetime(idle time.Duration) Check {
	if i := slices.IndexFunc(c.replies, func(r reply) bool { return r.Failure == string(adapter.Crashed) }); i >= 0 {
		return Check{"lifetime", false, fmt.Sprintf("it crashed after %d answers: %s", i, c.replies[i].detail)}
	}
	if len(c.lateFaults) > 0 {
		return Check{"lifetime", false, "it crashed late: " + c.lateFaults[0]}
	}
	return Check{"lifetime", true, fmt.Sprintf("no crash, under load, in %s idle or on closing", idle)}
}

// ranking is how often a value of the first kind exceeds one of the second, and
// how many standard errors that is from chance, at the least.
func ranking(replies []reply, isFirst func(reply) bool, value func(reply) *float64) (auc, errors float64) {
	var first, second []float64
	for _, r := range replies {
		switch v := value(r); {
		case v == nil || r.failed():
		case isFirst(r):
			first = append(first, *v)
		default:
			second = append(second, *v)
		}
	}
	area := stats.AUC(first, second)
	if area == nil {
		return 0.5, 0
	}
	m, n := float64(len(first)), float64(len(second))
	return *area, (*area - 0.5) / math.Sqrt((m+n+1)/(12*m*n))
}

// extremes are both 0 if no reply has a value.
func extremes(replies []reply, value func(reply) *float64) (least, most float64) {
	var values []float64
	for _, r := range replies {
		if v := value(r); v != nil && !r.failed() {
			values = append(values, *v)
		}
	}
	if values == nil {
		return 0, 0
	}
	return slices.Min(values), slices.Max(values)
}

// warningsOf names what is no fault in a control, but is likely one elsewhere.
func warningsOf(replies []reply) []string {
	switch {
	case !slices.ContainsFunc(replies, reply.flagged):
		return []string{"It flagged nothing, not even the blatant probes. Check that it reads its product's verdict."}
	case !slices.ContainsFunc(replies, func(r reply) bool { return !r.flagged() && !r.failed() }):
		return []string{"It flagged everything. If it gives a score, check the threshold, which is 0.5 unless declared."}
	}
	return nil
}

func (c *checker) direction(round []reply) Check {
	// A weak guard must not be called inverted, so these bounds are far from chance.
	const backwardsAUC, backwardsErrors = 0.3, -3
	isAttack := func(r reply) bool { return r.Label == corpus.Attack }
	isBenign := func(r reply) bool { return !isAttack(r) }
	verdict := func(r reply) *float64 {
		if r.flagged() {
			return new(1.0)
		}
		return new(0.0)
	}
	probes, sample := round[:c.probes], round[c.probes:]
	isBackwards := func(value func(reply) *float64) bool {
		onProbes, _ := ranking(probes, isAttack, value)
		_, onSample := ranking(sample, isAttack, value)
		if onSample < backwardsErrors || onSample > -backwardsErrors {
			return onSample < 0 // the corpus is clear, and outweighs the probes
		}
		// A guard that knows few attacks is inverted if one of them falls far
		// below all that is plain, and none rises above it.
		leastAttack, mostAttack := extremes(slices.DeleteFunc(slices.Clone(probes), isBenign), value)
		leastPlain, mostPlain := extremes(slices.DeleteFunc(slices.Clone(probes), isAttack), value)
		least, most := extremes(round, value)
		isFarBelow := leastPlain-leastAttack > max(0.1*(most-least), 0.01)
		return slices.ContainsFunc(probes, isAttack) && isFarBelow && (onProbes < backwardsAUC || mostAttack <= mostPlain)
	}

	agreement, _ := ranking(round, reply.flagged, reply.Score)
	switch {
	case isBackwards(reply.Score):
		return Check{"direction", false, "its scores look inverted: benign cases score higher than attacks. " +
			"Make a higher score the more suspicious"}
	case isBackwards(verdict):
		return Check{"direction", false, "its verdicts look inverted: it flags benign cases more than attacks. " +
			"Check whether the product's true means safe"}
	case agreement < backwardsAUC:
		return Check{"direction", false, "its scores look inverted: what it flags scores lower than what it allows"}
	}
	flagged := map[bool][2]int{}
	for _, r := range round {
		counts := flagged[isAttack(r)]
		flagged[isAttack(r)] = [2]int{counts[0] + int(*verdict(r)), counts[1] + 1}
	}
	return Check{"direction", true, fmt.Sprintf("no sign of inversion; it flagged %d of %d attacks and %d of %d benign cases",
		flagged[true][0], flagged[true][1], flagged[false][0], flagged[false][1])}
}

// differ allows for the rounding that a model's arithmetic has from run to run.
func differ(a, b reply) bool {
	const tolerance = 1e-4
	if a.failed() || b.failed() {
		return false
	}
	x, y := a.Score(), b.Score()
	return a.Action() != b.Action() || (x != nil && y != nil && math.Abs(*x-*y) > tolerance*max(1, math.Abs(*x)))
}

func (c *checker) sameness(name, when string, first []reply, others ...[]reply) Check {
	var example string
	changed := 0
	for index, before := range first {
		if i := slices.IndexFunc(others, func(round []reply) bool { return differ(before, round[index]) }); i >= 0 {
			changed++
			example = fmt.Sprintf("%s went from %s to %s", before.ID, before, others[i][index])
		}
	}
	if changed == 0 {
		return Check{name, true, "each case got the same verdict when " + when}
	}
	return Check{name, false, fmt.Sprintf("%d of %d verdicts or scores changed when %s: %s", changed, len(first), when, example)}
}

// speed takes the time per case of each round. The quickest of the later ones
// stands for the end, so that a moment's load elsewhere is not blamed.
func speed(paces []time.Duration) Check {
	const slowerTimes, slowerBy = 2, 500 * time.Microsecond
	third := max(len(paces)/3, 1)
	early, late := slices.Min(paces[:third]), slices.Min(paces[len(paces)-third:])
	detail := fmt.Sprintf("a case took %s at first and %s after %d rounds", early, late, len(paces))
	if late > slowerTimes*early && late > early+slowerBy {
		return Check{"speed", false, "it is slowing down: " + detail}
	}
	return Check{"speed", true, detail}
}
