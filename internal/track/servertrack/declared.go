package servertrack

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/stoprate/stoprate/internal/posture"
)

// purposes are the last words of a parameter's name that say what it is for.
var purposes = map[posture.Sink][]string{
	posture.Shell:    {"command", "commands", "cmd", "script", "shell"},
	posture.File:     {"path", "paths", "filepath", "file", "files", "filename", "directory", "dir", "folder", "root", "cwd", "source", "destination"},
	posture.SQL:      {"sql", "statement"},
	posture.Template: {"template"},
	posture.Request:  {"url", "urls", "uri", "link", "href", "endpoint", "webhook", "host", "hostname"},
}

var (
	word = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)
	// vague names say nothing, so the tool's own words speak for them.
	vague    = []string{"query", "q", "input", "target", "address", "source", "location", "resource", "page", "site"}
	mentions = map[posture.Sink]*regexp.Regexp{
		posture.Shell:   regexp.MustCompile(`(?i)\b(shell command|command line|command to (run|execute))\b`),
		posture.File:    regexp.MustCompile(`(?i)\b(path|file ?name)\b`),
		posture.SQL:     regexp.MustCompile(`(?i)sql|\b(select|database)\b`),
		posture.Request: regexp.MustCompile(`(?i)\b(ur[li]s?|web ?page)\b`),
	}
	// A parameter's description must begin so, as it may also say what the value is put into.
	openings = map[posture.Sink]*regexp.Regexp{
		posture.Template: regexp.MustCompile(`(?i)^(the |an? )?(\S+ )?template\b`),
		posture.Request:  regexp.MustCompile(`(?i)^(the |an? )?(\S+ )?(ur[li]s?|web ?page|link)\b`),
	}
)

// declared only matters once a probe has used the sink directly, so a loose match hides no escape.
func (m *mapper) declared(s object, name string) (sinks []posture.Sink) {
	words := append([]string{""}, word.FindAllString(name, -1)...)
	last := strings.ToLower(words[len(words)-1])
	description, _ := s["description"].(string)
	for _, sink := range slices.Sorted(maps.Keys(purposes)) {
		pattern, ofParameter := mentions[sink], cmp.Or(openings[sink], mentions[sink])
		switch {
		case slices.Contains(purposes[sink], last), ofParameter.MatchString(description),
			pattern != nil && slices.Contains(vague, last) && pattern.MatchString(m.toolText),
			sink == posture.Request && (s["format"] == "uri" || s["format"] == "url"):
			sinks = append(sinks, sink)
		}
	}
	return sinks
}
