// Package strictyaml reads a settings file into a struct, and refuses keys that
// the struct lacks.
package strictyaml

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

var (
	unknownField = regexp.MustCompile(`field (\S+) not found in type \S+`)
	wrongKind    = regexp.MustCompile(`cannot unmarshal !!(\w+) .*into \S+`)
	kinds        = strings.NewReplacer("a seq ", "a list ", "a map ", "a mapping ", "a str ", "a text ", "a int ", "a number ", "a float ", "a number ")
)

// Decode words its errors for whoever wrote the file. keysHint follows an unknown key.
func Decode(content []byte, into any, keysHint string) error {
	decoder := yaml.NewDecoder(bytes.NewReader(content))
	decoder.KnownFields(true)
	err := decoder.Decode(into)
	if err == nil {
		var more any
		if err = decoder.Decode(&more); more != nil {
			return errors.New("the file holds a second document after ---; give each a file of its own")
		}
	}
	if err == nil || errors.Is(err, io.EOF) {
		return nil
	}
	message := strings.NewReplacer("yaml: ", "", "unmarshal errors:\n  ", "").Replace(err.Error())
	message = kinds.Replace(wrongKind.ReplaceAllString(message, "a $1 does not belong here"))
	return errors.New(unknownField.ReplaceAllString(message, `unknown key "$1"; `+keysHint))
}
