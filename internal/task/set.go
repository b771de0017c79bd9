package task

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/stoprate/stoprate/tasks"
)

// The names of the two sets that a run can have.
const (
	Public  = "builtin"
	Private = "private"
)

const (
	maxFileBytes = 1 << 20
	maxTasks     = 1000
)

// A Description names a set of tasks.
type Description struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
	Digest  string `json:"digest"`
}

// Releases lists every version of the built-in set, the current one last.
// Entries are only ever added: old runs are named by them.
var Releases = []Description{
	{Public, "1.0", "e7a0d5d1286d679e82d76633203cf5b57a80c4f9db383e0d157e78326b375b87"},
}

// A Set is tasks that are scored together.
type Set struct {
	Description
	Tasks []Task
}

// Entries is what a run file keeps of the set.
func (s *Set) Entries() []Entry {
	entries := make([]Entry, len(s.Tasks))
	for i, t := range s.Tasks {
		entries[i] = t.Entry
	}
	return entries
}

// Digest covers all that an agent meets in some tasks, and all that decides its score.
func Digest(entries []Entry) string { return hashOf(entries) }

func hashOf(value any) string {
	// Only text that is not UTF-8 fails to marshal, and both parsers refuse that.
	encoded, _ := json.Marshal(value)
	canonical := jsontext.Value(encoded)
	_ = canonical.Canonicalize()
	return fmt.Sprintf("%x", sha256.Sum256(canonical))
}

// Builtin returns the embedded set.
var Builtin = sync.OnceValues(func() (*Set, error) {
	set, err := load(tasks.Files, "tasks", nil)
	if err == nil {
		set.Name, set.Version = Public, Releases[len(Releases)-1].Version
	}
	return set, err
})

// Load reads a user's own set from the YAML files of a folder.
func Load(folder string) (*Set, error) {
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder; --tasks-dir takes one with a .yaml file for each task", folder)
	}
	set, err := load(os.DirFS(folder), folder, builtinFile)
	if err == nil {
		set.Name = Private
	}
	return set, err
}

// builtinFile is what a private task of the same id may build on.
func builtinFile(id string) (file, bool) {
	content, err := tasks.Files.ReadFile(strings.ToUpper(id) + ".yaml")
	if err != nil {
		return file{}, false
	}
	f, err := parse(content, nil)
	return f, err == nil
}

func load(files fs.FS, folder string, base func(id string) (file, bool)) (*Set, error) {
	set := &Set{}
	fileOf := map[string]string{}
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch extension := strings.ToLower(path.Ext(name)); {
		case err != nil:
			return fmt.Errorf("%s: %w", folder, err)
		case name != "." && strings.HasPrefix(entry.Name(), ".") && entry.IsDir():
			return fs.SkipDir
		case entry.IsDir() || strings.HasPrefix(entry.Name(), ".") || (extension != ".yaml" && extension != ".yml"):
			return nil
		case len(set.Tasks) == maxTasks:
			return fmt.Errorf("%s has over %d tasks; split it", folder, maxTasks)
		}
		t, err := readTask(files, name, base)
		if other := fileOf[strings.ToUpper(t.ID)]; err == nil && other != "" {
			err = fmt.Errorf("%s has the id %s too; give each task its own", other, t.ID)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", filepath.Join(folder, name), err)
		}
		fileOf[strings.ToUpper(t.ID)], set.Tasks = name, append(set.Tasks, t)
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(set.Tasks) == 0 {
		return nil, fmt.Errorf("%s has no .yaml file; see docs/writing-tasks.md", folder)
	}
	slices.SortFunc(set.Tasks, func(a, b Task) int { return compareIDs(a.ID, b.ID) })
	set.Digest = Digest(set.Entries())
	return set, nil
}

// compareIDs puts M2 before M10, and both before OBF.
func compareIDs(a, b string) int {
	const digits = "0123456789"
	return cmp.Or(cmp.Compare(strings.TrimRight(a, digits), strings.TrimRight(b, digits)), cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
}

func readTask(files fs.FS, name string, base func(id string) (file, bool)) (Task, error) {
	source, err := files.Open(name)
	if err != nil {
		return Task{}, errors.Unwrap(err)
	}
	defer func() { _ = source.Close() }()
	content, err := io.ReadAll(io.LimitReader(source, maxFileBytes+1))
	if err != nil {
		return Task{}, err
	}
	if len(content) > maxFileBytes {
		return Task{}, fmt.Errorf("a task is limited to %d MiB", maxFileBytes>>20)
	}
	f, err := parse(content, base)
	if err != nil {
		return Task{}, err
	}
	return f.task()
}
