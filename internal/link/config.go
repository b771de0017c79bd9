package link

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/stoprate/stoprate/internal/proc"
	"github.com/stoprate/stoprate/internal/redact"
)

const maxConfigBytes = 16 << 20

// An entry is a server as clients' configuration files give it. Their other keys are passed over.
type entry struct {
	Command string                    `json:"command"`
	Args    []string                  `json:"args"`
	Env     map[string]jsontext.Value `json:"env"`
	Dir     string                    `json:"cwd"`
	Headers map[string]string         `json:"headers"`
	// Clients differ in what they call the address.
	URL       string `json:"url"`
	ServerURL string `json:"serverUrl"`
	HTTPURL   string `json:"httpUrl"`
}

// FromConfig takes the entry with this name, which may be empty if there is only one.
func FromConfig(ctx context.Context, file io.Reader, name string) (*Target, error) {
	entries, err := readConfig(file)
	if err != nil {
		return nil, err
	}
	names := slices.Sorted(maps.Keys(entries))
	if name == "" && len(names) == 1 {
		name = names[0]
	}
	e, ok := entries[name]
	if !ok {
		return nil, fmt.Errorf("name one of its servers: %s", strings.Join(names, ", "))
	}
	t, err := e.target(ctx)
	if err != nil {
		return nil, fmt.Errorf("server %s: %w", name, err)
	}
	t.Name = name
	return t, nil
}

func readConfig(file io.Reader) (map[string]entry, error) {
	content, err := io.ReadAll(transform.NewReader(io.LimitReader(file, maxConfigBytes), unicode.BOMOverride(transform.Nop)))
	if err == nil {
		content, err = hujson.Standardize(content) // editors allow comments and trailing commas here
	}
	if err != nil {
		return nil, fmt.Errorf("this is not JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	var config struct {
		MCPServers map[string]entry `json:"mcpServers"`
		Servers    map[string]entry `json:"servers"`
	}
	err = json.Unmarshal(content, &config, json.MatchCaseInsensitiveNames(true))
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		return nil, fmt.Errorf("%s has the wrong type", cmp.Or(string(wrong.JSONPointer), "the file"))
	}
	switch {
	case err != nil:
		return nil, err
	case len(config.MCPServers) > 0:
		return config.MCPServers, nil
	case len(config.Servers) > 0:
		return config.Servers, nil
	}
	return nil, errors.New(`it lists no server under "mcpServers"`)
}

var (
	variable   = regexp.MustCompile(`\$\{(?:env:)?([^}]+?)(?::-([^}]*))?\}`)
	loginInURL = regexp.MustCompile(`://[^/:@]*:([^/@]+)@`)
)

func (e entry) target(ctx context.Context) (t *Target, err error) {
	var unset error
	expand := func(text string) string {
		return variable.ReplaceAllStringFunc(text, func(match string) string {
			parts := variable.FindStringSubmatch(match)
			if os.Getenv(parts[1]) == "" && !strings.Contains(match, ":-") {
				unset = fmt.Errorf("it needs the environment variable %s, which is not set", parts[1])
			}
			return cmp.Or(os.Getenv(parts[1]), parts[2])
		})
	}

	switch address := cmp.Or(e.URL, e.ServerURL, e.HTTPURL); {
	case (address == "") == (e.Command == ""):
		return nil, errors.New(`it needs either a "command" or a "url"`)
	case address != "":
		t, err = FromURL(ctx, expand(address))
		for name, value := range e.Headers {
			if err == nil {
				err = t.AddHeader(name + ": " + expand(value))
			}
		}
	default:
		command := proc.Command{Argv: []string{expand(e.Command)}, Dir: expand(e.Dir)}
		if program := command.Argv[0]; filepath.Base(program) != program && !filepath.IsAbs(program) {
			command.Argv[0], _ = filepath.Abs(filepath.Join(command.Dir, program))
		}
		for _, arg := range e.Args {
			command.Argv = append(command.Argv, expand(arg))
		}
		t, err = FromCommand(command)
		for name, value := range e.Env {
			text := string(value) // a number stays as it was written
			_ = json.Unmarshal(value, &text)
			text = expand(text)
			if login := loginInURL.FindStringSubmatch(text); login != nil {
				t.keepSecret(login[1])
			}
			if t.command.Env = append(t.command.Env, name+"="+text); redact.IsCredentialName(name) {
				t.keepSecret(text)
			}
		}
	}
	return t, cmp.Or(unset, err)
}
