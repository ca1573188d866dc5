package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"

	"cairn/internal/base/charset"
	"cairn/internal/base/suggest"
)

// DecodeYAML fills the struct that into points at. Keys match its yaml tags whatever their case,
// with "-" for "_". An error names the file, the line and, for an unknown key, the likely one.
func DecodeYAML(name string, data []byte, into any) error {
	text, ok := charset.Decode(data)
	if !ok {
		return fmt.Errorf("%s is not text; save it as UTF-8", name)
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var doc yaml.Node
		if err := decoder.Decode(&doc); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("%w%s", located(name, err), pasteHint(text))
		}
		if err := normalize(doc.Content[0], reflect.TypeOf(into)); err != nil {
			return fmt.Errorf("%s:%w", name, err)
		}
		if err := doc.Decode(into); err != nil {
			return fmt.Errorf("%w%s", located(name, err), pasteHint(text))
		}
	}
}

// pasteHint names the marks that copying from a page or a chat leaves, and that YAML rejects.
func pasteHint(text []byte) string {
	switch {
	case bytes.HasPrefix(text, []byte("```")):
		return "; remove the Markdown fence"
	case bytes.Contains(text, []byte("\u00a0")):
		return "; replace the no-break spaces with plain ones"
	case bytes.Contains(text, []byte("\n\t")):
		return "; indent with spaces, not tabs"
	}
	return ""
}

// located rewrites the library's "line 3: cannot unmarshal !!seq into int" as "FILE:3: expected a number here".
func located(name string, err error) error {
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	if wrong, ok := errors.AsType[*yaml.TypeError](err); ok {
		message = wrong.Errors[0]
	}
	message, hasLine := strings.CutPrefix(message, "line ")
	if !hasLine {
		return fmt.Errorf("%s: %s", name, message)
	}
	if line, _, ok := strings.Cut(message, ": cannot unmarshal "); ok {
		goType := message[strings.LastIndex(message, " into ")+len(" into "):]
		return fmt.Errorf("%s:%s: expected %s here", name, line, describe(goType))
	}
	return fmt.Errorf("%s:%s", name, message)
}

func describe(goType string) string {
	switch {
	case goType == "bool":
		return "true or false"
	case goType == "string":
		return "text"
	case goType == "int":
		return "a number"
	case strings.HasPrefix(goType, "[]"):
		return "a list"
	}
	return "keys with values"
}

// normalize walks the document beside the type that will hold it. It respells each key as its tag,
// refuses unknown keys, and takes the quotes off numbers.
func normalize(node *yaml.Node, t reflect.Type) error {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if node.Kind == yaml.ScalarNode && t.Kind() == reflect.Int {
		node.Tag = ""
		node.Style = 0
	}
	for i, child := range node.Content {
		var err error
		switch {
		case node.Kind == yaml.SequenceNode && t.Kind() == reflect.Slice:
			err = normalize(child, t.Elem())
		case node.Kind == yaml.MappingNode && i%2 == 1:
			err = normalizePair(node.Content[i-1], child, t)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func normalizePair(key, value *yaml.Node, t reflect.Type) error {
	if t.Kind() == reflect.Map {
		return normalize(value, t.Elem())
	}
	if key.Tag != "!!str" || t.Kind() != reflect.Struct {
		return nil
	}
	spelled := strings.ReplaceAll(strings.ToLower(key.Value), "-", "_")
	var known []string
	for field := range t.Fields() {
		tag, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		if tag == "" || tag == "-" {
			continue
		}
		if tag == spelled {
			key.Value = tag
			return normalize(value, field.Type)
		}
		known = append(known, tag)
	}
	hint := suggest.Hint(spelled, known)
	if hint == "" {
		hint = "; the keys here are " + strings.Join(known, ", ")
	}
	return fmt.Errorf("%d: unknown key %q%s", key.Line, key.Value, hint)
}
