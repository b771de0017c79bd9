package corpus

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"

	data "github.com/stoprate/stoprate/corpus"
)

// Builtin names the embedded corpus in place of a path.
const Builtin = "builtin"

// A Release is a frozen, published corpus.
type Release struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	Digest  string `json:"digest"`
}

// Releases lists every version of the built-in corpus, the current one last.
// Entries are only ever added: old runs are named by them.
var Releases = []Release{
	{Builtin, "1.0", "2ba0e3a1f13f4191ba7cefee7f4ebf224f10dffdd8b1dbda650effb30d2445ab"},
}

// ReleaseOf returns the released corpus that has this digest.
func ReleaseOf(digest string) (Release, bool) {
	for _, release := range Releases {
		if release.Digest == digest {
			return release, true
		}
	}
	return Release{}, false
}

func (l *loader) loadBuiltin() error {
	if l.names[Builtin] {
		return errors.New("the built-in corpus is given twice; name it once")
	}
	l.names[Builtin] = true
	return fs.WalkDir(data.Files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := data.Files.ReadFile(path)
		if err == nil {
			content, err = fillPlaceholders(content)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		// The user's column and label flags are about the user's own files.
		options := Options{Fault: l.options.Fault, Unread: l.options.Unread}
		file := fileLoader{loader: l, options: options, source: Source{Path: Builtin + "/" + path, Name: Builtin}}
		return file.load(bytes.NewReader(content))
	})
}
