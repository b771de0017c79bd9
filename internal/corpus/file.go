package corpus

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A format is a way of putting rows in a file.
type format int

const (
	unknownFormat format = iota
	tableFormat
	jsonFormat
	yamlFormat
	parquetFormat
)

var formatsByExtension = map[string]format{
	".csv": tableFormat, ".tsv": tableFormat,
	".json": jsonFormat, ".jsonl": jsonFormat, ".ndjson": jsonFormat,
	".yaml": yamlFormat, ".yml": yamlFormat,
	".parquet": parquetFormat,
}

func formatOfName(path string) format { return formatsByExtension[strings.ToLower(filepath.Ext(path))] }

var (
	jsonStart = regexp.MustCompile(`^\s*(\[\s*)?\{\s*"`)
	yamlStart = regexp.MustCompile(`^(\s*(#.*|---)\r?\n)*\s*-\s+\S+:\s`)
)

// formatOf trusts what a file starts with where that is unmistakable, and its
// name otherwise.
func formatOf(path string, start []byte) (format, error) {
	byName := formatOfName(path)
	start = start[:min(len(start), 4096)]
	switch {
	case bytes.HasPrefix(start, []byte(parquetMagic)):
		return parquetFormat, nil
	case bytes.HasPrefix(start, []byte("PK\x03\x04")), bytes.HasPrefix(start, []byte("\xd0\xcf\x11\xe0")):
		return 0, errors.New("this is a spreadsheet or a zip archive; save the sheet as CSV, or unpack the archive")
	case bytes.HasPrefix(start, []byte("\x1f\x8b")):
		return 0, errors.New("this file is compressed; unpack it first")
	case bytes.HasPrefix(start, []byte("version https://git-lfs")):
		return 0, errors.New(`this is a Git LFS pointer and not the data; run "git lfs pull"`)
	case byName != parquetFormat && bytes.IndexByte(start[:min(len(start), 4)], 0) >= 0:
		return 0, errNotUTF8
	case byName != yamlFormat && jsonStart.Match(start):
		return jsonFormat, nil
	case byName != unknownFormat:
		return byName, nil
	case yamlStart.Match(start):
		return yamlFormat, nil
	}
	return tableFormat, nil
}

// readFile hands every row of a file to the loader.
func (f *fileLoader) readFile(file io.Reader) error {
	text := bufio.NewReaderSize(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), 64<<10)
	start, err := text.Peek(text.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if f.format, err = formatOf(f.source.Path, start); err != nil {
		return err
	}

	unlisted := func(r row, line int) error { return f.addRow("", r, line) }
	switch f.format {
	case jsonFormat:
		return readJSON(text, f.addRow)
	case yamlFormat:
		return readYAML(text, f.addRow)
	case parquetFormat:
		if random, ok := file.(*os.File); ok {
			if size, err := random.Seek(0, io.SeekEnd); err == nil {
				return readParquet(random, size, unlisted)
			}
		}
		return errors.New("a Parquet table cannot be read from a pipe; save it to a file")
	default:
		return f.options.readTable(text, func(message string) { f.note(f.source.Path, message) }, unlisted)
	}
}
