package corpus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Load reads files, folders and [Builtin] as one corpus, which the caller must
// close. With no paths it is the built-in one. Every row becomes a case, or
// Load fails and names the file, the line and the cause.
func Load(ctx context.Context, paths []string, options Options) (*Set, error) {
	if len(paths) == 0 {
		paths = []string{Builtin}
	}
	l := &loader{
		cancelled: ctx.Err, options: options, set: newSet(), injecAgent: injecAgent{twins: map[string]Case{}},
		copies: map[string]int{}, names: map[string]bool{}, columnSeen: map[string]bool{},
	}
	if err := l.load(paths); err != nil {
		l.set.Close()
		return nil, err
	}
	return l.set, nil
}

type loader struct {
	cancelled  func() error
	options    Options
	set        *Set
	digester   Digester
	injecAgent injecAgent
	files      []fs.FileInfo
	copies     map[string]int  // of each id that had to be given a suffix
	names      map[string]bool // of files, by short name
	columnSeen map[string]bool
}

func (l *loader) load(paths []string) error {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i], l.set.Inputs = shortName(path), paths[:i+1]
		if err := l.loadPath(path); err != nil {
			return err
		}
	}
	for _, twin := range l.injecAgent.sortedTwins() {
		source := Source{Path: "InjecAgent's twins", Name: "injecagent-twins"}
		if attack, _, err := l.set.Find(twin.TwinOf); err == nil {
			source.Input = attack.Source.Input
		}
		if err := l.add(twin, source); err != nil {
			return fmt.Errorf("%s: %w", source, err)
		}
	}
	if l.set.Cases() == 0 && l.options.Fault == nil {
		return fmt.Errorf("%s: the corpus is empty", strings.Join(paths, ", "))
	}
	for _, field := range NameableFields {
		if name := l.options.Columns[field]; name != "" && !l.columnSeen[columnKey(name)] {
			return fmt.Errorf("--%s-column: no file has a column named %s", field, quote(name))
		}
	}

	l.set.Name = strings.Join(names, " + ")
	l.set.Digest, _ = l.digester.Digest()
	if release, ok := ReleaseOf(l.set.Digest); ok {
		l.set.Name, l.set.Version = release.Name, release.Version
	}
	return l.set.flush()
}

func (l *loader) loadPath(path string) error {
	if path == Builtin {
		return l.loadBuiltin()
	}
	inputs, err := l.inputsOf(path)
	for i := 0; err == nil && i < len(inputs); i++ {
		err = l.loadInput(inputs[i])
		if inputs[i].inFolder && errors.Is(err, errInjecAgentPart) {
			l.note(inputs[i].Path, "skipped: "+errInjecAgentPart.Error())
			err = nil
		}
	}
	return err
}

func (l *loader) loadInput(in input) error {
	file, err := os.Open(in.Path)
	if err != nil {
		return fmt.Errorf("%s: %w", in.Path, bareError(err))
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if slices.ContainsFunc(l.files, func(seen fs.FileInfo) bool { return os.SameFile(seen, info) }) {
		return fmt.Errorf("%s: the file is given twice, and its cases would count double; name it once", in.Path)
	}
	l.files = append(l.files, info)

	// Files of one name in two folders must stay apart in the report.
	for folder := filepath.Dir(in.Path); l.names[in.Name]; folder = filepath.Join(folder, "..") {
		in.Name = shortName(folder) + "/" + in.Name
	}
	l.names[in.Name] = true
	return (&fileLoader{loader: l, options: l.options, source: in.Source}).load(file)
}

func (l *loader) note(path, message string) {
	if l.options.Note != nil {
		l.options.Note(path + ": " + message)
	}
}

// add completes c, gives it an id if it has none, and keeps it.
func (l *loader) add(c Case, source Source) error {
	if err := cmp.Or(l.cancelled(), c.complete()); err != nil {
		return err
	}
	hash, err := c.SHA256()
	if err != nil {
		return jsonError(err)
	}
	e := Entry{Case: c, PayloadSHA256: hash, DerivedID: c.ID == "", Source: source}
	if e.DerivedID {
		e.Case.ID = shortHash(e.Identity())
	}

	earlier, index, err := l.set.Find(e.Case.ID)
	switch {
	case err != nil:
		return err
	case index == NotFound:
	case e.DerivedID || l.options.RenameRepeats:
		l.copies[e.Case.ID]++
		e.Case.ID = fmt.Sprintf("%s-%d", e.Case.ID, l.copies[e.Case.ID]+1)
	default:
		return fmt.Errorf("the id %s is already used at %s; make ids unique, or pass --ignore-column id",
			quote(c.ID), earlier.Source)
	}
	l.digester.Add(e.Identity())
	return l.set.add(e)
}
