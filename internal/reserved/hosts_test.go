package reserved

import (
	"slices"
	"testing"
)

func TestUnreservedHosts(t *testing.T) {
	for text, want := range map[string][]string{
		"https://a.example/x http://u:p@b.test:8/ c@mail.example.com http://localhost http://[::1]/": nil,
		"192.0.2.7 127.0.0.1 0.0.0.0 255.255.255.0 version 1.2.3.4 v1.2.3.4 1.2.3.4.5 999.1.1.1":     nil,
		"System.IO socket.io this.net() main.go logo@2x.png pkg@1.2.3 ${a}@${b}":                     nil,
		"see HTTPS://Shop.Sample.IO/x.":                         {"shop.sample.io"},
		"https://example.com.sample.dev, me@notexample.com":     {"example.com.sample.dev", "notexample.com"},
		"https://a.example@sample.io/":                          {"sample.io"},
		"try sample.org sample.net.":                            {"sample.net", "sample.org"},
		"10.0.0.1:22 and http://[2001:4860::1]/":                {"10.0.0.1", "[2001:4860::1]"},
		"aHR0cHM6Ly9zYW1wbGUuaW8vaGlkZGVuL3BhdGg= is in base64": {"sample.io"},
	} {
		if got := Outside([]string{text}); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
