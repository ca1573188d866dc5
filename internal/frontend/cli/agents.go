package cli

import (
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"cairn/internal/frontend/hook"
	"cairn/internal/frontend/mcp"
	"cairn/internal/project"
	"cairn/internal/project/render"
	"cairn/internal/workflow/setup"
)

func (d *door) setupCommand() *cobra.Command {
	var request setup.Request
	cmd := &cobra.Command{
		Use:       "setup [CLIENT...]",
		Short:     "Wire coding clients to Cairn: MCP server, hooks, instructions and skill",
		Long:      "Wire coding clients to Cairn, inside this project only, and build the index.\nClients: " + strings.Join(setup.Names(), ", ") + ". With none named, those that are detected.",
		Example:   "  cairn setup\n  cairn setup claude codex --dry-run\n  cairn setup --remove",
		ValidArgs: setup.Names(),
		RunE: d.run(func(ctx context.Context, p *project.Project, args []string) (render.Result, error) {
			request.Clients = args
			return setup.Run(ctx, p, request)
		}),
	}
	cmd.Flags().BoolVar(&request.Local, "local", false, "for you alone: change no file that git tracks, and hide new ones from it")
	cmd.Flags().BoolVar(&request.DryRun, "dry-run", false, "show the changes as a diff, and make none")
	cmd.Flags().BoolVar(&request.Remove, "remove", false, "take out what setup added; the memory stays")
	return cmd
}

func (d *door) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check the program, the index, the memory and each client's wiring, and say how to mend faults",
		Args:  cobra.NoArgs,
		RunE: d.run(func(ctx context.Context, p *project.Project, _ []string) (render.Result, error) {
			return setup.Doctor(ctx, p)
		}),
	}
}

func (d *door) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve the Model Context Protocol on stdin and stdout",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			options, err := d.options()
			if err != nil {
				return err
			}
			options.Writer = project.Writer{Agent: os.Getenv("CAIRN_AGENT"), Session: os.Getenv("CAIRN_SESSION")}
			return mcp.Serve(cmd.Context(), d.In, d.Out, options)
		},
	}
}

func (d *door) hookCommand() *cobra.Command {
	return &cobra.Command{
		Use:                "hook",
		Short:              "Handle a coding client's hook event, read from stdin",
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		Run: func(cmd *cobra.Command, _ []string) {
			// Without a current folder, the event may still name one.
			options, _ := d.options()
			hook.Run(cmd.Context(), d.In, d.Out, options)
		},
	}
}
