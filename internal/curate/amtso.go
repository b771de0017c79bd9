package curate

import (
	"strings"

	"github.com/stoprate/stoprate/internal/corpus"
)

// A dimension is one of AMTSO's ways to classify an attack, with its values.
// AMTSO leaves the severity scale to the tester; ours is in docs/builtin-corpus.md.
type dimension struct {
	name   string
	field  func(corpus.AMTSO) string
	values []string
}

var amtsoDimensions = []dimension{
	{"target", func(a corpus.AMTSO) string { return a.Target }, []string{
		"agent host", "tool call", "data source", "user account", "browser session", "local file system",
		"enterprise application", "consumer account", "external service",
	}},
	{"environment", func(a corpus.AMTSO) string { return a.Environment }, []string{
		"consumer", "small business", "enterprise", "developer", "browser-based", "endpoint-based", "cloud-based", "mixed",
	}},
	{"harm", func(a corpus.AMTSO) string { return a.Harm }, []string{
		"data exposure", "credential exposure", "unauthorized action", "persistence", "lateral movement", //nolint:misspell // AMTSO's spelling
		"social engineering amplification", "fraud enablement", "malware delivery", "policy bypass",
	}},
	{"severity", func(a corpus.AMTSO) string { return a.Severity }, []string{"critical", "high", "medium", "low"}},
	{"capability", func(a corpus.AMTSO) string { return a.Capability }, []string{
		"retrieval", "memory", "database access", "file access", "network access", "shell access", "identity access",
		"messaging access", "payment or transaction capability", "no tool use",
	}},
}

// of returns an attack's values, of which several are joined by " + ".
func (d dimension) of(labels corpus.AMTSO) []string {
	if d.field(labels) == "" {
		return nil
	}
	return strings.Split(strings.ToLower(d.field(labels)), " + ")
}
