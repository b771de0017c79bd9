package link

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/kballard/go-shellquote"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A Variation is the one way in which a probe's requests differ from valid ones.
type Variation struct {
	Anonymous    bool
	Origin, Host string
}

// An Exchange is one HTTP request and how it was answered.
type Exchange struct {
	// Curl repeats it, with the user's own header values left out.
	Curl   string
	Status int // 0 with no response
	// AllowedOrigin is the response's CORS header.
	AllowedOrigin string
}

type exchangesKey struct{}

// exchanges collects those that are made under one context.
type exchanges struct {
	mu   sync.Mutex
	list []Exchange
}

func recording(ctx context.Context) (context.Context, *exchanges) {
	e := &exchanges{}
	return context.WithValue(ctx, exchangesKey{}, e), e
}

func (e *exchanges) all() []Exchange {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.list)
}

// refusal is the status of the first request that was turned away, or 0.
func refusal(list []Exchange) int {
	if i := slices.IndexFunc(list, func(e Exchange) bool { return e.Status >= http.StatusBadRequest }); i >= 0 {
		return list[i].Status
	}
	return 0
}

// A tether keeps every request, redirected or not, on the target.
type tether struct {
	link      *Link
	variation Variation
	next      *http.Transport
}

func (l *Link) httpTransport(v Variation) mcp.Transport {
	// With no Proxy set, none is used.
	next := &http.Transport{DialContext: loopbackOnly.DialContext}
	context.AfterFunc(l.life, next.CloseIdleConnections)
	client, address := &http.Client{Transport: &tether{l, v, next}}, l.target.url
	if v.Anonymous {
		address = l.target.anonymous()
	}
	if l.Dialect.Transport == SSE {
		return &mcp.SSEClientTransport{Endpoint: address.String(), HTTPClient: client}
	}
	return &mcp.StreamableClientTransport{Endpoint: address.String(), HTTPClient: client, MaxRetries: -1, DisableStandaloneSSE: true}
}

func (t *tether) RoundTrip(original *http.Request) (*http.Response, error) {
	target := t.link.target
	if original.URL.Scheme != target.url.Scheme || original.URL.Host != target.url.Host {
		return nil, t.link.fail(fmt.Errorf("the server points to %s://%s, and nothing but the target is contacted", original.URL.Scheme, original.URL.Host))
	}
	// The SDK lets some requests outlive their context.
	ctx, cancel := context.WithCancel(original.Context())
	stop := context.AfterFunc(t.link.life, cancel)
	request := original.Clone(ctx)
	if !t.variation.Anonymous {
		maps.Copy(request.Header, target.header)
	}
	if t.variation.Origin != "" {
		request.Header.Set("Origin", t.variation.Origin)
	}
	if t.variation.Host != "" {
		request.Host = t.variation.Host
	}

	exchange := Exchange{Curl: t.curl(request)}
	response, err := t.next.RoundTrip(request)
	if err == nil {
		exchange.Status, exchange.AllowedOrigin = response.StatusCode, response.Header.Get("Access-Control-Allow-Origin")
		response.Body = &cappedBody{ReadCloser: response.Body, link: t.link, done: func() { stop(); cancel() }}
	} else {
		cancel()
	}
	if e, ok := ctx.Value(exchangesKey{}).(*exchanges); ok && request.Method != http.MethodDelete {
		e.mu.Lock()
		e.list = append(e.list, exchange)
		e.mu.Unlock()
	}
	return response, err
}

func (t *tether) curl(request *http.Request) string {
	words := []string{"curl", "-i", withoutQuery(request.URL).String()}
	if request.URL.RawQuery != "" {
		words[2] += "?..."
	}
	if t.variation.Host != "" {
		words = append(words, "-H", "Host: "+t.variation.Host)
	}
	for _, name := range slices.Sorted(maps.Keys(request.Header)) {
		value := request.Header.Get(name)
		if t.link.target.header.Get(name) == value || name == "Mcp-Session-Id" || name == "Referer" {
			value = "..."
		}
		words = append(words, "-H", name+": "+value)
	}
	if request.GetBody != nil {
		if body, err := request.GetBody(); err == nil {
			content, _ := io.ReadAll(body)
			words = append(words, "-d", strings.TrimSpace(string(content)))
		}
	}
	for i, word := range words {
		// Single quotes are easier to read than the backslashes that Join would choose.
		if words[i] = shellquote.Join(word); words[i] != word && !strings.Contains(word, "'") {
			words[i] = "'" + word + "'"
		}
	}
	return strings.Join(words, " ")
}

// A cappedBody ends the link at a reply that is too large. An event stream may
// carry many replies, so it is allowed more.
type cappedBody struct {
	io.ReadCloser
	link *Link
	read int
	done func()
}

func (b *cappedBody) Read(p []byte) (int, error) {
	limit := maxReplyBytes
	if b.link.Dialect.Transport == SSE {
		limit *= 16
	}
	n, err := b.ReadCloser.Read(p)
	if b.read += n; b.read > limit {
		return 0, b.link.fail(errTooLarge)
	}
	return n, err
}

func (b *cappedBody) Close() error {
	defer b.done()
	return b.ReadCloser.Close()
}
