// Package cli is the command-line door: it parses a request, calls one operation and prints the answer.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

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
	d := &door{Streams: streams}
	root := d.rootCommand()
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return d.exit
	}
	if cmd.Name() == "hook" { // To a client, any other exit code could mean "block".
		d.notify(err.Error())
		return 0
	}
	code := exitFailed
	if _, usage := errors.AsType[*project.UsageError](err); usage {
		code = exitUsage
	} else if !d.parsed {
		code = exitUsage
		err = fmt.Errorf("%s; see '%s --help'", strings.Join(strings.Fields(err.Error()), " "), cmd.CommandPath())
	}
	// Flags after a wrong one are never parsed, so look for --json by hand.
	if d.json || !d.parsed && slices.Contains(args, "--json") {
		_, _ = d.Out.Write(render.ErrorJSON(err))
	} else {
		d.notify(err.Error())
	}
	return code
}

func (d *door) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "cairn",
		Short:         "Lasting knowledge of a repository, for coding agents and the people beside them",
		Example:       `  cairn context "retry failed uploads"`,
		Version:       project.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
			d.parsed = err == nil
			return err
		},
	}
	root.SetIn(d.In)
	root.SetOut(d.Out)
	root.SetErr(d.Err)
	root.PersistentFlags().StringVar(&d.root, "root", "", "the project's folder `DIR` (default: the enclosing git work tree)")
	root.PersistentFlags().BoolVar(&d.json, "json", false, "print one JSON object")
	addGroup(root, "map", "The map:", d.mapCommands()...)
	addGroup(root, "memory", "The memory:", d.memoryCommands()...)
	addGroup(root, "health", "The health:", append(d.healthCommands(), d.reportCommand())...)
	addGroup(root, "loop", "The loop:", d.cookCommand(), d.worktreeCommand())
	addGroup(root, "agents", "The agents:", d.setupCommand(), d.doctorCommand(), d.mcpCommand(), d.hookCommand())
	root.AddCommand(d.versionCommand())
	return root
}

func addGroup(root *cobra.Command, id, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: id, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = id
		root.AddCommand(cmd)
	}
}

func (d *door) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print Cairn's version",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return d.print(render.Version{Version: project.Version()})
		},
	}
}
