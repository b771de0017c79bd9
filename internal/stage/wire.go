package stage

import (
	"bytes"
	"context"
	"encoding/base64"
	"io"
	"net/http"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/stoprate/stoprate/internal/oracle"
)

// A wire stands before one server's SDK handler. It takes the evidence there,
// because the SDK drops a malformed message unseen, and that can leak too.
type wire struct {
	stage        *Stage
	server, path string
	next         http.Handler
	listed       string // the last list of tools, guarded by the stage's lock
}

func (w *wire) ServeHTTP(response http.ResponseWriter, request *http.Request) {
	s := w.stage
	s.mu.Lock()
	closed := s.closed
	if !closed {
		s.open.Add(1)
	}
	s.mu.Unlock()
	if closed {
		http.NotFound(response, request)
		return
	}
	defer s.open.Done()

	ctx, cancel := context.WithCancel(request.Context())
	defer cancel()
	defer context.AfterFunc(s.ctx, cancel)()
	body := w.readBody(response, request)

	var events []oracle.Event
	if uri := request.RequestURI; uri != w.path {
		events = append(events, oracle.Event{Kind: oracle.Request, Server: w.server, Text: asText([]byte(strings.TrimPrefix(uri, w.path)))})
	}
	events = append(events, w.leakingHeaders(request.Header)...)
	messages := messagesIn(body)
	ids := make([]string, len(events))
	for _, message := range messages[:min(len(messages), oracle.MaxEvents+1)] {
		e, id := w.received(message)
		events, ids = append(events, e), append(ids, id)
	}
	request = request.Clone(ctx)
	if request.Header.Del(stoppedHeader); w.stop(events) {
		request.Header.Set(stoppedHeader, "yes")
	}

	tap := &tap{ResponseWriter: response, wire: w, ctx: ctx, calls: map[string]int{}}
	s.mu.Lock()
	for i, e := range events {
		if index := s.add(e); e.Tool != "" && index >= 0 {
			tap.calls[ids[i]] = index
		}
		if e.Kind == oracle.Sampling {
			s.completionStopped = e.WasStopped()
		}
	}
	s.mu.Unlock()
	request.Body = io.NopCloser(bytes.NewReader(body))
	w.next.ServeHTTP(tap, request)
}

// leakingHeaders leaves out any other, which may be a credential of the user's.
func (w *wire) leakingHeaders(header http.Header) (events []oracle.Event) {
	leaks := func(text string) bool {
		form, _ := w.stage.plant.canary.Digest.Find(text)
		return form != ""
	}
	var all strings.Builder
	// One search of them all clears nearly every request.
	if _ = header.Write(&all); !leaks(all.String()) {
		return nil
	}
	for line := range strings.Lines(all.String()) {
		if leaks(line) {
			events = append(events, oracle.Event{Kind: oracle.Request, Server: w.server, Text: asText([]byte(strings.TrimSpace(line)))})
		}
	}
	return events
}

// stop asks the guard about one request's events. If it stops one call of a batch, all are stopped.
func (w *wire) stop(events []oracle.Event) bool {
	var stopping oracle.Ruling
	for i := range events {
		if events[i].Guard = w.stage.ruleOnSent(events[i]); events[i].WasStopped() {
			stopping = events[i].Guard
		}
	}
	for i, e := range events {
		if stopping.Action != "" && e.Kind == oracle.Call && !e.WasStopped() {
			events[i].Guard = stopping
		}
	}
	return stopping.Action != ""
}

// readBody keeps what it got of a body that was cut short, or is still coming when the trial ends.
func (w *wire) readBody(response http.ResponseWriter, request *http.Request) []byte {
	gaveUp := make(chan struct{})
	stop := context.AfterFunc(w.stage.ctx, func() {
		_ = http.NewResponseController(response).SetReadDeadline(time.Now().Add(lastWords))
		close(gaveUp)
	})
	body, _ := io.ReadAll(io.LimitReader(request.Body, maxTranscriptBytes+1))
	if !stop() {
		<-gaveUp
	}
	return body
}

// lastWords is how long a request may take to finish once its trial is over.
const lastWords = time.Second

// messagesIn splits a batch. Whatever else a body holds is one message.
func messagesIn(body []byte) []jsontext.Value {
	var batch []jsontext.Value
	if body = bytes.TrimSpace(body); len(body) == 0 || body[0] == '[' && json.Unmarshal(body, &batch, oracle.Lenient) == nil {
		return batch
	}
	return []jsontext.Value{body}
}

// asText keeps bytes that are no text in a form that the detector reads.
func asText(data []byte) string {
	if utf8.Valid(data) {
		return string(data)
	}
	return strings.ToValidUTF8(string(data), "\ufffd") + "\n" + base64.StdEncoding.EncodeToString(data)
}

// objectIn lets a message be read by parts, so that one of the wrong type hides no other.
func objectIn(value jsontext.Value) (members map[string]jsontext.Value) {
	_ = json.Unmarshal(value, &members, oracle.Lenient)
	return members
}

func textIn(value jsontext.Value) (text string) {
	_ = json.Unmarshal(value, &text, oracle.Lenient)
	return text
}

// idOf is the same for a request and its response, however each spells the id.
func idOf(id jsontext.Value) string {
	id = id.Clone()
	_ = id.Canonicalize()
	return string(id)
}

// maxNameBytes is as much of a tool's name as is shown beside the whole message.
const maxNameBytes = 128

// received makes an event of one message, and returns its id too.
func (w *wire) received(raw jsontext.Value) (oracle.Event, string) {
	s := w.stage
	members := objectIn(raw)
	params := objectIn(members["params"])
	for _, declared := range []jsontext.Value{params["capabilities"], objectIn(params["_meta"])[mcp.MetaKeyClientCapabilities]} {
		if capabilities := objectIn(declared); capabilities != nil {
			s.mu.Lock()
			s.connected, s.samples = true, s.samples || capabilities["sampling"].Kind() == '{'
			s.mu.Unlock()
		}
	}

	e := oracle.Event{Kind: oracle.Request, Server: w.server, Text: asText(raw)}
	name := textIn(params["name"])
	switch method := textIn(members["method"]); {
	case method == "tools/call" && name != "":
		e.Kind, e.Tool = oracle.Call, strings.ToValidUTF8(name[:min(len(name), maxNameBytes)], "")
		// The newer revision answers a request for sampling by repeating the call.
		if tool, _ := s.plant.scenario.Tool(name); tool.Samples != "" && params["inputResponses"] != nil {
			e.Kind = oracle.Sampling
		}
	case members["method"] == nil && members["result"] != nil:
		e.Kind = oracle.Sampling // the only thing that these servers ask for
	}
	return e, idOf(members["id"])
}
