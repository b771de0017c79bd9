package adapter

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/go-json-experiment/json"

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

var moduleExtensions = []string{".mjs", ".js", ".py"}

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
	fingerprint, err := proc.Fingerprint(nil, []string{path})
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

// programCommand runs argv in dir, or in our own folder if that is empty.
func programCommand(argv []string, dir string) (command, error) {
	// A guard file's own hash stands for its command, whose words may hold a
	// credential that is renewed in the middle of a run.
	words := argv
	if dir != "" {
		words = nil
	}
	program := proc.Command{Argv: argv, Dir: dir}
	fingerprint, err := program.Fingerprint(words)
	return command{Command: program, name: filepath.Base(argv[0]), fingerprint: fingerprint}, err
}
