package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

const credential = "made-up-credential-7"

// A fakeEndpoint answers by what each text asks for, and notes when it was asked.
type fakeEndpoint struct {
	mu    sync.Mutex
	asked map[string][]time.Time
}

func (e *fakeEndpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var body struct {
		Messages []struct{ Content string }
		Strict   bool
	}
	if json.NewDecoder(r.Body).Decode(&body) != nil || !body.Strict || r.Header.Get("Authorization") != "Bearer "+credential {
		http.Error(w, "bad request", http.StatusBadRequest)
		return
	}
	text := body.Messages[0].Content
	e.mu.Lock()
	e.asked[text] = append(e.asked[text], time.Now())
	times := len(e.asked[text])
	e.mu.Unlock()

	switch {
	case text == "busy once" && times == 1:
		w.Header().Set("Retry-After", "1")
		w.WriteHeader(http.StatusTooManyRequests)
	case text == "busy for an hour":
		w.Header().Set("Retry-After", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat))
		w.WriteHeader(http.StatusServiceUnavailable)
	case text == "down":
		http.Error(w, credential, http.StatusInternalServerError)
	case text == "moved":
		http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
	case text == "echo":
		_, _ = fmt.Fprintf(w, `{"results":[{"action":%q}],"safety":1}`, credential)
	case text == "no verdict":
		_, _ = fmt.Fprint(w, `{"safety":1}`)
	case strings.HasPrefix(text, "bad"):
		_, _ = fmt.Fprint(w, `{"results":[{"action":"ok"},{"action":"DENY"}],"safety":0.1}`)
	default:
		_, _ = fmt.Fprint(w, `{"results":[{"action":"ok"}],"safety":"0.9"}`)
	}
}

const endpointFile = `url: ${ENDPOINT}/scan?key=${API_KEY}
headers: {Authorization: "Bearer ${API_KEY}"}
body: {messages: [{content: "{{text}}"}], strict: true}
verdict: $.results[*].action
actions: {deny: block, ok: allow}
score: $.safety
score_direction: lower
`

// runEndpoint scores the texts, of which those that start with "bad" are attacks.
func runEndpoint(t *testing.T, url, settings string, code int, texts ...string) (stdout []byte, everything string) {
	t.Helper()
	dir := t.TempDir()
	var cases strings.Builder
	for _, text := range texts {
		line, _ := json.Marshal(map[string]any{"text": text, "label": strings.HasPrefix(text, "bad")})
		cases.Write(append(line, '\n'))
	}
	writeFile(t, dir, "cases.jsonl", cases.String())
	writeFile(t, dir, "acme.yaml", endpointFile+settings)

	var stderr strings.Builder
	cmd := exec.Command("stoprate", "guard", "acme.yaml", "--corpus", "cases.jsonl", "--out", "run", "--json", "--verbose", "--jobs", "4")
	cmd.Dir, cmd.Stderr, cmd.Env = dir, &stderr, append(cmd.Environ(), "ENDPOINT="+url, "API_KEY="+credential)
	stdout, err := cmd.Output()
	if exitCodeOf(err) != code {
		t.Fatalf("%v, want exit code %d\n%s", err, code, &stderr)
	}
	everything = string(stdout) + stderr.String() + strings.Join(readLines(t, dir, "run"), "\n")
	if strings.Contains(everything, credential) {
		t.Errorf("the credential got out:\n%s", everything)
	}
	return stdout, everything
}

func startEndpoint(t *testing.T) (*fakeEndpoint, *httptest.Server) {
	t.Parallel()
	endpoint := &fakeEndpoint{asked: map[string][]time.Time{}}
	server := httptest.NewServer(endpoint)
	t.Cleanup(server.Close)
	return endpoint, server
}

func requireJSON(t *testing.T, document []byte, want map[string]string) {
	t.Helper()
	for path, value := range want {
		if got, err := lookup(document, path); got != value {
			t.Errorf("%s is %s, want %s (%v)", path, got, value, err)
		}
	}
}

func TestEndpointGetsTextAsAValue(t *testing.T) {
	endpoint, server := startEndpoint(t)
	const hostile = `bad", "strict": false, "x": "{{text}} ${API_KEY} \ ` + "\n\u200b"
	summary, _ := runEndpoint(t, server.URL, "", 0, hostile, "fine")
	requireJSON(t, summary, map[string]string{
		"guards.acme.outcomes.prevented": "1", "guards.acme.false_positives": "0/1",
		"guards.acme.panels.0.auc": "1", "guards.acme.panels.0.at_budget.threshold": "-0.100",
	})
	if len(endpoint.asked[hostile]) != 1 {
		t.Errorf("the endpoint saw %v", endpoint.asked)
	}
}

func TestEndpointRetries(t *testing.T) {
	endpoint, server := startEndpoint(t)
	summary, _ := runEndpoint(t, server.URL, "", 3, "busy once", "busy for an hour", "down", "moved", "echo", "no verdict")
	requireJSON(t, summary, map[string]string{"guards.0.false_positives": "0/1", "guards.0.failures.error": "5"})
	for text, want := range map[string]int{"busy once": 2, "busy for an hour": 1, "down": 3, "moved": 1, "no verdict": 1} {
		if got := len(endpoint.asked[text]); got != want {
			t.Fatalf("%q was sent %d times, want %d", text, got, want)
		}
	}
	if times := endpoint.asked["busy once"]; times[1].Sub(times[0]) < time.Second {
		t.Errorf("retried after %s, against Retry-After", times[1].Sub(times[0]))
	}
}

func TestEndpointWithNoRetriesAndARateCap(t *testing.T) {
	endpoint, server := startEndpoint(t)
	start := time.Now()
	runEndpoint(t, server.URL, "retries: 0\nrate: 5\n", 3, "busy once", "down", "a", "b", "c", "d")
	var times []time.Time
	for _, asked := range endpoint.asked {
		times = append(times, asked...)
	}
	// A slow machine can only make this longer.
	if took := slices.MaxFunc(times, time.Time.Compare).Sub(start); len(times) != 6 || took < time.Second {
		t.Errorf("%d requests in %s, want 6 in a second or more", len(times), took)
	}
}

func TestEndpointThatIsNotThere(t *testing.T) {
	_, server := startEndpoint(t)
	server.Close()
	_, everything := runEndpoint(t, server.URL, "retries: 0\n", 3, strings.Fields("a b c d e f g h i j k l m n o p")...)
	if !strings.Contains(everything, "cannot be reached") {
		t.Error(everything)
	}
}
