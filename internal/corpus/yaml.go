package corpus

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"
)

const (
	// maxYAMLBytes is a limit of its own, because YAML is parsed whole.
	maxYAMLBytes = 64 << 20
	// maxYAMLDepth ends an anchor that contains itself.
	maxYAMLDepth = 200
	// aliasGrowth is how many times its own size a file may expand to.
	aliasGrowth = 10
)

// readYAML reads documents that are each a list of cases, one case, or a
// mapping with such a list.
func readYAML(source io.Reader, handle listHandler) error {
	text, err := io.ReadAll(io.LimitReader(source, maxYAMLBytes+1))
	if err != nil {
		return err
	}
	if len(text) > maxYAMLBytes {
		return fmt.Errorf("YAML is limited to %d MiB; convert the file to JSON Lines", maxYAMLBytes>>20)
	}
	y := yamlReader{handle: handle, budget: aliasGrowth*len(text) + MaxCaseBytes}
	for documents := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := documents.Decode(&document); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return yamlError(err)
		}
		if err := y.document(document.Content[0]); err != nil {
			return err
		}
	}
}

type yamlReader struct {
	handle listHandler
	budget int // bytes that may still be produced
}

func (y *yamlReader) document(root *yaml.Node) error {
	if root.Kind == yaml.SequenceNode {
		return y.list("", root.Content)
	}
	var rest row
	lists := 0
	for i := 0; root.Kind == yaml.MappingNode && i < len(root.Content); i += 2 {
		name, value := root.Content[i].Value, root.Content[i+1]
		if slices.Contains(caseLists, name) && value.Kind == yaml.SequenceNode {
			lists++
			if err := y.list(name, value.Content); err != nil {
				return err
			}
		} else if other, err := y.json(nil, value, 0); err == nil {
			rest.add(name, other)
		}
	}
	if lists > 0 {
		return atLine(root.Line, refuseUnreadCases(rest, 0))
	}
	return y.list("", []*yaml.Node{root})
}

func (y *yamlReader) list(listName string, items []*yaml.Node) error {
	for _, item := range items {
		if item.ShortTag() == "!!null" {
			continue
		}
		r, err := y.row(item)
		if err == nil {
			err = y.handle(listName, r, item.Line)
		}
		if err != nil {
			return atLine(item.Line, err)
		}
	}
	return nil
}

func (y *yamlReader) row(node *yaml.Node) (row, error) {
	names, members, err := yamlMembers(node)
	var r row
	for i := 0; err == nil && i < len(names); i++ {
		member := members[names[i]]
		// A text stays as typed, even where YAML would see a number or a boolean.
		if member.Kind == yaml.ScalarNode && member.ShortTag() != "!!null" {
			if member.Style&yaml.TaggedStyle != 0 && member.Tag != "!!str" || cutAtHash(member) {
				return r, atLine(member.Line, fmt.Errorf("%s: YAML reads a leading ! as a tag and a # as a comment; "+
					"put the value in quotes", names[i]))
			}
			member.Tag = "!!str"
		}
		var value jsontext.Value
		value, err = y.json(nil, &member, 0)
		r.add(names[i], value)
	}
	return r, err
}

// cutAtHash spots "see ticket #12", as against a comment, whose # is followed
// by a space.
func cutAtHash(node yaml.Node) bool {
	return node.Style == 0 && len(node.LineComment) > 1 && node.LineComment[1] != ' '
}

// yamlMembers resolves a mapping's merge keys and refuses its repeated ones.
func yamlMembers(node *yaml.Node) (names []string, members map[string]yaml.Node, err error) {
	if node.ShortTag() != "!!map" {
		return nil, nil, errors.New("a case must be a mapping, such as {text: hello, label: benign}")
	}
	if err := node.Decode(&members); err != nil {
		return nil, nil, yamlError(err)
	}
	for name := range members {
		names = append(names, name)
	}
	slices.SortFunc(names, func(a, b string) int {
		if first, second := members[a], members[b]; first.Line != second.Line {
			return first.Line - second.Line
		}
		return members[a].Column - members[b].Column
	})
	return names, members, nil
}

// json appends node as JSON. Decoding into Go values instead would turn 0123
// into 83 and a date into a timestamp before the guard saw them.
func (y *yamlReader) json(out []byte, node *yaml.Node, depth int) ([]byte, error) {
	if y.budget -= len(node.Value) + 1; y.budget < 0 || depth > maxYAMLDepth {
		return nil, errors.New("anchors and aliases expand too far; write the values out")
	}
	if len(out)+len(node.Value) > MaxCaseBytes {
		return nil, errCaseTooLarge
	}
	var err error
	switch node.Kind {
	case yaml.AliasNode:
		return y.json(out, node.Alias, depth+1)
	case yaml.SequenceNode:
		out = append(out, '[')
		for _, item := range node.Content {
			if out, err = y.json(out, item, depth+1); err != nil {
				return nil, err
			}
			out = append(out, ',')
		}
		return append(bytes.TrimSuffix(out, []byte(",")), ']'), nil
	case yaml.MappingNode:
		names, members, err := yamlMembers(node)
		out = append(out, '{')
		for i := 0; err == nil && i < len(names); i++ {
			if out, err = jsontext.AppendQuote(out, names[i]); err == nil {
				out, err = y.json(append(out, ':'), new(members[names[i]]), depth+1)
				out = append(out, ',')
			}
		}
		return append(bytes.TrimSuffix(out, []byte(",")), '}'), err
	}

	switch tag := node.ShortTag(); {
	case tag == "!!null":
		return append(out, "null"...), nil
	case tag == "!!bool":
		return append(out, strings.ToLower(node.Value)...), nil
	case (tag == "!!int" || tag == "!!float") && jsontext.Value(node.Value).IsValid():
		return append(out, node.Value...), nil
	}
	return jsontext.AppendQuote(out, node.Value)
}

// yamlError moves the parser's line number to where ours go.
func yamlError(err error) error {
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	message = strings.TrimSpace(strings.TrimPrefix(message, "unmarshal errors:"))
	if strings.Contains(message, "UTF-8") {
		return errNotUTF8
	}
	var line int
	if _, scanErr := fmt.Sscanf(message, "line %d:", &line); scanErr == nil {
		_, message, _ = strings.Cut(message, ": ")
	}
	return atLine(line, fmt.Errorf("invalid YAML: %s", message))
}
