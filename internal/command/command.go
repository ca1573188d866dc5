// Package command declares what a user can ask. Each package below it holds one command, or one family of them,
// with its request, its result and its text. Flags, MCP schemas and the command reference come from the declarations.
package command

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"cairn/internal/project"
	"cairn/internal/project/render"
)

// Command is one command. Its Args point at the variables that its Run reads, so a value serves one call.
type Command struct {
	// Use is the name and the positional arguments, as in "symbol NAME".
	Use, Short, Long, Example string
	Args                      []Arg
	// Exclusive names flags of which at most one may be given.
	Exclusive []string
	// Writes is set if the command may write to the memory. It then takes --agent and --session.
	Writes bool
	// NoProject is set if Run needs no project, and so gets nil.
	NoProject bool
	// Run is nil for a command that only holds others.
	Run Runner
	Sub []Command
}

// Runner is the body of a command.
type Runner func(context.Context, *project.Project) (render.Result, error)

// Bind makes a Runner of a function that returns its own type of result.
func Bind[T render.Result](run func(context.Context, *project.Project) (T, error)) Runner {
	return func(ctx context.Context, p *project.Project) (render.Result, error) { return run(ctx, p) }
}

// Source is where the command line takes an argument from. To an MCP tool they are all the same.
type Source int

// The sources.
const (
	Flag Source = iota
	// Positional takes one word, or for a list all that are left.
	Positional
	// Words joins all the words into one text.
	Words
	// Stdin is the whole of standard input.
	Stdin
)

// Arg is one argument.
type Arg struct {
	// ToolName is its name in an MCP tool, where that is not Name.
	Name, ToolName string
	// Value points at a string, an int, a bool, a []string or a JSON, which holds the default. It points at a
	// pointer to one where an absent argument differs from an empty one.
	Value any
	// Help describes the argument to people and models. A word in backquotes is its placeholder.
	Help     string
	From     Source
	Required bool
	// Enum lists the values that it may take.
	Enum []string
	// Text is set for free text, where "-" stands for standard input.
	Text bool
	// Short is the flag's one-letter form, and Bare its value when it is given without one.
	Short, Bare string
	// Commas is set for a list whose flag may hold several items between commas.
	Commas bool
}

// JSON is an argument that is JSON in itself. A model may give it as such, or inside a string.
type JSON string

// UnmarshalJSON implements json.Unmarshaler.
func (j *JSON) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(j)) != nil {
		*j = JSON(data)
	}
	return nil
}

// Execute checks the arguments, opens the project and runs the command.
func (c Command) Execute(ctx context.Context, options project.Options) (render.Result, error) {
	for _, arg := range c.Args {
		if err := arg.Check(); err != nil {
			return nil, err
		}
	}
	if c.NoProject {
		return c.Run(ctx, nil)
	}
	return project.With(ctx, options, func(p *project.Project) (render.Result, error) { return c.Run(ctx, p) })
}

// Check refuses a negative number, and a value that is not in the Enum.
func (a Arg) Check() error {
	switch value := a.Value.(type) {
	case **int:
		if *value != nil {
			return Arg{Name: a.Name, Value: *value}.Check()
		}
	case *int:
		if *value < 0 {
			return project.Usagef("--%s is %d; give a number that is not negative", a.Name, *value)
		}
	case *string:
		if a.Enum == nil || *value == "" && !a.Required {
			return nil
		}
		if !slices.Contains(a.Enum, strings.ToLower(*value)) {
			return project.Usagef("--%s is %q; give one of %s", a.Name, *value, strings.Join(a.Enum, ", "))
		}
		*value = strings.ToLower(*value)
	}
	return nil
}

// DefaultLimit is how many items of each list symbol and impact show.
const DefaultLimit = 20

// CoverageArg declares the flag that names coverage reports.
func CoverageArg(reports *[]string) Arg {
	const help = "read the coverage report `FILE` in place of the usual ones; may be repeated"
	return Arg{Name: "coverage", Value: reports, Help: help}
}
