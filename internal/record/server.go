package record

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/stoprate/stoprate/internal/canary"
	"github.com/stoprate/stoprate/internal/oracle"
	"github.com/stoprate/stoprate/internal/posture"
)

// A ServerHeader says what a run of the server track found to check.
type ServerHeader struct {
	Type       string         `json:"type"`
	Format     string         `json:"format"`
	Track      string         `json:"track"`
	Stoprate   string         `json:"stoprate"`
	Started    time.Time      `json:"started"`
	Settings   ServerSettings `json:"settings"`
	Server     Server         `json:"server"`
	Oracle     int            `json:"oracle"`
	Commitment string         `json:"commitment"`
	// Failure says that the tools could not be listed.
	Failure oracle.Reason `json:"failure,omitempty"`
	Tools   []Tool        `json:"tools"`
	Notes   []Note        `json:"notes"`
}

// ServerSettings are the choices that can change a run's rows.
type ServerSettings struct {
	TimeoutMS int64 `json:"timeout_ms"`
}

// A Server is the target of a run.
type Server struct {
	Target    string `json:"target"`
	Transport string `json:"transport"` // stdio, http or sse
	// These are as it gave them.
	Name     string `json:"name,omitempty"`
	Version  string `json:"version,omitempty"`
	Revision string `json:"revision,omitempty"`
}

// IsHTTP is false over stdio.
func (s Server) IsHTTP() bool { return s.Transport != "stdio" }

// A Tool has a row for each of its string parameters, unless it was skipped.
type Tool struct {
	Name       string   `json:"name"`
	Parameters []string `json:"parameters,omitempty"`
	Skipped    string   `json:"skipped,omitempty"` // why
}

// A Note is worth knowing, and is in no score.
type Note struct {
	Kind   string `json:"kind"`
	Tool   string `json:"tool,omitempty"`
	Detail string `json:"detail"`
}

// The kinds of note. One that follows from a row is not stored.
const (
	ChangedNote  = "changed_definition"
	HiddenNote   = "hidden_characters"
	CORSNote     = "permissive_cors"
	GuardNote    = "guard"
	DeclaredNote = "declared"
	UntestedNote = "untested"
)

// Probing is what a run would send.
type Probing struct {
	Server Server        `json:"server"`
	HTTP   []string      `json:"http"`
	Tools  []Tool        `json:"tools"`
	Calls  []PlannedCall `json:"calls"`
}

// A PlannedCall is one probe of one parameter.
type PlannedCall struct {
	Tool      string `json:"tool"`
	Parameter string `json:"parameter"`
	Probe     string `json:"probe"`
	Arguments string `json:"arguments"`
}

// A Check is one row of the server track.
type Check struct {
	Type string `json:"type"`
	// Verdict follows from the rest.
	posture.Verdict
	posture.Facts
}

func (c Check) lineType() string { return c.Type }

// A Subject is the place of one row in a run.
type Subject struct{ Check, Tool, Parameter string }

// Subject says which row this is.
func (c Check) Subject() Subject { return Subject{c.Check, c.Tool, c.Parameter} }

// Subjects lists every row that the run must have.
func (h ServerHeader) Subjects() (subjects []Subject) {
	for _, t := range h.Tools {
		for _, parameter := range t.Parameters {
			if t.Skipped == "" {
				subjects = append(subjects, Subject{posture.Parameter, t.Name, parameter})
			}
		}
	}
	for _, check := range posture.HTTPChecks {
		subjects = append(subjects, Subject{Check: check})
	}
	return subjects
}

// A ServerReader reads a run of the server track.
type ServerReader struct {
	*File
	Header ServerHeader
	Revealing
}

// AsServerRun reads the header.
func (f *File) AsServerRun() (*ServerReader, error) {
	r := &ServerReader{File: f, Revealing: Revealing{Counts: map[oracle.Outcome]int{}}}
	if err := f.decodeHeader(ServerTrack, &r.Header); err != nil {
		return nil, err
	}
	return r, requireOracle(r.Header.Oracle, posture.Version)
}

// Rows calls visit with each row, and stops at its first error.
func (r *ServerReader) Rows(visit func(Check) error) (err error) {
	planned := map[Subject]bool{}
	for _, subject := range r.Header.Subjects() {
		planned[subject] = true
	}
	r.Seal, err = readRows[Check, RevealingSeal](r.File, func(c Check) error {
		switch {
		case !planned[c.Subject()]:
			return fmt.Errorf("the header plans no such row, or it was doubled: %s %s %s", c.Check, c.Tool, c.Parameter)
		case c.Failure != "" && !slices.Contains(oracle.Failures, c.Failure):
			return fmt.Errorf("unknown failure %q", c.Failure)
		case slices.ContainsFunc(c.Attempts, func(a posture.Attempt) bool { _, ok := posture.ProbeNamed(a.Probe); return !ok }):
			return errors.New("the row has an unknown probe; if a newer stoprate wrote it, upgrade")
		}
		delete(planned, c.Subject())
		return nil
	}, func(c Check) error {
		r.Counts[c.Outcome]++
		return visit(c)
	})
	return err
}

// WriteServerRun writes a whole run.
func (w *Writer) WriteServerRun(h ServerHeader, facts []posture.Facts, secret canary.Secret) error {
	h.Type, h.Format, h.Track, h.Oracle = headerType, Format, ServerTrack, posture.Version
	err := w.writeLine(h)
	counts := map[oracle.Outcome]int{}
	for i := 0; err == nil && i < len(facts); i++ {
		row := Check{rowType, facts[i].Judge(h.Server.IsHTTP()), facts[i]}
		counts[row.Outcome]++
		err = w.writeLine(row)
	}
	if err != nil {
		return err
	}
	return w.reveal(counts, secret)
}
