// Package servertrack checks a user's own MCP server, and records a row for each check.
package servertrack

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/stoprate/stoprate/internal/adapter"
	"github.com/stoprate/stoprate/internal/canary"
	"github.com/stoprate/stoprate/internal/link"
	"github.com/stoprate/stoprate/internal/posture"
	"github.com/stoprate/stoprate/internal/record"
)

const maxWarnings = 10

// A Run is all that is needed to check one server.
type Run struct {
	Path   string
	Resume bool
	Target *link.Target
	// Call names tools to probe though they are not marked read-only, and Skip tools to leave alone though they are.
	Call, Skip []string
	Given      Given
	Guard      *adapter.Adapter // may be nil
	Timeout    time.Duration
	Jobs       int
	Version    string // of stoprate

	Progress func(done, total int)
	Warn     func(message string)
}

type session struct {
	Run
	header record.ServerHeader
	secret canary.Secret

	mu          sync.Mutex
	warned      []string
	done, total int // parameters
}

func (r Run) session() *session {
	s := &session{Run: r, secret: canary.NewSecret()}
	s.header = record.ServerHeader{
		Stoprate: r.Version, Started: time.Now().UTC().Truncate(time.Second), Commitment: s.secret.Commitment(),
		Settings: record.ServerSettings{TimeoutMS: r.Timeout.Milliseconds()},
		Server:   record.Server{Target: r.Target.Name, Transport: link.Stdio},
	}
	if r.Target.IsHTTP() {
		s.header.Server.Transport = link.Streamable
	}
	return s
}

// Do writes the file only once all is known, since a server's state would not
// survive a break. It leaves none if ctx ends first.
func (r Run) Do(ctx context.Context) (err error) {
	file, err := record.Open(r.Path, r.Resume)
	if err != nil {
		return fmt.Errorf("%s: %w", r.Path, err)
	}
	isEmpty := false
	defer func() {
		if err = errors.Join(err, file.Close()); isEmpty {
			_ = os.Remove(r.Path)
		}
	}()
	s := r.session()
	if isDone, err := s.isDone(file); isDone || err != nil {
		return err
	}

	isEmpty = true
	facts, err := s.check(ctx)
	if err != nil || ctx.Err() != nil {
		return errors.Join(err, ctx.Err())
	}
	isEmpty = false
	return file.WriteServerRun(s.header, facts, s.secret)
}

func (s *session) isDone(file *record.Writer) (bool, error) {
	earlier, err := file.Earlier()
	if earlier == nil && err == nil {
		return false, nil
	}
	var run *record.ServerReader
	if err == nil {
		run, err = earlier.AsServerRun()
	}
	if err == nil {
		err = run.Rows(func(record.Check) error { return nil })
	}
	if err == nil && (run.Seal == nil || run.Header.Server.Target != s.Target.Name) {
		err = errors.New("cannot resume: it is unfinished, or of another server; start a new run with another --out")
	}
	if err != nil {
		return false, fmt.Errorf("%s: %w", s.Path, err)
	}
	return true, nil
}

// check has an error for wrong usage. What the server does wrong is in the facts.
func (s *session) check(ctx context.Context) (facts []posture.Facts, err error) {
	l, listed, first, tools := s.discover(ctx)
	if first.err != nil {
		s.header.Failure = reasonOf(first.err)
		s.warnOnce(s.Target.Name, first.err)
		for _, check := range posture.HTTPChecks {
			facts = append(facts, posture.Facts{Check: check, Failure: s.header.Failure})
		}
		return facts, nil
	}
	// The first session does all that it can, as some servers allow no second.
	facts, err = s.checkTools(l, listed, tools)
	if l.Close(); err != nil {
		return nil, err
	}
	for _, check := range posture.HTTPChecks {
		found := posture.Facts{Check: check}
		if s.Target.IsHTTP() {
			found = s.checkHTTP(ctx, check, l.Dialect, first)
		}
		facts = append(facts, found)
	}
	if s.Guard != nil && ctx.Err() == nil {
		err = s.noteVerdicts(ctx, s.Guard, listed)
	}
	return facts, err
}

// discover leaves a link open unless the visit has an error.
func (s *session) discover(ctx context.Context) (l *link.Link, listed []*mcp.Tool, first visit, tools []*tool) {
	if l, first.err = s.Target.Open(ctx, s.Timeout); first.err != nil {
		return nil, nil, first, nil
	}
	name, version, revision := l.Server()
	s.header.Server = record.Server{
		Target: s.Target.Name, Transport: l.Dialect.Transport, Revision: revision,
		Name: fmt.Sprintf("%.100s", s.Target.Hide(name)), Version: fmt.Sprintf("%.100s", s.Target.Hide(version)),
	}
	listed, first.made, first.err = l.Tools()
	if first.made, first.listed = slices.Concat(l.Opening, first.made), len(listed); first.err == nil {
		tools, first.err = s.mapTools(listed)
	}
	if first.err != nil {
		l.Close()
	}
	return l, listed, first, tools
}

func (s *session) checkTools(l *link.Link, listed []*mcp.Tool, tools []*tool) ([]posture.Facts, error) {
	if err := s.requireNamed(tools); err != nil {
		return nil, err
	}
	for _, t := range tools {
		s.header.Tools, s.total = append(s.header.Tools, t.record), s.total+len(t.parameters())
		s.noteHidden(t.Tool)
		s.noteShort(t)
	}
	facts, err := s.inject(l, tools)
	if err != nil || slices.ContainsFunc(facts, func(f posture.Facts) bool { return f.Failure != "" }) {
		return facts, err
	}
	if again, _, err := l.Tools(); err != nil {
		s.header.Failure = reasonOf(err)
		s.warnOnce("listing the tools again", err)
	} else {
		s.noteChanges(listed, again)
	}
	return facts, nil
}

func (s *session) step() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.done++
	s.Progress(s.done, s.total)
}

func (s *session) warnOnce(about string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Contains(s.warned, about) && len(s.warned) < maxWarnings && !errors.Is(err, context.Canceled) {
		s.warned = append(s.warned, about)
		s.Warn(s.Target.Hide(about + ": " + err.Error()))
	}
}
