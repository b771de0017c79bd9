package main

import (
	"testing"
	"time"
)

func TestTimeLeftUsesOnlyTheRowsOfThisStretch(t *testing.T) {
	got := progressLine("acme", "cases", 700, 1000, 100, 50*time.Second)
	if want := "acme: 700 of 1000 cases, about 2m30s left"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
