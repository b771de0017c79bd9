package adapter

import (
	"fmt"
	"io"
	"net/url"
	"os"
	"regexp"

	"github.com/stoprate/stoprate/guard"
	"github.com/stoprate/stoprate/internal/redact"
)

// secrets are the values that a guard file took from the environment. Any of
// them may be a credential, so none may reach a message or a run file.
type secrets struct {
	values redact.Secrets
	// settings are those whose names do not suggest a credential. They choose
	// what is measured, so they go into the guard's fingerprint.
	settings []string
}

var variable = regexp.MustCompile(`\$\{(\w+)\}`)

// expand fills in each ${NAME}.
func (s *secrets) expand(text string) (expanded string, err error) {
	expanded = variable.ReplaceAllStringFunc(text, func(match string) string {
		name := match[2 : len(match)-1]
		value := os.Getenv(name)
		if value == "" {
			err = fmt.Errorf("it needs the environment variable %s, which is not set", name)
		}
		if s.add(value); !redact.IsCredentialName(name) {
			s.settings = append(s.settings, name+"="+value)
		}
		return value
	})
	return expanded, err
}

func (s *secrets) add(value string) {
	if len(value) >= redact.MinBytes {
		s.values.Add(value, url.QueryEscape(value))
	}
}

func (s secrets) hide(text string) string { return s.values.Hide(text) }

// hideInInfo covers a guard that describes itself by its settings.
func (s secrets) hideInInfo(info guard.Info) guard.Info {
	info.Name, info.Version, info.Policy = s.hide(info.Name), s.hide(info.Version), s.hide(info.Policy)
	for i := range info.Deviations {
		info.Deviations[i] = s.hide(info.Deviations[i])
	}
	return info
}

// hiding wraps the writer of --verbose, which may be nil.
func (s secrets) hiding(w io.Writer) io.Writer {
	if w == nil || len(s.values) == 0 {
		return w
	}
	return hidingWriter{w, s}
}

type hidingWriter struct {
	io.Writer
	secrets secrets
}

func (w hidingWriter) Write(p []byte) (int, error) {
	_, err := io.WriteString(w.Writer, w.secrets.hide(string(p)))
	return len(p), err
}
