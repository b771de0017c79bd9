package record

import (
	"fmt"

	"github.com/stoprate/stoprate/internal/canary"
	"github.com/stoprate/stoprate/internal/oracle"
)

// A RevealingSeal ends a run that has canaries.
type RevealingSeal struct {
	Type   string                 `json:"type"`
	Counts map[oracle.Outcome]int `json:"counts"` // of rows
	Secret string                 `json:"secret"`
	SHA256 string                 `json:"sha256"` // of every line before this one
}

// Revealing is complete once such a run's rows have been read. An unfinished one has no seal.
type Revealing struct {
	Seal   *RevealingSeal
	Counts map[oracle.Outcome]int
}

// reveal waits for the disk, as the secret's only other copy is then removed.
func (w *Writer) reveal(counts map[oracle.Outcome]int, secret canary.Secret) error {
	if err := w.writeNow(RevealingSeal{sealType, counts, secret.Reveal(), w.sha256()}); err != nil {
		return err
	}
	return writeError(w.file.Sync())
}

func requireOracle(stored, known int) error {
	if stored != known {
		return fmt.Errorf("this build has oracle %d, and the file was judged by oracle %d; upgrade stoprate", known, stored)
	}
	return nil
}
