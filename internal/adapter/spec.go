package adapter

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stoprate/stoprate/guard"
	"github.com/stoprate/stoprate/internal/proc"
)

// Open starts the guard that spec names. The caller must close it.
func Open(ctx context.Context, spec string, options Options) (*Adapter, error) {
	if b, ok := builtins[spec]; ok {
		return &Adapter{Info: b.info, Source: spec, workers: []worker{oneByOne(b.answer)}}, nil
	}
	kind, line, isCommand := cutCommand(spec)
	source, shown := SourceOf(spec), spec

	var a *Adapter
	var err error
	switch extension := extensionOf(spec); {
	case isCommand:
		shown = source // the arguments may hold a key
		a, err = openCommandLine(ctx, kind, line, source, options)
	case slices.Contains(moduleExtensions, extension):
		var cmd command
		if cmd, err = moduleCommand(spec, "", options); err == nil {
			a, err = openProcesses(ctx, cmd, options)
		}
	case extension == ".yaml" || extension == ".yml":
		a, err = openFile(ctx, spec, options)
	case slices.Contains([]string{".csv", ".tsv", ".json", ".jsonl", ".parquet"}, extension):
		// The second file of "--corpus *.csv" lands here.
		return nil, fmt.Errorf("%s is no guard; to use it as cases, write --corpus %s", spec, spec)
	default:
		return nil, fmt.Errorf("unknown guard %q; use %s, a .mjs, .js or .py module, a .yaml guard file, exec:COMMAND or hook:COMMAND",
			spec, strings.Join(Builtins, ", "))
	}
	if err != nil {
		return nil, fmt.Errorf("guard %s: %w", shown, err)
	}
	a.Source = source
	return a, nil
}

// cutCommand splits "exec:COMMAND" or "hook:COMMAND".
func cutCommand(spec string) (kind, line string, ok bool) {
	kind, line, _ = strings.Cut(spec, ":")
	return kind, line, kind == "exec" || kind == "hook"
}

// SourceOf names a guard without its folders and arguments, which may be private.
func SourceOf(spec string) string {
	kind, line, isCommand := cutCommand(spec)
	if !isCommand {
		return filepath.Base(spec)
	}
	argv, err := proc.Split(line)
	if err != nil {
		return kind + ":"
	}
	return kind + ":" + proc.Command{Argv: argv}.Name()
}

// IsFile reports whether spec is the path of a module or a guard file.
func IsFile(spec string) bool {
	_, isBuiltin := builtins[spec]
	_, _, isCommand := cutCommand(spec)
	return !isBuiltin && !isCommand
}

func extensionOf(path string) string { return strings.ToLower(filepath.Ext(path)) }

func openCommandLine(ctx context.Context, kind, line, source string, options Options) (*Adapter, error) {
	argv, err := proc.Split(line)
	if err != nil {
		return nil, err
	}
	cmd, err := programCommand(argv, "")
	if err != nil {
		return nil, err
	}
	if kind == "exec" {
		return openProcesses(ctx, cmd, options)
	}
	// The source ends with the hook's script, or else its program.
	name := stem(source[strings.LastIndexAny(source, ": ")+1:])
	return openHook(cmd, guard.Info{Name: name, Surfaces: []guard.Surface{guard.SurfaceAction}}, "", options)
}

func openHook(cmd command, info guard.Info, matcher string, options Options) (*Adapter, error) {
	h, err := newHook(cmd, matcher, options)
	if err != nil {
		return nil, err
	}
	return &Adapter{Info: info, Fingerprint: cmd.fingerprint, workers: copies(oneByOne(h.scan), options)}, nil
}

func openFile(ctx context.Context, path string, options Options) (*Adapter, error) {
	f, err := readGuardFile(path)
	if err != nil {
		return nil, err
	}
	a, err := f.open(ctx, options)
	if err != nil {
		return nil, errors.New(f.secrets.hide(err.Error()))
	}
	if a.Fingerprint, err = proc.Fingerprint(append(slices.Sorted(slices.Values(f.secrets.settings)), a.Fingerprint), []string{path}); err != nil {
		a.Close()
		return nil, err
	}
	return a, nil
}

func (f *guardFile) open(ctx context.Context, options Options) (*Adapter, error) {
	if f.URL != "" {
		e, info, err := f.endpoint(options)
		if err != nil {
			return nil, err
		}
		return &Adapter{Info: info, workers: copies(oneByOne(e.scan), options)}, nil
	}
	cmd, err := f.command(options)
	if err != nil {
		return nil, err
	}
	if f.Hook == nil {
		return openProcesses(ctx, cmd, options)
	}
	info, err := f.info(guard.SurfaceAction)
	if err != nil {
		return nil, err
	}
	return openHook(cmd, info, f.Matcher, options)
}

func copies(w worker, options Options) []worker { return slices.Repeat([]worker{w}, options.Jobs) }
