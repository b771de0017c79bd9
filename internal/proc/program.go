package proc

import (
	"crypto/sha256"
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

	"github.com/kballard/go-shellquote"
)

var scriptExtensions = []string{".py", ".js", ".mjs", ".cjs", ".ts", ".sh", ".rb", ".pl", ".php", ".go", ".jar"}

// IsScript goes by the name alone.
func IsScript(path string) bool {
	return slices.Contains(scriptExtensions, strings.ToLower(filepath.Ext(path)))
}

// Split divides a command line into words as a shell would, and expands nothing.
func Split(line string) ([]string, error) {
	if runtime.GOOS == "windows" {
		line = strings.ReplaceAll(line, `\`, `\\`) // it separates folders there, and escapes nothing
	}
	argv, err := shellquote.Split(line)
	if err != nil {
		return nil, fmt.Errorf("the command cannot be split into words: %w", err)
	}
	if len(argv) == 0 {
		return nil, errors.New(`the command is empty; give a program and its arguments, as in "./my-program --strict"`)
	}
	return argv, nil
}

// Name is the program and its script, without folders and other arguments, which may be private.
func (c Command) Name() string {
	if script := c.Script(); script != "" {
		return filepath.Base(c.Argv[0]) + " " + filepath.Base(script)
	}
	return filepath.Base(c.Argv[0])
}

// Script returns the first argument that is a script, or "".
func (c Command) Script() string {
	for _, path := range c.Argv[1:] {
		if !filepath.IsAbs(path) {
			path = filepath.Join(c.Dir, path)
		}
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && IsScript(path) {
			return path
		}
	}
	return ""
}

// Fingerprint covers words, the program and its script, and fails if the command
// cannot be started. Any other file among the arguments may be a log, which
// differs when a run is resumed.
func (c Command) Fingerprint(words []string) (string, error) {
	program := c.Argv[0]
	if _, err := exec.LookPath(program); err != nil {
		return "", fmt.Errorf("%s cannot be started: %w; check its path, and that it is executable", program, errors.Unwrap(err))
	}
	var files []string
	if filepath.Base(program) != program {
		files = append(files, program)
	}
	if script := c.Script(); script != "" {
		files = append(files, script)
	}
	return Fingerprint(words, files)
}

// Fingerprint is the SHA-256 of words and of the files' content.
func Fingerprint(words, files []string) (string, error) {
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
