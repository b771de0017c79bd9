package adapter

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stoprate/stoprate/guard"
)

// Open starts the guard that spec names. The caller must close it.
func Open(ctx context.Context, spec string, options Options) (*Adapter, error) {
	if b, ok := builtins[spec]; ok {
		return &Adapter{Info: b.info, Source: spec, workers: []worker{oneByOne(b.answer)}}, nil
	}
	kind, line, _ := strings.Cut(spec, ":")
	if kind == "exec" || kind == "hook" {
		return openCommandLine(ctx, kind, line, options)
	}

	var a *Adapter
	var err error
	switch extension := extensionOf(spec); {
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
		return nil, fmt.Errorf("guard %s: %w", spec, err)
	}
	a.Source = SourceOf(spec)
	return a, nil
}

// SourceOf names a guard without its folders and arguments, which may be private.
func SourceOf(spec string) string {
	kind, line, _ := strings.Cut(spec, ":")
	if kind != "exec" && kind != "hook" {
		return filepath.Base(spec)
	}
	argv, err := splitCommand(line)
	if err != nil {
		return kind + ":"
	}
	source := kind + ":" + filepath.Base(argv[0])
	if script := scriptOf(argv, ""); script != "" {
		source += " " + filepath.Base(script)
	}
	return source
}

// IsFile reports whether spec is the path of a module or a guard file.
func IsFile(spec string) bool {
	_, isBuiltin := builtins[spec]
	return !isBuiltin && !strings.HasPrefix(spec, "exec:") && !strings.HasPrefix(spec, "hook:")
}

func extensionOf(path string) string { return strings.ToLower(filepath.Ext(path)) }

func openCommandLine(ctx context.Context, kind, line string, options Options) (a *Adapter, err error) {
	source := SourceOf(kind + ":" + line)
	defer func() {
		if err != nil {
			a, err = nil, fmt.Errorf("guard %s: %w", source, err)
		} else {
			a.Source = source
		}
	}()
	argv, err := splitCommand(line)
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
	if a.Fingerprint, err = fingerprintOf(append(slices.Sorted(slices.Values(f.secrets.settings)), a.Fingerprint), []string{path}); err != nil {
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
