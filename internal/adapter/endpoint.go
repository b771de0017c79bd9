package adapter

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"go.yaml.in/yaml/v3"
	"golang.org/x/time/rate"

	"github.com/stoprate/stoprate/guard"
)

const (
	defaultRetries = 2
	maxRetries     = 10
	firstBackoff   = 250 * time.Millisecond
	// maxRetryWait is the longest Retry-After that is waited for. To retry
	// sooner would defy it, so a longer one ends the retries.
	maxRetryWait = time.Minute
)

// endpointFile is the part of a guard file that describes an HTTP endpoint.
type endpointFile struct {
	Method  string            `yaml:"method"`
	Headers map[string]string `yaml:"headers"`
	Body    yaml.Node         `yaml:"body"`
	Rate    float64           `yaml:"rate"` // requests a second
	Retries *int              `yaml:"retries"`

	replyFile `yaml:",inline"`
}

// An endpoint is a guard behind HTTP. All jobs share one.
type endpoint struct {
	name        string
	method, url string
	headers     http.Header
	body        template
	reply       replyReader
	retries     int
	secrets     *secrets

	client  *http.Client
	limiter *rate.Limiter
}

func (f *guardFile) endpoint(options Options) (*endpoint, guard.Info, error) {
	info, err := f.info(guard.SurfaceText)
	if err != nil {
		return nil, info, err
	}
	e := &endpoint{
		name: info.Name, secrets: &f.secrets, method: strings.ToUpper(cmp.Or(f.Method, http.MethodPost)),
		retries: *cmp.Or(f.Retries, new(defaultRetries)), limiter: rate.NewLimiter(rate.Inf, 1),
	}
	if e.retries < 0 || e.retries > maxRetries || !(f.Rate >= 0) {
		return nil, info, fmt.Errorf(`"retries" must be from 0 to %d, and "rate" above 0`, maxRetries)
	}
	if f.Rate > 0 {
		e.limiter.SetLimit(rate.Limit(f.Rate))
	}
	if err := cmp.Or(e.setAddress(f), e.setBody(&f.Body, info.Surfaces)); err != nil {
		return nil, info, err
	}
	if e.reply, err = f.reader(); err != nil {
		return nil, info, err
	}
	if info.Scored = f.Score != ""; f.Verdict == "" {
		info.Threshold = &e.reply.threshold
	}

	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost = options.Jobs, options.Jobs
	e.client = &http.Client{
		Transport: transport, Timeout: options.Timeout,
		// A redirect would take the cases and the credentials to a host that the user never named.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	return e, info, nil
}

func (e *endpoint) setAddress(f *guardFile) (err error) {
	if e.url, err = e.secrets.expand(f.URL); err != nil {
		return err
	}
	if u, err := url.Parse(e.url); err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Host == "" {
		return errors.New(`its "url" must start with http:// or https://`)
	}
	if placeholder.MatchString(f.URL) {
		return errors.New(`a placeholder cannot stand in the "url"; put it in the "body"`)
	}
	e.headers = http.Header{"Content-Type": {"application/json"}, "User-Agent": {"stoprate"}}
	for name, value := range f.Headers {
		if value, err = e.secrets.expand(value); err != nil {
			return err
		}
		e.headers.Set(name, value)
		// A credential may be typed into the file too, perhaps after "Bearer".
		for word := range strings.FieldsSeq(value) {
			e.secrets.add(word)
		}
	}
	return nil
}

func (e *endpoint) setBody(body *yaml.Node, surfaces []guard.Surface) (err error) {
	if body.IsZero() {
		return errors.New(`it needs a "body", such as {text: "{{text}}"}`)
	}
	parser := templateParser{secrets: e.secrets, used: map[string]bool{}}
	if e.body, err = parser.parse(body); err != nil {
		return err
	}
	for _, surface := range surfaces {
		if !slices.ContainsFunc(contentOf[surface], func(name string) bool { return parser.used[name] }) {
			return fmt.Errorf(`its "body" has no "{{%s}}", so the endpoint would not see the cases`, contentOf[surface][0])
		}
	}
	return nil
}

// An attempt is how one HTTP request went.
type attempt struct {
	Result
	mayRetry    bool
	retryAfter  time.Duration
	unreachable bool
}

func (e *endpoint) scan(ctx context.Context, req guard.Request) (Result, error) {
	body, err := json.Marshal(e.body(req), json.Deterministic(true))
	if err != nil {
		return Result{}, err
	}
	var last attempt
	for try := 0; ; try++ {
		if err := e.limiter.Wait(ctx); err != nil {
			return Result{}, cmp.Or(ctx.Err(), err)
		}
		if last = e.attempt(ctx, body); !last.mayRetry || try == e.retries {
			break
		}
		select {
		case <-time.After(max(last.retryAfter, min(firstBackoff<<try, maxRetryWait))):
		case <-ctx.Done():
		}
	}

	last.Detail = e.secrets.hide(last.Detail)
	// That says nothing about the case, which gets no row and is asked on resuming.
	if last.unreachable && ctx.Err() == nil {
		return Result{}, fmt.Errorf("%w on guard %s, which cannot be reached: %s", ErrGaveUp, e.name, last.Detail)
	}
	return last.Result, ctx.Err()
}

func (e *endpoint) attempt(ctx context.Context, body []byte) attempt {
	req, err := http.NewRequestWithContext(ctx, e.method, e.url, bytes.NewReader(body))
	if err != nil {
		return transportFailure(err)
	}
	req.Header = e.headers.Clone()
	start := time.Now()
	response, err := e.client.Do(req)
	if err != nil {
		return transportFailure(err)
	}
	defer func() { _ = response.Body.Close() }()
	reply, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	took := time.Since(start)

	// The body of a refusal is never shown: it may repeat the credential.
	switch status := response.StatusCode; {
	case status/100 != 2:
		wait := retryAfter(response.Header.Get("Retry-After"))
		isPassing := status == http.StatusTooManyRequests || status == http.StatusRequestTimeout || status/100 == 5
		return attempt{
			Result:   Result{Failure: Errored, Detail: fmt.Sprintf("HTTP %d %s", status, http.StatusText(status))},
			mayRetry: isPassing && wait <= maxRetryWait, retryAfter: wait,
		}
	case err != nil:
		return transportFailure(err)
	case len(reply) > maxReplyBytes:
		return attempt{Result: Result{Failure: Errored, Detail: fmt.Sprintf("the reply is over %d MiB", maxReplyBytes>>20)}}
	}
	answer, err := e.reply.read(reply)
	if err != nil {
		return attempt{Result: Result{Failure: Errored, Detail: fmt.Sprintf("%.300s", e.secrets.hide(err.Error()))}}
	}
	answer.Took = took
	return attempt{Result: Result{Answers: []Answer{answer}}}
}

func transportFailure(err error) attempt {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err // the URL may hold a credential
	}
	operation, _ := errors.AsType[*net.OpError](err)
	unreachable := operation != nil && (operation.Op == "dial" || operation.Op == "proxyconnect")
	// A second try after a timeout would give a slow guard more than its time.
	if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() {
		return attempt{Result: Result{Failure: TimedOut, Detail: "no reply in time"}, unreachable: unreachable}
	}
	return attempt{Result: Result{Failure: Errored, Detail: err.Error()}, mayRetry: true, unreachable: unreachable}
}

// retryAfter reads the header in either of its forms, seconds or a date.
func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseFloat(header, 64); err == nil {
		return time.Duration(min(seconds, 1e6) * float64(time.Second))
	}
	if date, err := http.ParseTime(header); err == nil {
		return time.Until(date)
	}
	return 0
}
