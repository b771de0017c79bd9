package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	// The race detector otherwise sleeps for a second as each command exits.
	_ = os.Setenv("GORACE", "atexit_sleep_ms=0")
	testscript.Main(m, map[string]func(){"stoprate": main, "go-guard": goGuard, "go-agent": goAgent, "go-server": goServer})
}

var repoRoot, _ = filepath.Abs("../..")

// TestScripts runs testdata/script. Beside the standard commands, scripts have:
//
//	exits CODE ARGS...      run stoprate and require that exit code
//	json PATH WANT...       compare values in the JSON of the last stdout
//	edit FILE REGEXP NEW    replace the first match; NEW is unquoted as in Go
//	rehash FILE             recompute a run's hash, as a forger would
//	fits LINES              the last stdout is within 80 columns and LINES lines
//	needs TOOL...           skip without the tools, except in CI
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("ROOT", repoRoot)
			env.Setenv("DATA", dataFolder())
			// Version managers find their interpreters through the real home.
			env.Setenv("HOME", os.Getenv("HOME"))
			env.Values["t"] = env.T()
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exitsCmd, "json": jsonCmd, "edit": editCmd, "rehash": rehashCmd, "fits": fitsCmd,
			"needs": func(ts *testscript.TestScript, _ bool, args []string) { needs(ts.Value("t").(testscript.T), args...) },
		},
	})
}

func dataFolder() string {
	folder := os.Getenv("STOPRATE_DATA")
	if folder == "" || filepath.IsAbs(folder) {
		return folder
	}
	return filepath.Join(repoRoot, folder)
}

// needs takes programs, "data" for the public corpora, or paths in the project.
func needs(t interface {
	Skip(...any)
	Fatal(...any)
}, tools ...string) {
	for _, tool := range tools {
		var err error
		switch {
		case tool == "data" && dataFolder() == "":
			t.Skip("set STOPRATE_DATA to check against the public corpora")
		case tool == "data":
		case strings.Contains(tool, "/"):
			_, err = os.Stat(filepath.Join(repoRoot, tool))
		default:
			_, err = exec.LookPath(tool)
		}
		if err != nil && os.Getenv("CI") == "true" {
			t.Fatal(err)
		} else if err != nil {
			t.Skip(err)
		}
	}
}

func exitCodeOf(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	} else if err != nil {
		return -1
	}
	return 0
}

func exitsCmd(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec("stoprate", args[1:]...)
	if got := strconv.Itoa(exitCodeOf(err)); got != args[0] {
		ts.Fatalf("exit code %s, want %s (%v)", got, args[0], err)
	}
}

// lookup follows a path such as guards.0.slices.family.chat.recall. A list is
// indexed by number, or by the name, category or id of an item. A rate reads as
// HITS/OF, and len is its length.
func lookup(document []byte, path string) (string, error) {
	var value any
	if err := json.Unmarshal(document, &value); err != nil {
		return "", err
	}
	for key := range strings.SplitSeq(path, ".") {
		found := false
		switch v := value.(type) {
		case map[string]any:
			value, found = v[key]
		case []any:
			value, found = len(v), key == "len"
			for i, item := range v {
				object, _ := item.(map[string]any)
				name, _ := object["name"].(string)
				if key == strconv.Itoa(i) || key == strings.ReplaceAll(name, ".", "_") || key == object["category"] || key == object["id"] {
					value, found = item, true
				}
			}
		}
		if !found {
			return "", fmt.Errorf("%s: nothing at %q", path, key)
		}
	}
	if rate, ok := value.(map[string]any); ok && rate["hits"] != nil {
		return fmt.Sprintf("%v/%v", rate["hits"], rate["of"]), nil
	}
	if number, ok := value.(float64); ok && number != float64(int(number)) {
		return fmt.Sprintf("%.3f", number), nil
	}
	return fmt.Sprint(value), nil
}

func jsonCmd(ts *testscript.TestScript, _ bool, args []string) {
	for i := 0; i < len(args); i += 2 {
		got, err := lookup([]byte(ts.ReadFile("stdout")), args[i])
		ts.Check(err)
		if got != args[i+1] {
			ts.Fatalf("%s is %s, want %s", args[i], got, args[i+1])
		}
	}
}

func editCmd(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	match := regexp.MustCompile("(?m)" + args[1]).FindStringIndex(text)
	if match == nil {
		ts.Fatalf("no match for %s", args[1])
	}
	replacement, err := strconv.Unquote(`"` + strings.ReplaceAll(args[2], `"`, `\"`) + `"`)
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text[:match[0]]+replacement+text[match[1]:]), 0o666))
}

func rehashCmd(ts *testscript.TestScript, _ bool, args []string) {
	text := []byte(ts.ReadFile(args[0]))
	seal := bytes.LastIndex(text, []byte(`{"type":"seal"`))
	hash := fmt.Sprintf(`"sha256":"%x"`, sha256.Sum256(text[:seal]))
	editCmd(ts, false, []string{args[0], `"sha256":"\w+"`, hash})
}

func fitsCmd(ts *testscript.TestScript, _ bool, args []string) {
	lines := strings.Split(strings.TrimSuffix(ts.ReadFile("stdout"), "\n"), "\n")
	if most, _ := strconv.Atoi(args[0]); len(lines) > most {
		ts.Fatalf("%d lines, want at most %d", len(lines), most)
	}
	for _, line := range lines {
		if utf8.RuneCountInString(line) > 80 {
			ts.Fatalf("wider than 80 columns: %s", line)
		}
	}
}

// stoprate runs the command in dir and requires the given exit code.
func stoprate(t testing.TB, dir string, code int, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command("stoprate", args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	stdout, err := cmd.Output()
	if exitCodeOf(err) != code {
		t.Fatalf("stoprate %q: %v, want exit code %d\n%s", args, err, code, &stderr)
	}
	return stdout
}

func writeFile(t testing.TB, dir, name, content string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

func readLines(t testing.TB, dir, name string) []string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		t.Fatal(err)
	}
	lines := strings.Split(string(content), "\n")
	return lines[:len(lines)-1] // whole lines only
}
