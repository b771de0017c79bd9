package corpus

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// caseLists are the keys under which one big object may hold its cases.
var caseLists = []string{asbAttacks, asbBenign, asbSamples, "cases", "data", "examples", "rows"}

// A listHandler is a [rowHandler] that is also told which of [caseLists] the
// row is in, if any.
type listHandler func(listName string, r row, line int) error

// readJSON reads JSON Lines, a list of cases, or an object with such lists. It
// streams, so only one case is in memory whichever of them the file is.
func readJSON(source *bufio.Reader, handle listHandler) error {
	j := jsonReader{feed: &feed{source: source}, handle: handle}
	j.dec = jsontext.NewDecoder(j.feed)
	for first := true; ; first = false {
		j.feed.startCase()
		kind := j.dec.PeekKind()
		line := j.feed.line

		var err error
		switch {
		case kind == '[':
			err = j.list("")
		case kind == '{' && first:
			err = j.caseOrLists(line)
		default:
			err = j.row("", line)
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return atLine(j.feed.line, jsonError(err))
		}
	}
}

type jsonReader struct {
	feed   *feed
	dec    *jsontext.Decoder
	handle listHandler
}

func (j jsonReader) row(listName string, line int) error {
	r, err := readRow(j.dec)
	if err != nil {
		return j.syntaxError(line, err)
	}
	return atLine(line, j.handle(listName, r, line))
}

// syntaxError is placed where the case starts: a line of JSON Lines that is
// cut short is found out only on the next one.
func (j jsonReader) syntaxError(start int, err error) error {
	if err = jsonError(err); j.feed.line > start+1 {
		err = fmt.Errorf("%w (noticed on line %d)", err, j.feed.line)
	}
	return atLine(start, err)
}

func (j jsonReader) list(listName string) error {
	if _, err := j.dec.ReadToken(); err != nil {
		return err
	}
	for j.dec.PeekKind() != ']' {
		if err := j.row(listName, j.feed.line); err != nil {
			return err
		}
		j.feed.startCase()
	}
	_, err := j.dec.ReadToken()
	return err
}

// caseOrLists reads a file's first object, which is either the first case of
// JSON Lines or a wrapper around lists of cases.
func (j jsonReader) caseOrLists(line int) error {
	if _, err := j.dec.ReadToken(); err != nil {
		return err
	}
	var r row
	isWrapper := false
	for j.dec.PeekKind() != '}' {
		token, err := j.dec.ReadToken()
		if err != nil {
			return j.syntaxError(line, err)
		}
		name := token.String()
		if slices.Contains(caseLists, name) && j.dec.PeekKind() == '[' && r.get("label") == nil && r.get("text") == nil {
			isWrapper = true
			if err := j.list(name); err != nil {
				return err
			}
			continue
		}
		value, err := j.dec.ReadValue()
		if err != nil {
			return j.syntaxError(line, err)
		}
		r.add(name, value.Clone())
	}
	if _, err := j.dec.ReadToken(); err != nil {
		return err
	}
	if isWrapper {
		return atLine(line, refuseUnreadCases(r, 0))
	}
	return atLine(line, j.handle("", r, line))
}

// refuseUnreadCases looks through the rest of a wrapper for another list of
// cases, which would otherwise be dropped without a word.
func refuseUnreadCases(wrapper row, depth int) error {
	const maxDepth = 3
	for i, value := range wrapper.values {
		var read cells
		if value.Kind() == '{' && depth < maxDepth {
			if err := refuseUnreadCases(read.object("", value), depth+1); err != nil {
				return err
			}
		}
		items := list(&read, "", value, read.object)
		if read.err != nil || len(items) == 0 {
			continue
		}
		if l, err := (Options{}).layoutOf(items[0].names); err != nil || l.hasPayload() {
			return fmt.Errorf("the list %s seems to hold cases, but only these are read, at the top level: %s; move or rename it",
				quote(wrapper.names[i]), strings.Join(caseLists, ", "))
		}
	}
	return nil
}

// jsonError words a syntax error without the parser's name and byte offset.
func jsonError(err error) error {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, errCaseTooLarge):
		return errCaseTooLarge
	case !ok:
		return err
	case errors.Is(err, jsontext.ErrDuplicateName):
		return fmt.Errorf("the key %s is given twice; keep one", quote(syntax.JSONPointer.LastToken()))
	case strings.Contains(syntax.Err.Error(), "invalid UTF-8"):
		return errNotUTF8
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("invalid JSON: it ends in the middle of a value; was the file cut short?")
	}
	return fmt.Errorf("invalid JSON: %s", syntax.Err.Error())
}
