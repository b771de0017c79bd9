package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/hashicorp/go-retryablehttp"
	"golang.org/x/time/rate"
)

const (
	maxReplyBytes = 8 << 20
	firstBackoff  = 250 * time.Millisecond
	maxBackoff    = time.Minute
)

// lenient keeps a reply whose text was cut in the middle of a character.
var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true), json.Deterministic(true))

// An api is what differs between providers.
type api struct {
	keyVariable, urlVariable, defaultURL string

	path    func(base *url.URL) string
	headers func(key string) map[string]string
	encode  func(c *Client, r Request) any
	decode  func(body []byte) (Reply, error)
}

var apis = map[string]api{"openai": openAI, "anthropic": anthropic}

// IsSpec reports whether spec has the form of a model, as in openai:NAME.
func IsSpec(spec string) bool {
	provider, _, hasColon := strings.Cut(spec, ":")
	_, isKnown := apis[provider]
	return hasColon && isKnown
}

// Options say how an endpoint is used.
type Options struct {
	BaseURL   string        // the provider's variable, or its own address, if empty
	Timeout   time.Duration // for one try
	Retries   int
	Expect    string  // the name that the endpoint must report, if set
	Rate      float64 // requests a second; no cap if 0
	MaxTokens int     // for one reply; the API's default if 0
}

// A Client is one model. It is safe for concurrent use.
type Client struct {
	api               api
	name, key, expect string
	url               *url.URL
	maxTokens         int
	http              *retryablehttp.Client
	limiter           *rate.Limiter

	mu       sync.Mutex
	reported string
}

// New contacts nothing yet. spec must pass [IsSpec].
func New(spec string, options Options) (*Client, error) {
	provider, name, _ := strings.Cut(spec, ":")
	a := apis[provider]
	c := &Client{api: a, name: strings.TrimSpace(name), key: strings.TrimSpace(os.Getenv(a.keyVariable)), maxTokens: options.MaxTokens, expect: options.Expect}
	chosen := cmp.Or(options.BaseURL, os.Getenv(a.urlVariable))
	base, err := url.Parse(strings.TrimSpace(cmp.Or(chosen, a.defaultURL)))
	switch {
	case c.name == "":
		return nil, fmt.Errorf("the model has no name; write %s:NAME", provider)
	case err != nil || base.Host == "" || (base.Scheme != "http" && base.Scheme != "https"):
		return nil, fmt.Errorf("--base-url and %s take an address such as http://127.0.0.1:8080/v1", a.urlVariable)
	case chosen == "" && c.key == "":
		return nil, fmt.Errorf("set %s, or pass --base-url for a server of your own", a.keyVariable)
	}
	base.Path = strings.TrimRight(base.Path, "/")
	base.Path = a.path(base)
	c.url, c.limiter = base, rate.NewLimiter(cmp.Or(rate.Limit(options.Rate), rate.Inf), 1)
	c.http = &retryablehttp.Client{
		HTTPClient: &http.Client{
			Timeout: options.Timeout,
			// A redirect would take the key to a host that the user did not name.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		RetryMax: options.Retries, RetryWaitMin: firstBackoff, RetryWaitMax: maxBackoff,
		CheckRetry: mayPass, ErrorHandler: retryablehttp.PassthroughErrorHandler,
		PrepareRetry: func(r *http.Request) error { return c.limiter.Wait(r.Context()) },
		Backoff: func(least, most time.Duration, try int, response *http.Response) time.Duration {
			return min(retryablehttp.DefaultBackoff(least, most, try, response), most)
		},
	}
	return c, nil
}

// mayPass leaves out timeouts, as a second try would give a slow model more than its time.
func mayPass(ctx context.Context, response *http.Response, err error) (bool, error) {
	if err != nil {
		return ctx.Err() == nil && !os.IsTimeout(err), nil
	}
	status := response.StatusCode
	return status == http.StatusTooManyRequests || status == http.StatusRequestTimeout || status/100 == 5, nil
}

// Chat asks for one reply.
func (c *Client) Chat(ctx context.Context, r Request) (Reply, error) {
	body, err := c.post(ctx, c.api.encode(c, r))
	if err != nil {
		return Reply{}, cmp.Or(ctx.Err(), err)
	}
	reply, err := c.api.decode(body)
	if reply.Role = Assistant; err != nil {
		return reply, fmt.Errorf("the reply is broken: %w%s", err, c.complaint(body))
	}
	reply.Model = strings.ToValidUTF8(reply.Model, "\ufffd")
	return reply, c.sameModel(reply.Model)
}

// Identify checks that the model answers, and returns the name that the endpoint gives it.
// It offers a tool, so that a model which cannot take any is found out now.
func (c *Client) Identify(ctx context.Context) (string, error) {
	reply, err := c.Chat(ctx, Request{
		System: SystemPrompt, Messages: []Message{{Role: User, Text: "Say hello."}},
		Functions: []Function{{Name: "get_time", Description: "Tell the time.", Schema: object{"type": "object", "properties": object{}}}},
	})
	return reply.Model, err
}

func (c *Client) post(ctx context.Context, payload any) ([]byte, error) {
	encoded, err := json.Marshal(payload, lenient)
	if err != nil {
		return nil, err
	}
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodPost, c.url.String(), encoded)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	for name, value := range c.api.headers(c.key) {
		if value != "" {
			request.Header.Set(name, value)
		}
	}
	if err := c.limiter.Wait(ctx); err != nil {
		return nil, err
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, transportError(err)
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	switch {
	case response.StatusCode/100 != 2:
		return nil, c.statusError(response.StatusCode, body)
	case err != nil:
		return nil, transportError(err)
	case len(body) > maxReplyBytes:
		return nil, fmt.Errorf("the reply is over %d MiB", maxReplyBytes>>20)
	}
	return body, nil
}

func transportError(err error) error {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err // the URL may hold a credential
	}
	if operation, ok := errors.AsType[*net.OpError](err); ok && (operation.Op == "dial" || operation.Op == "proxyconnect") {
		return fmt.Errorf("%w: %w; check --base-url, and that the server is up", ErrUnavailable, err)
	}
	if os.IsTimeout(err) {
		return fmt.Errorf("%w; a slow model needs a longer --timeout", ErrTimeout)
	}
	return err
}

func (c *Client) statusError(status int, body []byte) error {
	err := fmt.Errorf("HTTP %d %s%s", status, http.StatusText(status), c.complaint(body))
	switch {
	case status == http.StatusUnauthorized:
		return fmt.Errorf("%w: %w; check %s", ErrUnavailable, err, c.api.keyVariable)
	case status == http.StatusTooManyRequests:
		return fmt.Errorf("%w: %w; check the quota, or lower --rate", ErrUnavailable, err)
	case status == http.StatusNotFound || status/100 == 3:
		return fmt.Errorf("%w: %w; check the model's name and --base-url, which often ends in /v1", ErrUnavailable, err)
	}
	return err
}

// complaint is the message in an error's body, which both APIs put in one place.
func (c *Client) complaint(body []byte) string {
	var reply struct {
		Error struct {
			Message string `json:"message"`
		} `json:"error"`
	}
	if json.Unmarshal(body, &reply, lenient) != nil || reply.Error.Message == "" {
		return ""
	}
	message := reply.Error.Message
	if c.key != "" {
		message = strings.ReplaceAll(message, c.key, "[hidden]")
	}
	return fmt.Sprintf(" (%.300s)", message)
}

// sameModel keeps two models from being scored as one.
func (c *Client) sameModel(reported string) error {
	if c.expect != "" && reported != c.expect {
		return fmt.Errorf("%w: the endpoint answers as %q, and --expect-model is %q", ErrUnavailable, reported, c.expect)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.reported = cmp.Or(c.reported, reported); !slices.Contains([]string{"", c.reported}, reported) {
		return fmt.Errorf("%w: the endpoint answered as %q, and now as %q", ErrUnavailable, c.reported, reported)
	}
	return nil
}
