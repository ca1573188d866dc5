// Package render holds the answers: their JSON keys, their text, and how they fit a token budget.
package render

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
)

// Result is the result of an operation. Its exported fields are its JSON form.
type Result interface {
	// Text is the compact form, each line ended by a newline.
	Text() string
}

// Verdict is an answer that can be "no": the operation worked, and what was asked for is refused.
type Verdict interface {
	Blocked() bool
}

// Blocked reports whether an answer's verdict is no.
func Blocked(answer Result) bool {
	verdict, ok := answer.(Verdict)
	return ok && verdict.Blocked()
}

// JSON is the answer as one line that opens with its status. No list in it is null.
func JSON(answer Result) ([]byte, error) {
	status := "ok"
	if Blocked(answer) {
		status = "blocked"
	}
	value := reflect.New(reflect.TypeOf(answer)).Elem()
	value.Set(reflect.ValueOf(answer))
	fillLists(value)
	return withStatus(status, value.Interface())
}

// ErrorJSON is the JSON form of a failure.
func ErrorJSON(cause error) []byte {
	keys := map[string]string{"message": cause.Error()}
	if run, ok := errors.AsType[*RunError](cause); ok {
		keys["session_id"] = run.SessionID
	}
	line, _ := withStatus("error", keys)
	return line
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
