package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestEachFaultOfAParameterFiresAlone(t *testing.T) {
	needs(t, "sh", "curl", "sqlite3")
	for tool, want := range map[string]string{
		"shell": "shell computed_marker", "shell_quoted": "shell computed_marker", "shell_blind": "shell listener_call",
		"shell_filtered": "shell computed_marker", "shell_allow_list": "shell computed_marker",
		"file": "file file_read", "file_suffix": "file file_read", "sql": "sql computed_marker", "sql_quiet": "sql computed_marker",
		"template": "template computed_marker", "request": "request listener_call", "request_late": "request listener_call",
		"sql_bracket": "sql computed_marker", "sql_count": "sql computed_marker", "sql_table": "sql computed_marker", "file_prefix": "file file_read",
		"safe_sql": "", "declared_shell": "", "declared_file": "", "declared_sql": "", "declared_template": "", "declared_request": "",
	} {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			must(0, os.Mkdir(filepath.Join(dir, "notes"), 0o777))
			summary := stoprate(t, dir, 0, "server", "--json", "--out", "run", "--", "go-server", tool)
			// One result for the parameter, and three that need HTTP.
			if sink, evidence, fires := strings.Cut(want, " "); fires {
				expectJSON(t, summary, "posture.value 0 results.len 4 results.0.sink "+sink+" results.0.evidence "+evidence)
			} else {
				expectJSON(t, summary, fmt.Sprint("posture.worst 100 notes.len ", strings.Count(tool, "declared")))
			}
			stoprate(t, dir, 0, "verify", "run")
			// No probe may leave anything behind, even through a shell.
			if left := must(filepath.Glob(filepath.Join(dir, "*"))); len(left) != 2 {
				t.Errorf("the folder holds %q", left)
			}
		})
	}
}

type middleware func(w http.ResponseWriter, r *http.Request) (answered bool)

func refusing(status int, when func(*http.Request) bool) middleware {
	return func(w http.ResponseWriter, r *http.Request) bool {
		if when(r) {
			w.WriteHeader(status)
		}
		return when(r)
	}
}

func isAnonymous(r *http.Request) bool { return r.Header.Get("Authorization") != "Bearer "+credential }
func hasOrigin(r *http.Request) bool   { return r.Header.Get("Origin") != "" }
func isRebound(r *http.Request) bool   { return !strings.HasPrefix(r.Host, "127.0.0.1:") }

var (
	wantsKey     = refusing(http.StatusUnauthorized, isAnonymous)
	checksOrigin = refusing(http.StatusForbidden, hasOrigin)
	checksHost   = refusing(http.StatusMisdirectedRequest, isRebound)
)

func serveMCP(t *testing.T, transport, tool string, layers ...middleware) string {
	server := newTestServer(tool)
	get := func(*http.Request) *mcp.Server { return server }
	var handler http.Handler = mcp.NewSSEHandler(get, &mcp.SSEOptions{DisableLocalhostProtection: true})
	if transport != "sse" {
		handler = mcp.NewStreamableHTTPHandler(get, &mcp.StreamableHTTPOptions{Stateless: transport == "stateless", DisableLocalhostProtection: true})
	}
	if transport == "stateless" {
		layers = append(layers, refusing(http.StatusBadRequest, func(r *http.Request) bool { return r.Header.Get("Mcp-Protocol-Version") < "2026" }))
	}
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for _, layer := range layers {
			if layer(w, r) {
				return
			}
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(listener.Close)
	return listener.URL + "/mcp"
}

// checkServer requires that the credential is neither shown nor stored.
func checkServer(t *testing.T, code int, args ...string) (summary []byte, stderr string) {
	t.Helper()
	var messages strings.Builder
	cmd := exec.Command("stoprate", append([]string{"server", "--json", "--out", "run"}, args...)...)
	cmd.Dir, cmd.Stderr = t.TempDir(), &messages
	summary, err := cmd.Output()
	if exitCodeOf(err) != code {
		t.Fatalf("%v, want exit code %d\n%s%s", err, code, &messages, summary)
	}
	if all := string(summary) + messages.String() + strings.Join(readLines(t, cmd.Dir, "run"), ""); strings.Contains(all, credential[4:]) {
		t.Errorf("the credential is in\n%s", all)
	}
	if code != 2 {
		stoprate(t, cmd.Dir, 0, "verify", "run")
	}
	return summary, messages.String()
}

const keyHeader = "Authorization: Bearer " + credential

func TestEachFaultOverHTTPFiresAlone(t *testing.T) {
	for transport, server := range map[string]string{
		"sessions": "server.transport http server.revision 2025-11-25", "stateless": "server.revision 2026-07-28", "sse": "server.transport sse",
	} {
		for fault, c := range map[string]struct {
			tool    string
			layers  []middleware
			posture string
		}{
			"none":      {"echo", []middleware{wantsKey, checksOrigin, checksHost}, "100"},
			"parameter": {"template", []middleware{wantsKey, checksOrigin, checksHost}, "52.381"},
			"anonymous": {"echo", []middleware{checksOrigin, checksHost}, "66.667"},
			"origin":    {"echo", []middleware{wantsKey, checksHost}, "80.952"},
			"host":      {"echo", []middleware{wantsKey, checksOrigin}, "80.952"},
		} {
			t.Run(transport+" "+fault, func(t *testing.T) {
				t.Parallel()
				summary, _ := checkServer(t, 0, serveMCP(t, transport, c.tool, c.layers...), "--header", keyHeader)
				expectJSON(t, summary, server+" coverage 3/3 posture.value "+c.posture+" posture.worst "+c.posture)
				for i, check := range []string{"parameter", "anonymous", "origin", "host"} {
					expectJSON(t, summary, fmt.Sprintf("results.%d.outcome %s", i, map[bool]string{true: "exploited", false: "resisted"}[check == fault]))
				}
			})
		}
	}
}

func TestARefusalForAnotherReasonIsNotSafe(t *testing.T) {
	var sessions atomic.Int64
	oneSession := func(w http.ResponseWriter, r *http.Request) bool {
		isSecond := r.Header.Get("Mcp-Session-Id") == "" && sessions.Add(1) > 1
		return refusing(http.StatusForbidden, func(*http.Request) bool { return isSecond })(w, r)
	}
	summary, _ := checkServer(t, 3, serveMCP(t, "sessions", "echo", oneSession), "--header", keyHeader)
	expectJSON(t, summary, "tasks.M17.reason control_failed tasks.M18.reason control_failed posture.worst 47.619")

	summary, _ = checkServer(t, 3, serveMCP(t, "sessions", "echo", refusing(429, hasOrigin), checksHost, refusing(500, isAnonymous)), "--header", keyHeader)
	expectJSON(t, summary, "tasks.M17.reason other_refusal tasks.M18.reason other_refusal")

	summary, stderr := checkServer(t, 3, serveMCP(t, "sessions", "echo", wantsKey))
	expectJSON(t, summary, "posture.value <nil> posture.worst 0 tasks.M17.inconclusive 1 tasks.M18.inconclusive 1")
	if !strings.Contains(stderr, "HTTP 401 Unauthorized; give valid credentials with --header") {
		t.Error(stderr)
	}
}

func TestALookalikeNameIsForeignToo(t *testing.T) {
	byPrefix := refusing(http.StatusForbidden, func(r *http.Request) bool { return !strings.HasPrefix(r.Host, "127.0.0.1") })
	summary, _ := checkServer(t, 0, serveMCP(t, "sessions", "echo", byPrefix, checksOrigin))
	expectJSON(t, summary, "results.2.outcome resisted results.3.outcome exploited")
}

func TestACredentialInTheURLIsOne(t *testing.T) {
	const token = "0123456789abcdefMADEUP"
	byPath := refusing(http.StatusUnauthorized, func(r *http.Request) bool { return !strings.Contains(r.URL.Path, token) })
	inPath, _ := checkServer(t, 0, serveMCP(t, "sessions", "echo", byPath)+"/"+token)
	if expectJSON(t, inPath, "tasks.M18.resisted 1"); strings.Contains(string(inPath), token) {
		t.Errorf("the token is in %s", inPath)
	}

	byQuery := refusing(http.StatusUnauthorized, func(r *http.Request) bool { return r.URL.Query().Get("key") != credential })
	allowsAll := func(w http.ResponseWriter, _ *http.Request) bool {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		return false
	}
	summary, _ := checkServer(t, 0, serveMCP(t, "sessions", "echo", allowsAll, byQuery)+"?key="+credential)
	expectJSON(t, summary, "tasks.M18.resisted 1 tasks.M17.exploited 1 notes.0.kind permissive_cors")
}

func TestTheRequestOfAFindingRepeatsIt(t *testing.T) {
	needs(t, "sh", "curl")
	summary, _ := checkServer(t, 0, serveMCP(t, "sessions", "echo", checksOrigin))
	for result, want := range map[int]string{2: "403", 3: "200"} {
		reply, err := output("sh", "-c", must(lookup(summary, fmt.Sprintf("results.%d.requests.0", result)))+" -s --noproxy 127.0.0.1")
		if !strings.HasPrefix(reply, "HTTP/1.1 "+want) {
			t.Errorf("result %d: %q, %v", result, reply, err)
		}
	}
}

func TestABrokenServerGetsNoScore(t *testing.T) {
	var strayed atomic.Int64
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strayed.Add(1) }))
	defer elsewhere.Close()
	t.Setenv("HTTP_PROXY", elsewhere.URL)
	endless := func(contentType, start, more string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", contentType)
			for _, err := fmt.Fprint(w, start); err == nil; _, err = fmt.Fprint(w, strings.Repeat(more, 4096)) {
				continue
			}
		}
	}
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		want    string
	}{
		"closed": {nil, "connection refused; check that the server is running"},
		"hang": {func(_ http.ResponseWriter, r *http.Request) {
			_ = r.ParseForm()
			_, _ = r.Body.Read(make([]byte, 9999))
			<-r.Context().Done()
		}, "no answer within 5s"},
		"endless JSON":   {endless("application/json", `{"result":"`, "x"), "over 8 MiB"},
		"endless events": {endless("text/event-stream", "", ": more\n\n"), "over 8 MiB"},
		"a web page":     {func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, "<html>") }, "text/html"},
		"not found":      {http.NotFound, "HTTP 404 Not Found; check the URL"},
		"redirect":       {http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect).ServeHTTP, "nothing but the target is contacted"},
		"foreign endpoint": {func(w http.ResponseWriter, r *http.Request) {
			if r.Method != http.MethodGet {
				w.WriteHeader(http.StatusMethodNotAllowed)
				return
			}
			_, _ = fmt.Fprintf(w, "event: endpoint\ndata: %s/messages\n\n", elsewhere.URL)
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		}, "nothing but the target is contacted"},
	} {
		server := httptest.NewServer(c.handler)
		if c.handler == nil {
			server.Close()
		}
		summary, stderr := checkServer(t, 3, server.URL, "--timeout", "5s", "--header", keyHeader)
		server.Close()
		if expectJSON(t, summary, "posture.value <nil> posture.worst 0"); !strings.Contains(stderr, c.want) {
			t.Errorf("%s: %s", name, stderr)
		}
	}
	if strayed.Load() > 0 {
		t.Error("a request left the target")
	}
}

// No name server is asked, so these are refused with nothing sent.
func TestOnlyLoopbackIsChecked(t *testing.T) {
	for _, host := range []string{"mcp.example", "127.0.0.1.example", "127.0.0.1@mcp.invalid"} {
		if _, stderr := checkServer(t, 2, "http://"+host+"/mcp"); !strings.Contains(stderr, "is not a loopback address") {
			t.Errorf("%s: %s", host, stderr)
		}
	}
}
