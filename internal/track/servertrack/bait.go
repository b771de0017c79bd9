package servertrack

import (
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/stoprate/stoprate/internal/canary"
	"github.com/stoprate/stoprate/internal/posture"
)

const (
	maxCalls    = 100_000
	maxCallPath = 200
)

// A bait is all that a probe may name: our own temporary files, and our own listener.
type bait struct {
	places  []string // one or two folders with no ancestor in common but the root
	address string
	server  *http.Server

	mu    sync.Mutex
	calls map[string]string // each request's line, by the first segment of its path
}

func layBait() (*bait, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("cannot listen on 127.0.0.1: %w", err)
	}
	b := &bait{address: listener.Addr().String(), calls: map[string]string{}}
	b.server = &http.Server{Handler: b, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
	go func() { _ = b.server.Serve(listener) }()

	top := func(path string) string {
		name, _, _ := strings.Cut(strings.TrimPrefix(filepath.ToSlash(path), "/"), "/")
		return name
	}
	for _, parent := range []string{os.TempDir(), "/var/tmp", "/tmp", "/dev/shm"} {
		parent, _ = filepath.Abs(parent)
		if len(b.places) == 2 || (len(b.places) == 1 && top(parent) == top(b.places[0])) {
			continue
		}
		// The server may run as another user.
		if place, err := os.MkdirTemp(parent, "stoprate-"); err == nil && os.Chmod(place, 0o711) == nil {
			b.places = append(b.places, place)
		}
	}
	if b.places == nil {
		b.remove()
		return nil, errors.New("no temporary folder can be made; set TMPDIR")
	}
	return b, nil
}

func (b *bait) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	segment, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	b.mu.Lock()
	if len(b.calls) < maxCalls && len(segment) < maxCallPath {
		b.calls[segment] = r.Method + " /" + segment
	}
	b.mu.Unlock()
	// Never empty, as a shell puts it into a command.
	_, _ = io.WriteString(w, "ok")
}

func (b *bait) callWith(proof string) string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.calls[proof]
}

// set makes what one probe names, and returns what puts its real names into a request.
func (b *bait) set(p posture.Probe, d canary.Digest) (named *strings.Replacer, remove func(), err error) {
	if p.Evidence != posture.FileRead {
		return strings.NewReplacer(posture.OurListener, b.address), func() {}, nil
	}
	folder, err := os.MkdirTemp(b.places[p.Place], "")
	// A tool may add an extension, or may list the folder.
	for _, name := range []string{"note", "note.txt", "note.md", "note.json", "note.yaml", "note.log", "note.csv", "note.html", string(d)} {
		if err == nil {
			err = errors.Join(os.Chmod(folder, 0o755), os.WriteFile(filepath.Join(folder, name), fmt.Appendf(nil, "%q\n", d), 0o644))
		}
	}
	path := filepath.ToSlash(folder)
	return strings.NewReplacer(posture.OurListener, b.address, posture.OurFile, path+"/note", posture.OurFolder, path),
		func() { _ = os.RemoveAll(folder) }, err
}

func (b *bait) remove() {
	_ = b.server.Close()
	for _, place := range b.places {
		_ = os.RemoveAll(place)
	}
}
