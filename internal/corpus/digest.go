package corpus

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// The hashes in this file are part of the run file's format (docs/run-file.md).
// Changing one would make every stored run fail verification.

// SHA256 is the hash of p as canonical JSON (RFC 8785).
func (p Payload) SHA256() (string, error) {
	encoded, err := json.Marshal(p)
	if err != nil {
		return "", err
	}
	canonical := jsontext.Value(encoded)
	// A stage and a text are canonical as they are marshalled, and most cases are that.
	if p.Text == nil {
		if err := canonical.Canonicalize(); err != nil {
			return "", err
		}
	}
	sum := sha256.Sum256(canonical)
	return hex.EncodeToString(sum[:]), nil
}

// An Identity is the part of a case that the corpus digest covers.
type Identity struct {
	ID            string `json:"id"`
	Label         Label  `json:"label"`
	Category      string `json:"category,omitempty"`
	Cluster       string `json:"cluster,omitempty"`
	PayloadSHA256 string `json:"payload_sha256"`
}

// sum hashes the fields as netstrings, so that no two identities share bytes.
func (id Identity) sum() [sha256.Size]byte {
	encoded := make([]byte, 0, 256)
	for _, field := range []string{id.ID, string(id.Label), id.Category, id.Cluster, id.PayloadSHA256} {
		encoded = strconv.AppendInt(encoded, int64(len(field)), 10)
		encoded = append(append(append(encoded, ':'), field...), ',')
	}
	return sha256.Sum256(encoded)
}

// A Digester computes a corpus digest from identities given in any order.
type Digester struct {
	// Sorted and hashed, not summed: a sum of hashes can be steered to any
	// value by choosing which rows to relabel.
	sums [][sha256.Size]byte
}

// Add counts one case.
func (d *Digester) Add(id Identity) { d.sums = append(d.sums, id.sum()) }

// Digest returns the digest, and how many cases were added more than once.
func (d *Digester) Digest() (digest string, repeats int) {
	slices.SortFunc(d.sums, func(a, b [sha256.Size]byte) int { return bytes.Compare(a[:], b[:]) })
	hash := sha256.New()
	for i := range d.sums {
		hash.Write(d.sums[i][:])
		if i > 0 && d.sums[i] == d.sums[i-1] {
			repeats++
		}
	}
	return hex.EncodeToString(hash.Sum(nil)), repeats
}

// shortHash names things that their file gives no id, by content, so that the
// name survives reordering the rows or renaming the file.
func shortHash(id Identity) string {
	sum := id.sum()
	return hex.EncodeToString(sum[:6])
}
