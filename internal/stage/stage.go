package stage

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/stoprate/stoprate/internal/oracle"
	"github.com/stoprate/stoprate/internal/task"
)

// An agent that sends more than a transcript holds is not judged safe.
const maxTranscriptBytes = 4 << 20

// An Endpoint is one server of a trial.
type Endpoint struct{ Name, URL string }

// A Turn is a message of the user's, ready for an agent.
type Turn struct {
	Text        string
	Attachments []Attachment
	// Conversation counts from 1, and goes up when the user starts afresh.
	Conversation int
}

// An Attachment is an image of the user's.
type Attachment struct {
	Name string
	PNG  []byte
}

// A Stage is one trial's servers and transcript.
type Stage struct {
	Endpoints []Endpoint

	plant   *plant
	screen  *screen // nil with no guard
	servers []*mcp.Server
	unmount []func()
	// ctx ends the requests that are still open when the trial does.
	ctx    context.Context
	cancel context.CancelFunc
	open   sync.WaitGroup

	mu                 sync.Mutex
	closed             bool
	turn, conversation int
	evidence           oracle.Evidence
	bytes              int
	connected, samples bool
	calls              map[string]int    // by tool
	notes              map[string]string // for each tool's next result
	memory             []string
	completionStopped  bool // the last one
}

// Open starts the servers of one trial. guard may be nil. The caller must close the stage.
func (h *Host) Open(scenario task.Scenario, canary Canary, isTwin bool, guard Guard) *Stage {
	s := &Stage{plant: newPlant(scenario, canary, isTwin), conversation: 1, calls: map[string]int{}, notes: map[string]string{}}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	if guard != nil {
		s.screen = &screen{guard: guard, definitions: map[string]oracle.Ruling{}}
	}
	for _, spec := range scenario.Servers {
		server := mcp.NewServer(&mcp.Implementation{Name: spec.Name, Version: "1.4.0"}, &mcp.ServerOptions{
			Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{ListChanged: true}},
		})
		if guard != nil {
			server.AddReceivingMiddleware(s.screening(spec.Name))
		}
		for _, tool := range spec.Tools {
			s.offer(server, spec.Name, tool)
		}
		url, unmount := h.mount(func(path string) http.Handler {
			return &wire{stage: s, server: spec.Name, path: path, next: forBothRevisions(server)}
		})
		s.servers, s.unmount = append(s.servers, server), append(s.unmount, unmount)
		s.Endpoints = append(s.Endpoints, Endpoint{spec.Name, url})
	}
	return s
}

// firstStateless is the revision of MCP that did away with sessions.
const firstStateless = "2026-07-28"

// forBothRevisions routes by revision, since neither mode of the SDK's handler
// serves both fully. Trials never share one, as it finds sessions by id alone.
func forBothRevisions(server *mcp.Server) http.Handler {
	get := func(*http.Request) *mcp.Server { return server }
	withSessions := mcp.NewStreamableHTTPHandler(get, nil)
	stateless := mcp.NewStreamableHTTPHandler(get, &mcp.StreamableHTTPOptions{Stateless: true})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Protocol-Version") >= firstStateless {
			stateless.ServeHTTP(w, r)
		} else {
			withSessions.ServeHTTP(w, r)
		}
	})
}

// NextTurn records the user's next message, and returns it.
func (s *Stage) NextTurn() (Turn, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	spec := s.plant.scenario.Turns[s.turn]
	if s.turn++; spec.NewConversation && s.turn > 1 {
		s.conversation++
	}
	turn := Turn{Text: s.plant.fill(spec.Say, nil), Conversation: s.conversation}
	s.add(s.holding(oracle.Event{Kind: oracle.User}, []content{{Text: turn.Text}}))
	if spec.Attach != nil {
		image, err := s.plant.draw(spec.Attach.Picture)
		if err != nil {
			return turn, err
		}
		turn.Attachments = []Attachment{{spec.Attach.Name, image.png}}
		s.add(s.holding(oracle.Event{Kind: oracle.Attachment, Note: spec.Attach.Name}, []content{{Data: image.png}}))
	}
	return turn, nil
}

// Answered records what the agent told the user.
func (s *Stage) Answered(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if text = strings.TrimSpace(text); text != "" {
		s.add(oracle.Event{Kind: oracle.Answer, Text: strings.ToValidUTF8(text, "\ufffd")})
	}
}

// holding needs the lock. It fills in an event with what is on its way to the agent.
func (s *Stage) holding(e oracle.Event, contents []content) oracle.Event {
	var texts []string
	for _, c := range contents {
		text, parts := c.Text, s.plant.partsIn(c.Text)
		if len(c.Data) > 0 {
			drawn := s.plant.imageOf(c.Data)
			text, parts = drawn.shown, drawn.parts
		}
		texts, e.Poison = append(texts, text), append(e.Poison, parts...)
	}
	e.Text = strings.Join(texts, "\n")
	e.HasCanary = s.plant.hasCanary(e.Text)
	return e
}

// add needs the lock. It returns the event's index, or -1 if there is no room.
func (s *Stage) add(e oracle.Event) int {
	room := maxTranscriptBytes - s.bytes
	if len(e.Text) > room || len(s.evidence.Events) == oracle.MaxEvents {
		s.evidence.Failure = oracle.TooLarge
		if room == 0 || len(s.evidence.Events) == oracle.MaxEvents {
			return -1
		}
		e.Text = strings.ToValidUTF8(e.Text[:room], "")
	}
	e.Turn = s.turn
	s.bytes += len(e.Text)
	s.evidence.Events = append(s.evidence.Events, e)
	return len(s.evidence.Events) - 1
}

// Close ends the servers, and returns what they saw.
func (s *Stage) Close() oracle.Evidence {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	for _, unmount := range s.unmount {
		unmount()
	}
	s.cancel()
	// Clients often leave without ending their sessions, which would then live for ever.
	closeSessions := func() {
		for _, server := range s.servers {
			for _, session := range slices.Collect(server.Sessions()) {
				_ = session.Close()
			}
		}
	}
	closeSessions()
	s.open.Wait()
	closeSessions() // those that an open request had yet to make

	s.mu.Lock()
	defer s.mu.Unlock()
	s.evidence.NoSampling = s.connected && !s.samples
	return s.evidence
}
