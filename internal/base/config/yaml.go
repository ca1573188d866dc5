package config

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"

	"cairn/internal/base/charset"
	"cairn/internal/base/safeyaml"
	"cairn/internal/base/suggest"
)

// DecodeYAML fills the struct that into points at. Keys match its yaml tags whatever their case,
// with "-" for "_". An error names the file, the line and, for an unknown key, the likely one.
func DecodeYAML(name string, data []byte, into any) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%s: not readable as YAML (%v); check its syntax", name, cause)
		}
	}()
	text, ok := charset.Decode(data)
	if !ok {
		return fmt.Errorf("%s is not text; save it as UTF-8", name)
	}
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	if err := safeyaml.Check(text); err != nil {
		return fmt.Errorf("%s:%w", name, err)
	}
	file, err := parser.ParseBytes(text, 0)
	if err != nil {
		return fmt.Errorf("%w%s", located(name, err), pasteHint(text))
	}
	for _, doc := range file.Docs {
		if doc.Body == nil || doc.Body.Type() == ast.NullType {
			continue
		}
		if err := checkKeys(doc.Body, reflect.TypeOf(into)); err != nil {
			return fmt.Errorf("%s:%w", name, err)
		}
		if err := yaml.NodeToValue(doc.Body, into); err != nil {
			return located(name, err)
		}
	}
	return nil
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

func located(name string, err error) error {
	if wrong, ok := errors.AsType[*yaml.TypeError](err); ok && wrong.Token != nil {
		return fmt.Errorf("%s:%d: expected %s here", name, wrong.Token.Position.Line, describe(wrong.DstType))
	}
	if cause, ok := errors.AsType[yaml.Error](err); ok && cause.GetToken() != nil {
		return fmt.Errorf("%s:%d: %s", name, cause.GetToken().Position.Line, cause.GetMessage())
	}
	return fmt.Errorf("%s: %w", name, err)
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Bool:
		return "true or false"
	case reflect.String:
		return "text"
	case reflect.Slice:
		return "a list"
	case reflect.Struct, reflect.Map:
		return "keys with values"
	default:
		return "a number"
	}
}

// checkKeys walks the document beside the type that will hold it, and respells each key as its tag.
func checkKeys(node ast.Node, t reflect.Type) error {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch node := node.(type) {
	case *ast.AnchorNode:
		return checkKeys(node.Value, t)
	case *ast.SequenceNode:
		if t.Kind() != reflect.Slice {
			return nil
		}
		for _, item := range node.Values {
			if err := checkKeys(item, t.Elem()); err != nil {
				return err
			}
		}
	case *ast.MappingNode:
		for _, pair := range node.Values {
			if err := checkPair(pair, t); err != nil {
				return err
			}
		}
	}
	return nil
}

func checkPair(pair *ast.MappingValueNode, t reflect.Type) error {
	if t.Kind() == reflect.Map {
		return checkKeys(pair.Value, t.Elem())
	}
	key, ok := pair.Key.(*ast.StringNode)
	if !ok || t.Kind() != reflect.Struct {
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
			return checkKeys(pair.Value, field.Type)
		}
		known = append(known, tag)
	}
	hint := suggest.Hint(spelled, known)
	if hint == "" {
		hint = "; the keys here are " + strings.Join(known, ", ")
	}
	return fmt.Errorf("%d: unknown key %q%s", key.GetToken().Position.Line, key.Value, hint)
}
