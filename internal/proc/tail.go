package proc

import (
	"fmt"
	"io"
	"strings"
	"sync"
)

// tailBytes is enough for a stack trace.
const tailBytes = 4 << 10

// A Tail keeps the end of a stream. It is safe for concurrent use.
type Tail struct {
	// Echo, if set, gets the whole stream as it comes.
	Echo io.Writer

	mu   sync.Mutex
	kept []byte
}

func (t *Tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.Echo != nil && len(p) > 0 {
		_, _ = t.Echo.Write(p)
	}
	t.kept = append(t.kept, lastBytes(p)...)
	if len(t.kept) > 2*tailBytes {
		t.kept = append(t.kept[:0], lastBytes(t.kept)...)
	}
	return len(p), nil
}

func (t *Tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(string(lastBytes(t.kept)))
}

// explainedLines is enough for the last frames of a stack trace.
const explainedLines = 8

// Explaining adds the stream's last lines under an error.
func (t *Tail) Explaining(err error) error {
	if t.String() == "" {
		return err
	}
	lines := strings.Split(t.String(), "\n")
	return fmt.Errorf("%w\n    %s", err, strings.Join(lines[max(len(lines)-explainedLines, 0):], "\n    "))
}

func lastBytes(p []byte) []byte { return p[max(0, len(p)-tailBytes):] }
