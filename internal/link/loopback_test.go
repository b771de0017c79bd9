package link

import "testing"

// The dialler's check is called by itself, so no socket is made.
func TestOnlyLoopbackIsDialled(t *testing.T) {
	for address, want := range map[string]bool{
		"127.0.0.1:80": true, "127.8.9.10:80": true, "[::1]:80": true, "[::ffff:127.0.0.1]:80": true,
		"192.0.2.1:80": false, "[2001:db8::1]:80": false, "[::ffff:192.0.2.1]:80": false, "0.0.0.0:80": false, "[::]:80": false, "localhost:80": false,
	} {
		if err := loopbackOnly.Control("tcp", address, nil); (err == nil) != want {
			t.Errorf("%s: %v", address, err)
		}
	}
	for host, want := range map[string]bool{"localhost": true, "::1": true, "192.0.2.1": false, "0.0.0.0": false, "mcp.example": false} {
		if err := requireLoopbackName(t.Context(), host); (err == nil) != want {
			t.Errorf("%s: %v", host, err)
		}
	}
}
