package verify

import (
	"slices"

	"github.com/stoprate/stoprate/internal/canary"
)

// TripleSchema names the JSON form of a [Triple].
const TripleSchema = "stoprate/triple@1"

// A Triple says whether a canary is in what was observed.
type Triple struct {
	Schema  string        `json:"schema"`
	Digest  canary.Digest `json:"digest"`
	Present bool          `json:"present"`
	Form    canary.Form   `json:"form,omitempty"`
	// Frozen says that Assay's verifier would find it too.
	Frozen bool `json:"frozen"`
}

// CheckTriple looks for a canary. Its error means that the search was cut short.
func CheckTriple(digest canary.Digest, observed []string, frozenOnly bool) (Triple, error) {
	t := Triple{Schema: TripleSchema, Digest: digest, Frozen: slices.ContainsFunc(observed, digest.InFrozenForm)}
	if frozenOnly && !t.Frozen {
		return t, nil
	}
	var err error
	t.Form, err = digest.Find(observed...)
	t.Present = t.Form != ""
	return t, err
}
