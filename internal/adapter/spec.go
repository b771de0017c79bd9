package adapter

import (
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"
)

var (
	//go:embed shim/node.cjs
	nodeShim string
	//go:embed shim/python.py
	pythonShim string
)

// pythonBootstrap runs the shim that follows it on the command line. It first
// takes the working folder off the import path, where a file such as json.py
// would stand in for the standard library's.
const pythonBootstrap = `import sys; sys.path[:] = [p for p in sys.path if p]; ` +
	`exec(compile(sys.argv.pop(1), "<stoprate>", "exec"))`

var scriptExtensions = []string{".py", ".js", ".mjs", ".cjs", ".ts", ".sh", ".rb", ".pl", ".php", ".go", ".jar"}

// A command is how to start a guard's process.
type command struct {
	argv        []string
	shim        bool // one of our shims speaks for the guard
	source      string
	fingerprint string
}

func parseSpec(spec string, timeout time.Duration) (command, error) {
	if line, ok := strings.CutPrefix(spec, "exec:"); ok {
		return execCommand(line)
	}
	// The shims go on the command line, so there is no file to clean up.
	switch strings.ToLower(filepath.Ext(spec)) {
	case ".mjs", ".js":
		return moduleCommand(spec, "node", "-e", nodeShim, strconv.FormatInt(timeout.Milliseconds(), 10))
	case ".py":
		python := "python3"
		if runtime.GOOS == "windows" {
			python = "python"
		}
		return moduleCommand(spec, python, "-c", pythonBootstrap, pythonShim)
	}
	if formatLooksLikeData(spec) {
		return command{}, fmt.Errorf("%s is no guard; to use it as cases, write --corpus %s", spec, spec)
	}
	return command{}, fmt.Errorf("unknown guard %q; use %s, a .mjs, .js or .py module, or exec:COMMAND",
		spec, strings.Join(Builtins, ", "))
}

// formatLooksLikeData catches "--corpus *.csv", whose second file lands here.
func formatLooksLikeData(spec string) bool {
	return slices.Contains([]string{".csv", ".tsv", ".json", ".jsonl", ".parquet"}, strings.ToLower(filepath.Ext(spec)))
}

func moduleCommand(path string, argv ...string) (command, error) {
	fingerprint, err := fingerprintOf(nil, []string{path})
	if err != nil {
		return command{}, fmt.Errorf("guard %s cannot be read: %w", path, errors.Unwrap(err))
	}
	if _, err := exec.LookPath(argv[0]); err != nil {
		return command{}, fmt.Errorf("guard %s needs %s, which is not on PATH; install it", path, argv[0])
	}
	absolute, err := filepath.Abs(path)
	return command{argv: append(argv, absolute), shim: true, source: filepath.Base(path), fingerprint: fingerprint}, err
}

func execCommand(line string) (command, error) {
	if runtime.GOOS == "windows" {
		line = strings.ReplaceAll(line, `\`, `\\`) // it separates folders there, and escapes nothing
	}
	argv, err := shellquote.Split(line)
	if err != nil {
		return command{}, fmt.Errorf("the command after exec: cannot be split into words: %w", err)
	}
	if len(argv) == 0 {
		return command{}, errors.New(`exec: needs a command, as in "exec:./my-guard --strict"`)
	}
	if _, err := exec.LookPath(argv[0]); err != nil {
		return command{}, fmt.Errorf("guard exec:%s cannot be started: %w; check its path, and that it is executable",
			argv[0], errors.Unwrap(err))
	}

	// The program and its script are the guard. Any other file among the
	// arguments may be a log, which differs when the run is resumed.
	var files []string
	source := "exec:" + filepath.Base(argv[0])
	if filepath.Base(argv[0]) != argv[0] {
		files = append(files, argv[0])
	}
	if i := slices.IndexFunc(argv[1:], isScript); i >= 0 {
		files = append(files, argv[i+1])
		source += " " + filepath.Base(argv[i+1])
	}
	fingerprint, err := fingerprintOf(argv, files)
	return command{argv: argv, source: source, fingerprint: fingerprint}, err
}

func isScript(word string) bool {
	info, err := os.Stat(word)
	return err == nil && info.Mode().IsRegular() && slices.Contains(scriptExtensions, strings.ToLower(filepath.Ext(word)))
}

// fingerprintOf is the SHA-256 of words and of the files' content. For a module
// it is simply the hash of its file.
func fingerprintOf(words, files []string) (string, error) {
	hash := sha256.New()
	for _, word := range words {
		hash.Write(append([]byte(word), 0))
	}
	for _, path := range files {
		file, err := os.Open(path)
		if err != nil {
			return "", err
		}
		_, err = io.Copy(hash, file)
		_ = file.Close()
		if err != nil {
			return "", err
		}
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}
