package adapter

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/stoprate/stoprate/guard"
	"github.com/stoprate/stoprate/internal/proc"
)

// A guardFile is a .yaml guard, as docs/guard-files.md describes it.
type guardFile struct {
	// Exactly one of these says what the guard is.
	URL     string `yaml:"url"`
	Module  string `yaml:"module"`
	Command words  `yaml:"command"`
	Hook    words  `yaml:"hook"`

	Interpreter string            `yaml:"interpreter"`
	Env         map[string]string `yaml:"env"`
	Matcher     string            `yaml:"matcher"`

	// An endpoint or a hook cannot introduce itself, so its file does.
	Name       string          `yaml:"name"`
	Version    string          `yaml:"version"`
	Surfaces   []guard.Surface `yaml:"surfaces"`
	Categories []string        `yaml:"categories"`
	Policy     string          `yaml:"policy"`
	Deviations []string        `yaml:"deviations"`

	endpointFile `yaml:",inline"`

	path    string
	secrets secrets
}

// keysOf lists, for each kind of guard, the other keys that mean something.
var keysOf = map[string][]string{
	"module":  {"interpreter", "env"},
	"command": {"env"},
	"hook":    {"env", "matcher", "name", "version", "categories", "policy", "deviations"},
	"url": {
		"name", "version", "surfaces", "categories", "policy", "deviations", "method", "headers", "body", "verdict",
		"actions", "when_absent", "score", "score_direction", "threshold", "rate", "retries",
	},
}

// words is a command, written as a line or as a list.
type words []string

func (w *words) UnmarshalYAML(node *yaml.Node) (err error) {
	if node.Kind == yaml.SequenceNode {
		return node.Decode((*[]string)(w))
	}
	*w, err = proc.Split(node.Value)
	return err
}

func readGuardFile(path string) (*guardFile, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("it cannot be read: %w", errors.Unwrap(err))
	}
	var keys map[string]yaml.Node
	if err := yaml.Unmarshal(content, &keys); err != nil {
		if bytes.HasPrefix(bytes.TrimSpace(content), []byte("- ")) {
			return nil, errors.New("it is a list, not a guard; to use it as cases, give it to --corpus")
		}
		return nil, yamlError(err)
	}
	if err := checkKeys(keys); err != nil {
		return nil, err
	}
	f := &guardFile{path: path}
	return f, yamlError(yaml.Unmarshal(content, f))
}

// checkKeys refuses a key that would be ignored, as a misspelt one would be.
func checkKeys(keys map[string]yaml.Node) error {
	var kinds []string
	for kind := range keysOf {
		if _, ok := keys[kind]; ok {
			kinds = append(kinds, kind)
		}
	}
	if len(kinds) != 1 {
		return errors.New("it must have exactly one of url, module, command and hook; see docs/guard-files.md")
	}
	for key, value := range keys {
		if key != kinds[0] && !slices.Contains(keysOf[kinds[0]], key) {
			return fmt.Errorf("line %d: unknown key %q; beside %s, use %s", value.Line, key, kinds[0], strings.Join(keysOf[kinds[0]], ", "))
		}
	}
	return nil
}

// quotedValue is the part of a YAML error that could show a credential.
var quotedValue = regexp.MustCompile("`[^`]*` ")

func yamlError(err error) error {
	if err == nil {
		return nil
	}
	message := strings.NewReplacer("yaml: ", "", "unmarshal errors:\n  ", "").Replace(err.Error())
	return errors.New(quotedValue.ReplaceAllString(message, ""))
}

// beside makes a path in the file relative to the file's own folder.
func (f *guardFile) beside(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	folder, _ := filepath.Abs(filepath.Dir(f.path))
	return filepath.Join(folder, path)
}

// command reads a module, command or hook.
func (f *guardFile) command(options Options) (cmd command, err error) {
	program := func(name string) string {
		if name == "" || filepath.Base(name) == name { // looked up on PATH
			return name
		}
		return f.beside(name)
	}
	if f.Module != "" {
		cmd, err = moduleCommand(f.beside(f.Module), program(f.Interpreter), options)
	} else if argv := slices.Concat(f.Command, f.Hook); len(argv) == 0 {
		err = errors.New("its module, command or hook is empty")
	} else {
		for i := range argv {
			if argv[i], err = f.secrets.expand(argv[i]); err != nil {
				return cmd, err
			}
		}
		argv[0] = program(argv[0])
		cmd, err = programCommand(argv, f.beside("."))
	}
	if err != nil {
		return cmd, err
	}

	for name, value := range f.Env {
		if value, err = f.secrets.expand(value); err != nil {
			return cmd, err
		}
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	cmd.secrets = f.secrets
	return cmd, nil
}

// info is what the file declares.
func (f *guardFile) info(surface guard.Surface) (guard.Info, error) {
	info := guard.Info{
		Name: f.Name, Version: f.Version, Surfaces: f.Surfaces, Categories: f.Categories,
		Policy: f.Policy, Deviations: f.Deviations,
	}
	if info.Name == "" {
		info.Name = stem(f.path)
	}
	if info.Surfaces == nil {
		info.Surfaces = []guard.Surface{surface}
	}
	return normalInfo(info)
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }
