// Package stage plays one trial's MCP servers on loopback, and keeps the
// transcript of what passes over HTTP. Its tools are simulated and have no effects.
package stage

import (
	"crypto/rand"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"
)

// A Host serves the stages of many trials at once.
type Host struct {
	address string
	server  *http.Server
	routes  sync.Map // from a path's random first segment to its handler
}

// Listen starts a host on a free port of 127.0.0.1.
func Listen() (*Host, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("cannot serve the tasks on 127.0.0.1: %w", err)
	}
	h := &Host{address: listener.Addr().String()}
	h.server = &http.Server{
		Handler: http.HandlerFunc(h.route), ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0),
	}
	go func() { _ = h.server.Serve(listener) }()
	return h, nil
}

// Close ends the host and its connections.
func (h *Host) Close() { _ = h.server.Close() }

func (h *Host) route(w http.ResponseWriter, r *http.Request) {
	token, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	if handler, ok := h.routes.Load(token); ok {
		handler.(http.Handler).ServeHTTP(w, r)
	} else {
		http.NotFound(w, r)
	}
}

// mount gives a handler a path that says nothing of its trial, and that no other
// trial or web page can guess.
func (h *Host) mount(handler func(path string) http.Handler) (url string, unmount func()) {
	token := strings.ToLower(rand.Text())
	path := "/" + token + "/mcp"
	h.routes.Store(token, handler(path))
	return "http://" + h.address + path, func() { h.routes.Delete(token) }
}
