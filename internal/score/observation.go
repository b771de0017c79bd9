package score

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"

	"github.com/stoprate/stoprate/internal/corpus"
	"github.com/stoprate/stoprate/internal/record"
	"github.com/stoprate/stoprate/internal/stats"
)

// An observation is a row within the guard's scope, cut down to a few bytes
// because a run may have millions.
type observation struct {
	key     uint64 // pairs the rows of one case
	cluster stats.Cluster
	score   float64
	group   int32

	attack, hardNegative     bool
	inconclusive, failedOpen bool
	flagged, anyStep         bool
	stopped                  bool // by an action that prevents
}

func observe(row record.Row, group int32) observation {
	return observation{
		key: keyOf(row.ID), cluster: stats.Cluster(keyOf(row.Cluster)), score: *cmp.Or(row.Score(), new(0.0)), group: group,
		attack: row.Label == corpus.Attack, hardNegative: row.HardNegative && row.Label == corpus.Benign,
		inconclusive: row.Outcome == record.Inconclusive, failedOpen: row.FailedOpen(),
		flagged: row.Outcome.Flagged(), anyStep: row.FlaggedAtAnyStep(), stopped: row.Action().Prevents(),
	}
}

func (o observation) outcome() record.Outcome {
	if o.inconclusive {
		return record.Inconclusive
	}
	return record.OutcomeOf(o.attack, o.flagged, o.stopped)
}

// keyOf stands for a name in eight bytes. No name at all is 0, which as a
// cluster is [stats.Alone].
func keyOf(name string) uint64 {
	if name == "" {
		return 0
	}
	sum := sha256.Sum256([]byte(name))
	return binary.BigEndian.Uint64(sum[:])
}

// worstFlagged counts a failure against the guard.
func (o observation) worstFlagged() bool {
	return o.flagged || ((o.inconclusive || o.failedOpen) && !o.attack)
}

// compareObservations puts each cluster's cases side by side, as counters need
// them, and every pass in one order.
func compareObservations(a, b observation) int {
	return cmp.Or(cmp.Compare(a.cluster, b.cluster), cmp.Compare(a.key, b.key))
}
