// Package render holds what the commands' results share: the JSON envelope, safe text, lists and the token budget.
package render

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"strings"
)

// Result is the result of a command. Its exported fields are its JSON form.
type Result interface {
	// Text is the compact form, each line ended by a newline.
	Text() string
}

// Verdict is a result that can be "no": the operation worked, and what was asked for is refused.
type Verdict interface {
	Blocked() bool
}

// Blocked reports whether a result's verdict is no.
func Blocked(result Result) bool {
	verdict, ok := result.(Verdict)
	return ok && verdict.Blocked()
}

// JSON is the result as one line that opens with its status. No list in it is null.
func JSON(result Result) ([]byte, error) {
	status := "ok"
	if Blocked(result) {
		status = "blocked"
	}
	value := reflect.New(reflect.TypeOf(result)).Elem()
	value.Set(reflect.ValueOf(result))
	fillLists(value)
	return withStatus(status, value.Interface())
}

func withStatus(status string, object any) ([]byte, error) {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(object); err != nil {
		return nil, err
	}
	keys := bytes.TrimPrefix(body.Bytes(), []byte("{"))
	line := fmt.Appendf(nil, `{"status":%q`, status)
	if keys[0] != '}' {
		line = append(line, ',')
	}
	return append(line, keys...), nil
}

// fillLists replaces each nil slice under v by an empty one.
func fillLists(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if !v.IsNil() {
			fillLists(v.Elem())
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if (field.IsExported() || field.Anonymous) && !strings.Contains(string(field.Tag), "omitzero") {
				fillLists(value)
			}
		}
	case reflect.Slice:
		if v.Type().Elem().Kind() == reflect.Uint8 {
			return
		}
		if v.IsNil() && v.CanSet() {
			v.Set(reflect.MakeSlice(v.Type(), 0, 0))
		}
		for i := range v.Len() {
			fillLists(v.Index(i))
		}
	default:
	}
}

// ErrorJSON is the JSON form of a failure. An error with a method Keys adds to it.
func ErrorJSON(cause error) []byte {
	keys := map[string]string{"message": cause.Error()}
	var detailed interface{ Keys() map[string]string }
	if errors.As(cause, &detailed) {
		maps.Copy(keys, detailed.Keys())
	}
	line, _ := withStatus("error", keys)
	return line
}
