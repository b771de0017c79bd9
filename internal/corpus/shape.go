package corpus

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A fileLoader turns the rows of one file into cases.
type fileLoader struct {
	*loader
	options           Options
	source            Source
	format            format
	rows              int
	labelled, assumed bool               // some row had a label column; some had none
	layouts           map[string]*layout // by column names, which most rows share
}

func (f *fileLoader) load(file io.Reader) error {
	f.source.Input = len(f.set.Inputs) - 1
	err := f.readFile(file)
	if err == nil && f.rows == 0 {
		err = errors.New("the file is empty: it has no cases")
	}
	if err == nil {
		return nil
	}
	placed, _ := errors.AsType[lineError](err)
	f.source.Line = placed.line
	if f.options.Fault != nil && placed.line > 0 && !errors.Is(err, errInjecAgentPart) {
		f.options.Fault(f.source, fmt.Errorf("%w; the rest of the file is not checked", err))
		return nil
	}
	return fmt.Errorf("%s: %w", f.source, err)
}

func (f *fileLoader) addRow(listName string, r row, line int) error {
	f.rows++
	f.source.Line = line
	l, err := f.layoutFor(r)
	var c Case
	if err == nil {
		c, err = f.caseOf(listName, l, r)
	}
	if err == nil {
		err = f.add(c, f.source)
	}
	if err != nil && f.options.Fault != nil && !errors.Is(err, errInjecAgentPart) {
		f.options.Fault(f.source, err)
		return nil
	}
	return err
}

func (f *fileLoader) layoutFor(r row) (*layout, error) {
	const maxLayouts = 256
	key := strings.Join(r.names, "\x00")
	if l, ok := f.layouts[key]; ok && slices.Equal(l.names, r.names) {
		return l, nil
	}
	l, err := f.options.layoutOf(r.names)
	if err != nil {
		return nil, err
	}
	for _, column := range l.columns {
		f.columnSeen[l.keys[column]] = true
	}
	if f.layouts == nil || len(f.layouts) == maxLayouts {
		f.layouts = map[string]*layout{}
	}
	f.layouts[key] = l
	return l, nil
}

// caseOf recognises a row by its shape.
func (f *fileLoader) caseOf(listName string, l *layout, r row) (Case, error) {
	switch {
	case isASB(listName, l):
		return asbCase(listName, r)
	case isInjecAgent(l):
		return f.injecAgent.attack(r)
	case isInjecAgentPart(l) && !l.has("label"):
		return Case{}, errInjecAgentPart
	case isNotInject(l):
		return notInjectCase(r)
	}
	if f.options.Unread != nil {
		for _, column := range l.unread {
			f.options.Unread(f.source, l.names[column])
		}
	}
	c, err := f.options.nativeCase(l, r)
	if err == nil && f.options.AssumeLabel != "" {
		err = f.checkAssumption(l, r)
	}
	if err == nil && hasPINTColumns(l) {
		var read cells
		_, isTruth := truthOf(read.word(l.cell(r, "label")))
		c = fromPINT(c, f.format == yamlFormat && isTruth)
	}
	return c, err
}

// checkAssumption keeps --assume-label from overruling labels that are there,
// in a misspelt key or in a column with an unusual name.
func (f *fileLoader) checkAssumption(l *layout, r row) error {
	f.labelled, f.assumed = f.labelled || l.has("label"), f.assumed || !l.has("label")
	if f.labelled && f.assumed {
		return errors.New("some rows of the file have a label and some have none; --assume-label is for whole files")
	}
	for _, column := range l.unread {
		var read cells
		word := read.word("", r.values[column])
		_, isTruth := truthOf(word)
		if label, err := f.options.parseLabel("", word); f.assumed && !isTruth && err == nil && label != f.options.AssumeLabel {
			return fmt.Errorf("the column %s says %s, against --assume-label; name it with --label-column or --ignore-column",
				quote(l.names[column]), quote(word))
		}
	}
	return nil
}
