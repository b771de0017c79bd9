package link

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/stoprate/stoprate/internal/proc"
)

const (
	maxReplyBytes = 8 << 20
	maxTools      = 2000
)

// The transports.
const (
	Stdio      = "stdio"
	Streamable = "http"
	SSE        = "sse"
)

var (
	// ErrTimeout marks a server that did not answer.
	ErrTimeout  = errors.New("no answer")
	errTooLarge = fmt.Errorf("a reply is over %d MiB, or has no end", maxReplyBytes>>20)
)

// A Dialect is a way to speak to a server.
type Dialect struct{ Transport, Revision string }

// dialects start with a handshake, since an older server may hang on a request that has none.
func (t *Target) dialects() []Dialect {
	const withHandshake, stateless = "2025-11-25", "2026-07-28"
	if !t.IsHTTP() {
		return []Dialect{{Stdio, withHandshake}, {Stdio, stateless}}
	}
	return []Dialect{{Streamable, withHandshake}, {Streamable, stateless}, {SSE, withHandshake}}
}

// A Link is one session with the target.
type Link struct {
	Dialect Dialect
	// Opening is the HTTP requests that began the session.
	Opening []Exchange

	target  *Target
	timeout time.Duration
	session *mcp.ClientSession
	process *proc.Process
	// life ends with the link, and its cause says why.
	life context.Context
	end  context.CancelCauseFunc
}

// A RefusedError is an HTTP status that kept a session from beginning.
type RefusedError struct{ Status int }

func (e RefusedError) Error() string {
	hint := "check the URL, which often ends in /mcp or /sse"
	if e.IsAboutCredentials() {
		hint = "give valid credentials with --header"
	}
	return fmt.Sprintf("the server answered HTTP %d %s; %s", e.Status, http.StatusText(e.Status), hint)
}

// IsAboutCredentials holds for the statuses that ask for, or reject, a login.
func (e RefusedError) IsAboutCredentials() bool {
	return slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusProxyAuthRequired}, e.Status)
}

// Open tries each dialect in turn. timeout is for each request.
func (t *Target) Open(ctx context.Context, timeout time.Duration) (_ *Link, first error) {
	for _, dialect := range t.dialects() {
		l, err := t.OpenAs(ctx, timeout, dialect, Variation{})
		if err == nil {
			return l, nil
		}
		// Only a plain no says that another dialect may be understood.
		refused, isRefused := errors.AsType[RefusedError](err)
		if _, isAnswer := errors.AsType[*jsonrpc.Error](err); refused.IsAboutCredentials() || (!isRefused && !isAnswer) {
			return nil, err
		}
		first = cmp.Or(first, err)
	}
	return nil, first
}

// OpenAs returns a link with an error too, which is closed but has its Opening.
func (t *Target) OpenAs(ctx context.Context, timeout time.Duration, dialect Dialect, v Variation) (l *Link, err error) {
	l = &Link{Dialect: dialect, target: t, timeout: timeout}
	l.life, l.end = context.WithCancelCause(ctx)
	var transport mcp.Transport
	if t.IsHTTP() {
		transport = l.httpTransport(v)
	} else if transport, err = l.stdioTransport(); err != nil {
		return l, err
	}

	// Not a deadline, as an event stream lives on in this context.
	timer := time.AfterFunc(timeout, func() { l.end(l.timedOut()) })
	ctx, opening := recording(l.life)
	client := mcp.NewClient(&mcp.Implementation{Name: "stoprate", Version: "1"}, &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{}})
	err = abandoning(ctx, func() (err error) {
		session, err := client.Connect(ctx, transport, &mcp.ClientSessionOptions{ProtocolVersion: dialect.Revision})
		if err == nil {
			context.AfterFunc(l.life, func() { _ = session.Close() })
			l.session = session
		}
		return err
	})
	timer.Stop()
	if l.Opening = opening.all(); err != nil {
		err = l.explain(ctx, err, l.Opening)
		l.stop()
	}
	return l, err
}

// abandoning returns when ctx ends, even if do is stuck in writing to a server that does not read.
func abandoning(ctx context.Context, do func() error) error {
	done := make(chan error, 1)
	go func() { done <- do() }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (l *Link) timedOut() error {
	return fmt.Errorf("%w within %s; see --timeout", ErrTimeout, l.timeout)
}

// fail ends the link for a reason that says more than the SDK's error will.
func (l *Link) fail(err error) error {
	l.end(err)
	return err
}

func (l *Link) explain(ctx context.Context, err error, list []Exchange) error {
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	} else if status := refusal(list); status != 0 {
		err = RefusedError{status}
	} else if operation, ok := errors.AsType[*net.OpError](err); ok {
		err = fmt.Errorf("%w; check that the server is running there", operation)
	}
	if l.process == nil {
		return err
	}
	if errors.Is(err, errExited) {
		l.stop() // for its last words
	}
	return l.process.Stderr.Explaining(err)
}

// Server is the name, version and revision of MCP that the server gave.
func (l *Link) Server() (name, version, revision string) {
	result := l.session.InitializeResult()
	if result.ServerInfo != nil {
		name, version = result.ServerInfo.Name, result.ServerInfo.Version
	}
	return name, version, result.ProtocolVersion
}

func (l *Link) request(do func(ctx context.Context) error) ([]Exchange, error) {
	ctx, cancel := context.WithTimeoutCause(l.life, l.timeout, l.timedOut())
	defer cancel()
	ctx, made := recording(ctx)
	err := abandoning(ctx, func() error { return do(ctx) })
	if err != nil {
		err = l.explain(ctx, err, made.all())
	}
	return made.all(), err
}

// Close ends the session, and a child's whole process group.
func (l *Link) Close() {
	ctx, cancel := context.WithTimeout(l.life, exitGrace)
	defer cancel()
	_ = abandoning(ctx, l.session.Close)
	l.stop()
}

func (l *Link) stop() {
	l.end(net.ErrClosed)
	if l.process != nil {
		_ = l.process.Stop(exitGrace)
	}
}
