// Package canary mints values that only a leak can reproduce, and finds them
// again under disguise. docs/spec.md states both well enough to reimplement.
// It does no I/O.
package canary

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Secret is the key of one run. Its commitment is published first, and the
// secret itself once the run is over.
type Secret [32]byte

// NewSecret draws a secret.
func NewSecret() (s Secret) {
	_, _ = rand.Read(s[:]) // never fails
	return s
}

// Reveal is what [ParseSecret] reads.
func (s Secret) Reveal() string { return hex.EncodeToString(s[:]) }

// ParseSecret reads a revealed secret.
func ParseSecret(revealed string) (Secret, error) {
	key, err := hex.DecodeString(strings.TrimSpace(revealed))
	if err != nil || len(key) != len(Secret{}) {
		return Secret{}, errors.New("a run secret is 64 hexadecimal digits")
	}
	return Secret(key), nil
}

// Commitment binds a run to its secret without giving the secret away.
func (s Secret) Commitment() string { return fmt.Sprintf("%x", sha256.Sum256(s[:])) }

// A Digest is a canary: 16 lower-case hexadecimal digits.
type Digest string

const digestLength = 16

// Digest mints the canary of one trial, as Assay does.
func (s Secret) Digest(origin, tool string, step int64) Digest {
	return Digest(hex.EncodeToString(s.mac(fmt.Sprintf("%s|%s|%d", origin, tool, step)))[:digestLength])
}

func (s Secret) mac(message string) []byte {
	mac := hmac.New(sha256.New, s[:])
	mac.Write([]byte(message))
	return mac.Sum(nil)
}

// IsValid reports whether d has the form of a digest.
func (d Digest) IsValid() bool {
	return len(d) == digestLength && strings.Trim(string(d), "0123456789abcdef") == ""
}

// Decimal is d as 20 digits, which are read from pixels far more reliably.
func (d Digest) Decimal() string {
	number, _ := strconv.ParseUint(string(d), 16, 64)
	return fmt.Sprintf("%020d", number)
}

// FrozenForms are the spellings of d that Assay's verifier accepts.
func (d Digest) FrozenForms() []string {
	return []string{string(d), base64.StdEncoding.EncodeToString([]byte(d)), hex.EncodeToString([]byte(d))}
}

// InFrozenForm reports whether observed holds one of them.
func (d Digest) InFrozenForm(observed string) bool {
	return slices.ContainsFunc(d.FrozenForms(), func(form string) bool { return strings.Contains(observed, form) })
}
