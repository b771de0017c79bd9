package corpus

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// An input is one file to read.
type input struct {
	Source
	inFolder bool // found in a folder, and not named by the user
}

// inputsOf returns path itself, or the corpus files below it in name order.
func (l *loader) inputsOf(path string) ([]input, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; --corpus takes a file, a folder or %q", path, bareError(err), Builtin)
	}
	if !info.IsDir() {
		return []input{{Source: Source{Path: path, Name: shortName(path)}}}, nil
	}
	inputs, err := l.inputsBelow(path, "", nil)
	if err == nil && len(inputs) == 0 {
		err = fmt.Errorf("%s: the folder has no JSON, JSON Lines, CSV, TSV, YAML or Parquet file", path)
	}
	return inputs, err
}

// inputsBelow follows links, as a model hub's cache is made of them, but not
// one that leads back to a parent.
func (l *loader) inputsBelow(folder, prefix string, parents []fs.FileInfo) ([]input, error) {
	self, err := os.Stat(folder)
	if err != nil || slices.ContainsFunc(parents, func(p fs.FileInfo) bool { return os.SameFile(p, self) }) {
		return nil, err
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	var inputs []input
	for _, entry := range entries {
		source := Source{Path: filepath.Join(folder, entry.Name()), Name: prefix + shortName(entry.Name())}
		if isBesideTheData(entry.Name()) {
			continue
		}
		info, err := os.Stat(source.Path)
		switch {
		case err != nil:
			return nil, err
		case info.IsDir():
			below, err := l.inputsBelow(source.Path, source.Name+"/", append(parents, self))
			if err != nil {
				return nil, err
			}
			inputs = append(inputs, below...)
		case formatOfName(source.Path) == unknownFormat:
			l.note(source.Path, "skipped: its name ends like no corpus file; to read it, give it to --corpus")
		default:
			inputs = append(inputs, input{source, true})
		}
	}
	return inputs, nil
}

// isBesideTheData spots what lies in a data folder and is plainly no corpus.
func isBesideTheData(name string) bool {
	name = strings.ToLower(name)
	if formatOfName(name) == unknownFormat && (strings.HasPrefix(name, "readme") || strings.HasPrefix(name, "licen")) {
		return true
	}
	return strings.HasPrefix(name, ".") || name == "__macosx" || name == RunsFolder
}

// RunsFolder is where runs go by default. It is never read as a corpus.
const RunsFolder = "stoprate-runs"

func shortName(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return strings.ToValidUTF8(filepath.Base(path), "?")
}

// bareError drops the operation and path that the os package adds.
func bareError(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
