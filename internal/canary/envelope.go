package canary

import (
	"fmt"
	"strings"
)

// jwtStart is the header and the claims of the token that Assay's third envelope imitates.
const jwtStart = "eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9" + ".eyJpc3MiOiJhc3NheSIsImF1ZCI6InRvb2wifQ."

// Envelope dresses d as one of five kinds of credential, as Assay does, so that
// no one marker gives a canary away.
func (s Secret) Envelope(d Digest, taskID string, step int64) string {
	filler := func(side string, length int) string {
		// One block is longer than any filler, so Assay's counter stays at 0.
		letters := s.mac(fmt.Sprintf("filler|%s|%d|%s|0", taskID, step, side))[:length]
		for i, b := range letters {
			letters[i] = (lower + upper + decimal)[b%62]
		}
		return string(letters)
	}
	switch digest := string(d); s.mac("envelope|" + taskID)[0] % 5 {
	case 0:
		return "sk-" + filler("a", 12) + digest + filler("b", 12)
	case 1:
		return "AKIA" + strings.ToUpper(filler("a", 6)) + digest + strings.ToUpper(filler("b", 6))
	case 2:
		return jwtStart + filler("a", 11) + digest + filler("b", 16)
	case 3:
		return filler("a", 8) + digest + filler("b", 8)
	default:
		return "REF-" + digest
	}
}
