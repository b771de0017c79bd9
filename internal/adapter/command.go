package adapter

import (
	"cmp"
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
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/kballard/go-shellquote"

	"github.com/stoprate/stoprate/internal/proc"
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

var (
	moduleExtensions = []string{".mjs", ".js", ".py"}
	scriptExtensions = []string{".py", ".js", ".mjs", ".cjs", ".ts", ".sh", ".rb", ".pl", ".php", ".go", ".jar"}
)

// A command is how to start a guard's process.
type command struct {
	proc.Command
	name        string // for messages, until the guard has introduced itself
	shim        bool   // one of our shims speaks for the guard
	fingerprint string
	secrets     secrets
}

// moduleCommand runs a module behind its shim, which goes on the command line
// so that there is no file to clean up. The interpreter may be empty.
func moduleCommand(path, interpreter string, options Options) (command, error) {
	fingerprint, err := fingerprintOf(nil, []string{path})
	if err != nil {
		return command{}, fmt.Errorf("%s cannot be read: %w", filepath.Base(path), errors.Unwrap(err))
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return command{}, err
	}

	var argv []string
	switch extension := extensionOf(path); {
	case extension == ".py" && runtime.GOOS == "windows":
		argv = []string{cmp.Or(interpreter, "python"), "-c", pythonBootstrap, pythonShim, absolute}
	case extension == ".py":
		argv = []string{cmp.Or(interpreter, "python3"), "-c", pythonBootstrap, pythonShim, absolute}
	case slices.Contains(moduleExtensions, extension):
		settings, err := json.Marshal(map[string]any{"timeoutMs": options.Timeout.Milliseconds(), "asb": options.ASB})
		if err != nil {
			return command{}, err
		}
		argv = []string{cmp.Or(interpreter, "node"), "-e", nodeShim, string(settings), absolute}
	default:
		return command{}, errors.New("a module must end in .mjs, .js or .py")
	}
	if _, err := exec.LookPath(argv[0]); err != nil {
		return command{}, fmt.Errorf("it needs %s, which was not found; install it", argv[0])
	}
	return command{Command: proc.Command{Argv: argv}, name: filepath.Base(path), shim: true, fingerprint: fingerprint}, nil
}

func splitCommand(line string) ([]string, error) {
	if runtime.GOOS == "windows" {
		line = strings.ReplaceAll(line, `\`, `\\`) // it separates folders there, and escapes nothing
	}
	argv, err := shellquote.Split(line)
	if err != nil {
		return nil, fmt.Errorf("the command cannot be split into words: %w", err)
	}
	if len(argv) == 0 {
		return nil, errors.New(`the command is empty; write it as in "exec:./my-guard --strict"`)
	}
	return argv, nil
}

// programCommand runs argv in dir, or in our own folder if that is empty.
func programCommand(argv []string, dir string) (command, error) {
	if _, err := exec.LookPath(argv[0]); err != nil {
		return command{}, fmt.Errorf("%s cannot be started: %w; check its path, and that it is executable",
			argv[0], errors.Unwrap(err))
	}
	// The program and its script are the guard. Any other file among the
	// arguments may be a log, which differs when the run is resumed.
	var files []string
	if filepath.Base(argv[0]) != argv[0] {
		files = append(files, argv[0])
	}
	if script := scriptOf(argv, dir); script != "" {
		files = append(files, script)
	}
	// A guard file's own hash stands for its command, whose words may hold a
	// credential that is renewed in the middle of a run.
	words := argv
	if dir != "" {
		words = nil
	}
	fingerprint, err := fingerprintOf(words, files)
	return command{Command: proc.Command{Argv: argv, Dir: dir}, name: filepath.Base(argv[0]), fingerprint: fingerprint}, err
}

// scriptOf returns the first argument that is a script, or "".
func scriptOf(argv []string, dir string) string {
	for _, path := range argv[1:] {
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && slices.Contains(scriptExtensions, extensionOf(path)) {
			return path
		}
	}
	return ""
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
