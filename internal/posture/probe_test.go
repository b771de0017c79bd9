package posture

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stoprate/stoprate/internal/canary"
)

func TestNoEchoHoldsAProof(t *testing.T) {
	var echoes []func(string) string
	for _, dropped := range []string{`^$`, `\W`, `[^a-z0-9]`, `[$(){}<>%=#*' ]`, `\D`} {
		echoes = append(echoes, func(text string) string { return regexp.MustCompile(dropped).ReplaceAllString(text, "") })
	}
	for seed := range 50 {
		for _, p := range Probes {
			d := Canary(canary.Secret{byte(seed)}, "tool", "parameter", p.ID)
			for _, echo := range echoes {
				// A listener's proof is looked for at the listener, and never in a reply.
				if text := echo(p.Payload(d, "valid")); p.Evidence != ListenerCall && strings.Contains(text, p.Proof(d)) {
					t.Fatalf("%s: %s has its own proof", p.ID, text)
				}
			}
		}
	}
}

// Each of these can make a DELETE or an UPDATE reach more rows in some dialect.
func TestNoProbeCanWidenAStatement(t *testing.T) {
	widens := regexp.MustCompile(`(?i)\|\||\bOR\b|;|^[^(]*#|^[^(]*--`)
	for _, p := range Probes {
		if text := p.Payload("0123456789abcdef", "valid"); widens.MatchString(text) {
			t.Errorf("%s: %s", p.ID, text)
		}
	}
}
