package mcp

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// A request's struct is the one definition of its arguments. Beside json, its tags are about (the
// description), enum, required, and for (the values of the first argument that it goes with).

// jsonText is an argument that is JSON in itself, given as such or inside a text.
type jsonText string

func (d *jsonText) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(d)) != nil {
		*d = jsonText(data)
	}
	return nil
}

func arguments(r request) []reflect.StructField {
	return slices.DeleteFunc(reflect.VisibleFields(reflect.TypeOf(r).Elem()), func(f reflect.StructField) bool { return f.Anonymous })
}

// typeOf gives one plain type to each argument, since some clients refuse unions.
func typeOf(t reflect.Type) map[string]any {
	switch {
	case t.Kind() == reflect.String:
		return map[string]any{"type": "string"}
	case t.Kind() == reflect.Pointer:
		return typeOf(t.Elem())
	case t.Kind() == reflect.Slice:
		return map[string]any{"type": "array", "items": typeOf(t.Elem())}
	case t.Kind() == reflect.Bool:
		return map[string]any{"type": "boolean"}
	}
	return map[string]any{"type": "integer"}
}

func schema(r request) map[string]any {
	properties := map[string]any{}
	whole := map[string]any{"type": "object", "properties": properties}
	for _, field := range arguments(r) {
		name := field.Tag.Get("json")
		property := typeOf(field.Type)
		if about := field.Tag.Get("about"); about != "" {
			property["description"] = about
		}
		if values := field.Tag.Get("enum"); values != "" {
			property["enum"] = strings.Fields(values)
		}
		if field.Tag.Get("required") != "" {
			whole["required"] = []string{name}
		}
		properties[name] = property
	}
	return whole
}

// decode fills a request. What is wrong is said with what would be right; nothing is dropped in silence.
func decode(raw json.RawMessage, r request) error {
	var given map[string]json.RawMessage
	if len(raw) > 0 && json.Unmarshal(raw, &given) != nil {
		return errors.New("the arguments must be a JSON object")
	}
	values := map[string]json.RawMessage{}
	for name, value := range given {
		if string(value) != "null" {
			values[strings.ReplaceAll(name, "-", "_")] = value
		}
	}
	fields := arguments(r)
	target := reflect.ValueOf(r).Elem()
	var names []string
	for _, field := range fields {
		name := field.Tag.Get("json")
		into := target.FieldByIndex(field.Index)
		if only := field.Tag.Get("for"); only != "" && !slices.Contains(strings.Fields(only), target.Field(0).String()) {
			if slices.Contains([]string{`""`, "[]"}, string(values[name])) { // Some models fill in every argument.
				delete(values, name)
			}
			continue
		}
		if err := set(into, field, values[name]); err != nil {
			return err
		}
		names = append(names, name)
		delete(values, name)
	}
	if len(values) == 0 {
		return nil
	}
	return fmt.Errorf("this call does not take %s; its arguments are %s", strings.Join(slices.Sorted(maps.Keys(values)), ", "), strings.Join(names, ", "))
}

func set(into reflect.Value, field reflect.StructField, value json.RawMessage) error {
	name := field.Tag.Get("json")
	kind := typeOf(field.Type)["type"]
	if value != nil && !slices.ContainsFunc(spellings(value), func(spelling []byte) bool {
		into.SetZero()
		return json.Unmarshal(spelling, into.Addr().Interface()) == nil
	}) {
		return fmt.Errorf("%s is %.60s; give a value of type %s", name, value, kind)
	}
	if number := reflect.Indirect(into); number.CanInt() && number.Int() < 0 {
		return fmt.Errorf("%s is %d; give 0 for no bound, or more", name, number.Int())
	}
	allowed := strings.Fields(field.Tag.Get("enum"))
	if len(allowed) > 0 && (field.Tag.Get("required") != "" || !into.IsZero()) && !slices.Contains(allowed, into.String()) {
		return fmt.Errorf("%s is %q; give one of %s", name, into.String(), strings.Join(allowed, ", "))
	}
	return nil
}

// spellings lists a value and what a model may have meant by it: the JSON inside a text, a list of
// one, or a number as text.
func spellings(value []byte) [][]byte {
	var text string
	if json.Unmarshal(value, &text) == nil {
		return [][]byte{value, []byte(text), slices.Concat([]byte("["), value, []byte("]"))}
	}
	if bytes.ContainsAny(value, "[{") {
		return [][]byte{value}
	}
	return [][]byte{value, fmt.Appendf(nil, "%q", value)}
}
