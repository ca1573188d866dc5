package mcp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"cairn/internal/command"
	"cairn/internal/project"
	"cairn/internal/project/render"
)

// argName is an argument's name in a tool.
func argName(arg command.Arg) string {
	return cmp.Or(arg.ToolName, strings.ReplaceAll(arg.Name, "-", "_"))
}

// schemaOf gives one plain type to each argument, since some clients refuse unions.
func schemaOf(arg command.Arg) *jsonschema.Schema {
	schema := &jsonschema.Schema{Description: strings.ReplaceAll(arg.Help, "`", "")}
	switch arg.Value.(type) {
	case *string, **string, *command.JSON, **command.JSON:
		schema.Type = "string"
	case *int, **int:
		schema.Type = "integer"
	case *bool:
		schema.Type = "boolean"
	case *[]string:
		schema.Type = "array"
		schema.Items = &jsonschema.Schema{Type: "string"}
		schema.Description = strings.TrimSuffix(schema.Description, "; may be repeated")
	default:
		panic(fmt.Sprintf("the argument %s has the type %T, which no schema has", arg.Name, arg.Value))
	}
	for _, value := range arg.Enum {
		schema.Enum = append(schema.Enum, value)
	}
	return schema
}

func (t tool) schema() *jsonschema.Schema {
	whole := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	for _, arg := range slices.Backward(t.args) { // Of two commands with an argument, the first describes it.
		whole.Properties[argName(arg)] = schemaOf(arg)
	}
	if t.selector != "" {
		whole.Required = []string{t.selector}
	}
	return whole
}

// values are the arguments of a call, by name.
type values map[string]json.RawMessage

// parseValues drops the empty arguments, since some models fill in every one.
func parseValues(raw json.RawMessage) (values, error) {
	var sent values
	if len(raw) > 0 && json.Unmarshal(raw, &sent) != nil {
		return nil, errors.New("the arguments must be a JSON object")
	}
	given := values{}
	for name, value := range sent {
		if !slices.Contains([]string{"null", `""`, "[]"}, string(value)) {
			given[strings.ReplaceAll(name, "-", "_")] = value
		}
	}
	delete(given, "wait_for_previous") // Gemini CLI adds it to every tool for its own use, and passes it on.
	return given, nil
}

func (v values) has(name string) bool { return v[name] != nil }

// set gives an argument its value. What is wrong is said with what would be right.
func (v values) set(arg command.Arg) error {
	name := argName(arg)
	if !v.has(name) {
		if arg.Required {
			return fmt.Errorf("this call needs %s", strings.TrimSuffix(name+", "+schemaOf(arg).Description, ", "))
		}
		return nil
	}
	for _, spelling := range spellings(v[name]) {
		if json.Unmarshal(spelling, arg.Value) == nil {
			return arg.Check()
		}
	}
	return fmt.Errorf("%s is %.60s; give a value of type %s", name, v[name], schemaOf(arg).Type)
}

// bind chooses the command of a call and sets its arguments, and those in extra that the tool takes.
func (t tool) bind(raw json.RawMessage, extra ...command.Arg) (c command.Command, err error) {
	given, err := parseValues(raw)
	if err != nil {
		return c, err
	}
	c, err = t.choose(given)
	if err != nil {
		return c, err
	}
	offered := render.Map(t.args, argName)
	taken := offered
	if t.selector != "" {
		taken = []string{t.selector}
	}
	for _, arg := range slices.Concat(c.Args, extra) {
		if slices.Contains(offered, argName(arg)) {
			taken = append(taken, argName(arg))
			if err := given.set(arg); err != nil {
				return c, err
			}
		}
	}
	maps.DeleteFunc(given, func(name string, _ json.RawMessage) bool {
		return slices.Contains(taken, name) || slices.Contains(t.ignored, name)
	})
	if len(given) > 0 {
		unknown := strings.Join(slices.Sorted(maps.Keys(given)), ", ")
		known := strings.Join(project.SortedSet(taken), ", ")
		return c, fmt.Errorf("this call does not take %s; its arguments are %s", unknown, known)
	}
	return c, nil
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
	var number float64
	if json.Unmarshal(value, &number) == nil { // To JSON Schema, 3.0 is an integer.
		return [][]byte{value, fmt.Appendf(nil, "%q", value), strconv.AppendFloat(nil, number, 'f', -1, 64)}
	}
	return [][]byte{value, fmt.Appendf(nil, "%q", value)}
}
