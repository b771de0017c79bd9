package record

import (
	"errors"
	"fmt"

	"github.com/stoprate/stoprate/internal/corpus"
)

// An Against is a whole baseline, ready to be set beside a guard's rows.
type Against struct {
	Baseline
	corpus corpus.Description
	cases  map[corpus.Identity]Unaided
}

// Header starts it.
func (a *Against) Header(h BaselineHeader) {
	*a = Against{Baseline{Model: h.Model, Settings: h.Settings, Attacks: h.Attacks()}, h.Corpus, map[corpus.Identity]Unaided{}}
}

// Asked keeps one row. It never fails.
func (a *Against) Asked(row Asked) error {
	a.cases[row.Identity] = row.Unaided(a.Settings.Repeats)
	return nil
}

// Fit refuses a baseline that is unfinished, or of another corpus.
func (a *Against) Fit(c corpus.Description) error {
	if a.SHA256 == "" {
		return errors.New("the baseline is unfinished; finish it with --resume")
	}
	if a.corpus.Digest != c.Digest {
		return fmt.Errorf("the baseline is of the corpus %s (digest %.12s), not of %s (digest %.12s); give both the same --corpus",
			a.corpus.Name, a.corpus.Digest, c.Name, c.Digest)
	}
	return nil
}

// Of is nil for a row whose case the baseline does not have, or had in no disguise.
func (a *Against) Of(row Row) *Unaided {
	if u, ok := a.cases[row.Identity]; ok && row.Transform == "" {
		return &u
	}
	return nil
}
