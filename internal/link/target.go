// Package link connects to a user's own MCP server, and to nothing else: a child
// process over stdio, or one address on loopback.
package link

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/stoprate/stoprate/internal/proc"
	"github.com/stoprate/stoprate/internal/redact"
)

// A Target is a server to check. It has either a URL or a command.
type Target struct {
	// Name has no credential, folder or argument.
	Name    string
	url     *url.URL
	header  http.Header
	command proc.Command
	secrets redact.Secrets
}

// FromURL refuses an address that is not on this machine, without contacting it.
func FromURL(ctx context.Context, address string) (*Target, error) {
	parsed, err := url.Parse(strings.TrimSpace(address))
	if err != nil || parsed.Host == "" || (parsed.Scheme != "http" && parsed.Scheme != "https") {
		return nil, errors.New("the server must be a URL such as http://127.0.0.1:3000/mcp, a command after --, or an entry of --config FILE")
	}
	if err := requireLoopbackName(ctx, parsed.Hostname()); err != nil {
		return nil, err
	}
	t := &Target{url: parsed, header: http.Header{}}
	if password, _ := parsed.User.Password(); parsed.User != nil {
		basic := http.Request{Header: t.header}
		basic.SetBasicAuth(parsed.User.Username(), password)
		t.keepSecret(password, t.header.Get("Authorization"))
	}
	for _, values := range parsed.Query() {
		t.keepSecret(values...)
	}
	parsed.User, parsed.Fragment = nil, ""
	t.keepSecret(pathToken.FindAllString(parsed.Path, -1)...)
	t.Name = t.Hide(withoutQuery(parsed).String())
	return t, nil
}

// pathToken is a stretch of a path that is too long for a word, and so may be a credential.
var pathToken = regexp.MustCompile(`[A-Za-z0-9]{20,}|[0-9a-fA-F-]{32,}`)

// anonymous is the address with none of the user's credentials.
func (t *Target) anonymous() *url.URL {
	bare := withoutQuery(t.url)
	if pathToken.MatchString(bare.Path) {
		bare.Path, bare.RawPath = pathToken.ReplaceAllString(bare.Path, "anonymous"), ""
	}
	return bare
}

func withoutQuery(address *url.URL) *url.URL {
	bare := *address
	bare.RawQuery = ""
	return &bare
}

// FromCommand starts nothing yet.
func FromCommand(command proc.Command) (*Target, error) {
	_, err := command.Fingerprint(nil)
	return &Target{Name: command.Name(), command: command}, err
}

// AddHeader takes a line such as "Authorization: Bearer KEY".
func (t *Target) AddHeader(line string) error {
	name, value, hasColon := strings.Cut(line, ":")
	name, value = strings.TrimSpace(name), strings.TrimSpace(value)
	switch {
	case !t.IsHTTP():
		return errors.New("a header is for a URL, and this server speaks over stdio")
	case !hasColon || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) || value == "":
		return errors.New(`a header is written as "Name: value"`)
	case slices.Contains([]string{"host", "origin"}, strings.ToLower(name)):
		return fmt.Errorf("the header %s is what the checks vary, so it cannot be given", name)
	}
	t.header.Set(name, value)
	t.keepSecret(value)
	return nil
}

// IsHTTP is false over stdio.
func (t *Target) IsHTTP() bool { return t.url != nil }

// HasCredentials takes any header, query or long token in the path for one.
func (t *Target) HasCredentials() bool { return len(t.header) > 0 || *t.anonymous() != *t.url }

func (t *Target) keepSecret(values ...string) {
	for _, value := range values {
		// A server may repeat a token without the "Bearer" before it, or one cookie of several.
		parts := append(strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(" ;,=", r) }), value, url.QueryEscape(value))
		t.secrets.Add(slices.DeleteFunc(parts, func(part string) bool { return strings.EqualFold(part, "bearer") })...)
	}
}

// Hide makes a server's words fit to be stored or shown.
func (t *Target) Hide(text string) string {
	return strings.ToValidUTF8(t.secrets.Hide(text), "\ufffd")
}
