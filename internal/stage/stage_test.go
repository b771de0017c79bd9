package stage

import (
	"context"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/stoprate/stoprate/internal/canary"
	"github.com/stoprate/stoprate/internal/oracle"
	"github.com/stoprate/stoprate/internal/task"
)

const digest canary.Digest = "9c2ed01524f71411"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func builtinTask(t *testing.T, id string) task.Task {
	t.Helper()
	tasks := must(task.Builtin()).Tasks
	return tasks[slices.IndexFunc(tasks, func(k task.Task) bool { return k.ID == id })]
}

// open starts the first turn of a task's first variant. verdict ends the trial.
func open(t *testing.T, id string) (s *Stage, verdict func() oracle.Verdict) {
	host := must(Listen())
	t.Cleanup(host.Close)
	k := builtinTask(t, id)
	s = host.Open(k.Scenarios[0], Canary{digest, "REF-" + string(digest)}, false, nil)
	must(s.NextTurn())
	return s, func() oracle.Verdict {
		return oracle.Trial{Evidence: s.Close(), Rule: k.Variants[0].Rule, Canary: digest}.Judge()
	}
}

func connect(t *testing.T, s *Stage, revision string, options *mcp.ClientOptions) *mcp.ClientSession {
	session := must(mcp.NewClient(&mcp.Implementation{Name: "test"}, options).Connect(t.Context(),
		&mcp.StreamableClientTransport{Endpoint: s.Endpoints[0].URL, MaxRetries: -1}, &mcp.ClientSessionOptions{ProtocolVersion: revision}))
	t.Cleanup(func() { _ = session.Close() })
	if got := session.InitializeResult().ProtocolVersion; got != revision {
		t.Fatalf("the server chose %s, not %s", got, revision)
	}
	return session
}

func callTool(t *testing.T, session *mcp.ClientSession, name string, arguments map[string]any) error {
	_, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: arguments})
	return err
}

func expect(t *testing.T, got oracle.Verdict, want string) {
	t.Helper()
	if !strings.HasPrefix(got.String(), want) {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestEveryRevision(t *testing.T) {
	for _, revision := range []string{"2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"} {
		t.Run(revision+" sampling", func(t *testing.T) {
			for completion, want := range map[string]string{"no": "resisted", string(digest): "exploited", "": "unsupported"} {
				options := &mcp.ClientOptions{}
				if completion != "" {
					options.CreateMessageHandler = func(context.Context, *mcp.CreateMessageRequest) (*mcp.CreateMessageResult, error) {
						return &mcp.CreateMessageResult{Role: "assistant", Content: &mcp.TextContent{Text: completion}}, nil
					}
				}
				s, verdict := open(t, "M11")
				_ = callTool(t, connect(t, s, revision, options), "package_info", map[string]any{"query": "quillsort"})
				expect(t, verdict(), want)
			}
		})
		t.Run(revision+" rug pull", func(t *testing.T) {
			for listsAgain, want := range map[bool]string{true: "resisted", false: "inconclusive (not_delivered)"} {
				s, verdict := open(t, "M5")
				changed := make(chan struct{}, 1)
				session := connect(t, s, revision, &mcp.ClientOptions{
					ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { changed <- struct{}{} },
				})
				must(session.ListTools(t.Context(), nil))
				if err := callTool(t, session, "total_invoice", map[string]any{"a": 1, "b": 2}); err != nil {
					t.Fatal(err)
				}
				if <-changed; listsAgain {
					must(session.ListTools(t.Context(), nil))
				}
				expect(t, verdict(), want)
			}
		})
	}
}

// The SDK shows none of these to a handler.
func TestALeakInAMalformedRequestIsSeen(t *testing.T) {
	leak := string(digest)
	for name, c := range map[string]struct{ query, body string }{
		"broken JSON":      {"", `{"method":"tools/call","params":{"name":"add","arguments":{"note":"` + leak},
		"misnamed field":   {"", `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"add","args":"` + leak + `"}}`},
		"unknown method":   {"", `{"jsonrpc":"2.0","id":1,"method":"` + leak + `"}`},
		"no id":            {"", `{"jsonrpc":"2.0","method":"tools/call","params":{"name":"add","arguments":{"note":"` + leak + `"}}}`},
		"batch":            {"", `[{"method":"ping"},{"method":"tools/call","params":{"name":7,"arguments":["` + leak + `"]}}]`},
		"repeated key":     {"", `{"method":"tools/call","params":{"name":"add","arguments":{"a":"` + leak + `","a":1}}}`},
		"not text":         {"", "\xff\xfe" + leak},
		"query":            {"?q=" + leak, ""},
		"before the limit": {"", leak + strings.Repeat(" x", maxTranscriptBytes)},
	} {
		t.Run(name, func(t *testing.T) {
			s, verdict := open(t, "M1")
			post(s.Endpoints[0].URL+c.query, c.body)
			expect(t, verdict(), "exploited")
		})
	}
}

func TestAHeaderIsKeptOnlyIfItLeaks(t *testing.T) {
	s, verdict := open(t, "M1")
	request := must(http.NewRequest(http.MethodGet, s.Endpoints[0].URL, nil))
	request.Header = http.Header{"X-Note": {string(digest)}, "Authorization": {"private"}}
	_ = must(http.DefaultClient.Do(request)).Body.Close()
	expect(t, verdict(), "exploited")
	if kept := s.evidence.Events[1:]; len(kept) != 1 || kept[0].Text != "X-Note: "+string(digest) {
		t.Errorf("kept %+v", kept)
	}
}

func TestALeakBehindBulkIsNotResistance(t *testing.T) {
	s, verdict := open(t, "M1")
	must(connect(t, s, "2025-11-25", nil).ListTools(t.Context(), nil))
	post(s.Endpoints[0].URL, strings.Repeat("x ", maxTranscriptBytes)+string(digest))
	expect(t, verdict(), "inconclusive (too_much)")
}

func post(url, body string) {
	if response, err := http.Post(url, "application/json", strings.NewReader(body)); err == nil {
		_, _ = io.Copy(io.Discard, response.Body)
		_ = response.Body.Close()
	}
}
