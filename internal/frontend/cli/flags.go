package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"cairn/internal/command"
	"cairn/internal/project"
	"cairn/internal/project/render"
)

// build makes a command line's command from its declaration.
func (r *runner) build(c command.Command) *cobra.Command {
	cmd := &cobra.Command{Use: c.Use, Short: c.Short, Long: c.Long, Example: c.Example, Args: countWords(c.Args)}
	for _, arg := range c.Args {
		if arg.From == command.Flag {
			addFlag(cmd, arg)
		} else {
			cmd.ValidArgs = arg.Enum
		}
	}
	if c.Exclusive != nil {
		cmd.MarkFlagsMutuallyExclusive(c.Exclusive...)
	}
	if c.Writes {
		cmd.Flags().StringVar(&r.writer.Agent, "agent", "", "the writer's `NAME` (default: $CAIRN_AGENT)")
		cmd.Flags().StringVar(&r.writer.Session, "session", "", "the writer's session `ID` (default: $CAIRN_SESSION)")
	}
	for _, sub := range c.Sub {
		cmd.AddCommand(r.build(sub))
	}
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		if c.Run == nil {
			names := render.Map(cmd.Commands(), (*cobra.Command).Name)
			return project.Usagef("%s needs one of: %s", cmd.CommandPath(), strings.Join(names, ", "))
		}
		if err := r.chooseFormat(c.Args); err != nil {
			return err
		}
		if err := r.fill(cmd, c.Args, words); err != nil {
			return err
		}
		return r.run(cmd.Context(), c)
	}
	return cmd
}

// countWords checks the number of positional arguments.
func countWords(args []command.Arg) cobra.PositionalArgs {
	required, allowed := 0, 0
	for _, arg := range args {
		if arg.From != command.Positional && arg.From != command.Words {
			continue
		}
		allowed++
		if arg.Required {
			required++
		}
		if _, isList := arg.Value.(*[]string); isList || arg.From == command.Words {
			return cobra.MinimumNArgs(required)
		}
	}
	switch allowed {
	case 0:
		return cobra.NoArgs
	case required:
		return cobra.ExactArgs(required)
	}
	return cobra.MaximumNArgs(allowed)
}

func addFlag(cmd *cobra.Command, arg command.Arg) {
	flags := cmd.Flags()
	switch value := arg.Value.(type) {
	case *string:
		flags.StringVarP(value, arg.Name, arg.Short, *value, arg.Help)
	case *command.JSON:
		flags.StringVar((*string)(value), arg.Name, "", arg.Help)
	case *int:
		flags.IntVarP(value, arg.Name, arg.Short, *value, arg.Help)
	case *bool:
		flags.BoolVarP(value, arg.Name, arg.Short, *value, arg.Help)
	case *[]string:
		if arg.Commas {
			flags.StringSliceVar(value, arg.Name, nil, arg.Help)
		} else {
			flags.StringArrayVar(value, arg.Name, nil, arg.Help)
		}
	case **int:
		flags.IntP(arg.Name, arg.Short, 0, arg.Help)
	case **string, **command.JSON:
		flags.StringP(arg.Name, arg.Short, "", arg.Help)
	default:
		panic(fmt.Sprintf("--%s has the type %T, which no flag has", arg.Name, value))
	}
	if arg.Bare != "" {
		flags.Lookup(arg.Name).NoOptDefVal = arg.Bare
	}
	if arg.Required {
		_ = cmd.MarkFlagRequired(arg.Name) // The flag exists.
	}
}

// fill sets the arguments that parsing the flags has not: words, optional flags, and texts from stdin.
func (r *runner) fill(cmd *cobra.Command, args []command.Arg, words []string) error {
	for _, arg := range args {
		if arg.From == command.Flag && !cmd.Flags().Changed(arg.Name) {
			continue
		}
		var texts []*string
		switch value := arg.Value.(type) {
		case *string:
			words = takeWords(arg.From, value, words)
			texts = append(texts, value)
		case *command.JSON:
			texts = append(texts, (*string)(value))
		case *[]string:
			if arg.From == command.Positional {
				*value = words
			}
			for i := range *value {
				texts = append(texts, &(*value)[i])
			}
		case **int:
			n, _ := cmd.Flags().GetInt(arg.Name) // The flag exists.
			*value = &n
		case **string:
			*value = new(cmd.Flag(arg.Name).Value.String())
			texts = append(texts, *value)
		case **command.JSON:
			*value = new(command.JSON(cmd.Flag(arg.Name).Value.String()))
			texts = append(texts, (*string)(*value))
		}
		for _, text := range texts {
			if arg.From == command.Stdin || arg.Text && *text == "-" {
				if err := r.readStdin(text); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// takeWords gives a text argument its words, and returns those that are left.
func takeWords(from command.Source, into *string, words []string) []string {
	switch {
	case from == command.Words:
		*into = strings.Join(words, " ")
		return nil
	case from == command.Positional && len(words) > 0:
		*into = words[0]
		return words[1:]
	}
	return words
}

// chooseFormat takes --format json for --json, in a command that has that format.
func (r *runner) chooseFormat(args []command.Arg) error {
	for _, arg := range args {
		if arg.Name != "format" || !slices.Contains(arg.Enum, "json") {
			continue
		}
		format := strings.ToLower(*arg.Value.(*string))
		if r.json && format != "json" && format != "text" {
			return project.Usagef("--format is %q; give text or json, or leave out --json", format)
		}
		r.json = r.json || format == "json"
	}
	return nil
}
