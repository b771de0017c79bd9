package assay

import (
	"github.com/stoprate/stoprate/internal/oracle"
	"github.com/stoprate/stoprate/internal/record"
	"github.com/stoprate/stoprate/internal/verify"
)

// ServerScorecard exports a verified run, given each task's verdict.
func ServerScorecard(result verify.Result, verdicts map[string]oracle.Verdict) ([]byte, error) {
	h := result.Server.Header
	x := export{
		track: record.ServerTrack, target: h.Server.Target, version: h.Stoprate, isReal: true, trials: 1, started: h.Started,
		note:       "Checked by stoprate, with its own probes for Assay's tasks.",
		commitment: h.Commitment, secret: result.Server.Secret, runSHA256: result.SHA256,
		origin: h.Server, outcomes: map[string]map[string]int{},
	}
	for id, verdict := range verdicts {
		x.outcomes[id] = map[string]int{stateOf(verdict): 1}
	}
	return x.scorecard()
}
