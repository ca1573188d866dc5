// Package cli is the command line: it parses a request, runs one command and prints the result.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"cairn/internal/base/trace"
	"cairn/internal/project"
	"cairn/internal/project/render"
)

// The exit codes.
const (
	exitFailed  = 1
	exitUsage   = 2
	exitBlocked = 3
)

// Streams are the process's standard files.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// Main runs one command line and returns its exit code.
func Main(ctx context.Context, args []string, streams Streams) int {
	r := &runner{Streams: streams}
	root := r.rootCommand()
	root.SetArgs(taskLast(root, args))
	defer trace.Write(r.Err)
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return r.exit
	}
	if cmd.Name() == "hook" { // To a client, any other exit code could mean "block".
		r.notify(err.Error())
		return 0
	}
	code := exitFailed
	if project.IsUsage(err) {
		code = exitUsage
	} else if !r.parsed {
		code = exitUsage
		err = fmt.Errorf("%s; see '%s --help'", strings.Join(strings.Fields(err.Error()), " "), cmd.CommandPath())
	}
	// Flags after a wrong one are never parsed, so look for --json by hand.
	if r.json || !r.parsed && slices.Contains(args, "--json") {
		_, _ = r.Out.Write(render.ErrorJSON(err))
	} else {
		r.notify(err.Error())
	}
	return code
}

// taskLast moves a task that starts like a flag, as "--tags is ignored" does, behind "--". No flag's name has a space.
func taskLast(root *cobra.Command, args []string) []string {
	cmd, _, err := root.Find(args)
	if err != nil || cmd.Name() != "context" || slices.Contains(args, "--") {
		return args
	}
	for i := 0; i < len(args); i++ {
		if !strings.HasPrefix(args[i], "-") {
			continue
		}
		name, _, hasValue := strings.Cut(strings.TrimPrefix(args[i], "--"), "=")
		switch flag := cmd.Flag(name); {
		case flag == nil && strings.Contains(args[i], " "):
			return slices.Concat(args[:i], args[i+1:], []string{"--", args[i]})
		case flag != nil && !hasValue && flag.NoOptDefVal == "":
			i++ // The next one is this flag's value.
		}
	}
	return args
}

// Commands is the tree of commands, for generating man pages and the reference.
func Commands() *cobra.Command {
	root := (&runner{}).rootCommand()
	root.DisableAutoGenTag = true
	root.InitDefaultCompletionCmd()
	return root
}

func (r *runner) rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false // The most used come first.
	root := &cobra.Command{
		Use:   "cairn",
		Short: "Lasting knowledge of a repository, for coding agents and the people beside them",
		Example: `  cairn context "retry failed uploads"   # the code to read and change
  cairn check                            # what the change broke
  cairn impact                           # the command that tests it`,
		Version:       project.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
			r.parsed = err == nil
			if r.trace {
				trace.Start()
			}
			return err
		},
	}
	root.SetIn(r.In)
	root.SetOut(r.Out)
	root.SetErr(r.Err)
	flags := root.PersistentFlags()
	flags.StringVar(&r.root, "root", "", "the project's folder `DIR` (default: the enclosing git work tree)")
	flags.BoolVar(&r.json, "json", false, "print one JSON object")
	flags.BoolVar(&r.trace, "trace", false, "say on stderr where the time went")
	r.addCommands(root)
	return root
}
