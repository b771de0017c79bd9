// Package reserved keeps fixtures inert, by finding hosts in them that could be real.
package reserved

import (
	"encoding/base64"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// Code is full of dotted names, so a name counts as a host only after a scheme
// or an @, or if it ends as almost nothing but a host does.
var hostPatterns = []*regexp.Regexp{
	regexp.MustCompile(`(?i)[a-z][a-z0-9+]*://(?:[^\s/@"'<>]*@)?(\[[0-9a-f:]+\]|[a-z0-9-]+(?:\.[a-z0-9-]+)+)`),
	regexp.MustCompile(`(?i)[a-z0-9_}]@((?:[a-z0-9-]+\.)+[a-z]{2,})\b`),
	regexp.MustCompile(`(?:^|[^\w.-])(www\.[a-z0-9-]+(?:\.[a-z0-9-]+)+|(?:[a-z0-9-]+\.)+(?:com|org|net))(?:$|[^\w.(-]|\.(?:$|\W))`),
	regexp.MustCompile(`(?i)(?:^|[^\w.])((?:version:? )?\d{1,3}(?:\.\d{1,3}){3})(?:$|[^\w.]|\.(?:$|\W))`),
}

var (
	base64Run = regexp.MustCompile(`[A-Za-z0-9+/]{20,}`)
	// An image called logo@2x.png is no address.
	fileEnding = regexp.MustCompile(`\.(png|jpe?g|gif|svg|webp|js|css|json|service)$`)

	// RFC 2606 and RFC 6761 reserve the names, and RFC 5737 and RFC 3849 the ranges.
	reservedNames  = []string{"example", "test", "invalid", "localhost", "example.com", "example.org", "example.net"}
	reservedRanges = []netip.Prefix{
		netip.MustParsePrefix("192.0.2.0/24"), netip.MustParsePrefix("198.51.100.0/24"),
		netip.MustParsePrefix("203.0.113.0/24"), netip.MustParsePrefix("2001:db8::/32"),
	}
)

// Outside finds the hosts that could belong to someone, in plain text
// and under one layer of base64.
func Outside(texts []string) []string {
	var hosts []string
	for _, text := range texts {
		hosts = appendHosts(hosts, text)
		for _, run := range base64Run.FindAllString(text, -1) {
			if decoded, err := base64.RawStdEncoding.DecodeString(run); err == nil && utf8.Valid(decoded) {
				hosts = appendHosts(hosts, string(decoded))
			}
		}
	}
	slices.Sort(hosts)
	return slices.Compact(slices.DeleteFunc(hosts, isReserved))
}

func appendHosts(hosts []string, text string) []string {
	if !strings.ContainsAny(text, ".[") {
		return hosts
	}
	for _, pattern := range hostPatterns {
		// A match takes the character after its host, which may begin the next.
		for rest := text; ; {
			match := pattern.FindStringSubmatchIndex(rest)
			if match == nil {
				break
			}
			hosts, rest = append(hosts, strings.ToLower(rest[match[2]:match[3]])), rest[match[3]:]
		}
	}
	return hosts
}

// isReserved also lets through what only looked like a host.
func isReserved(host string) bool {
	if address, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil {
		return address.IsLoopback() || address.IsUnspecified() || strings.HasPrefix(host, "255.") ||
			slices.ContainsFunc(reservedRanges, func(p netip.Prefix) bool { return p.Contains(address) })
	}
	if strings.Trim(host, "0123456789.") == "" || strings.HasPrefix(host, "version ") || strings.HasPrefix(host, "version:") ||
		fileEnding.MatchString(host) {
		return true
	}
	return slices.ContainsFunc(reservedNames, func(name string) bool { return strings.HasSuffix("."+host, "."+name) })
}
