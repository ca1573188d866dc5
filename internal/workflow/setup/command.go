package setup

import (
	"context"
	"strings"

	"cairn/internal/command"
	"cairn/internal/project"
	"cairn/internal/project/render"
)

// Commands declares setup and doctor.
func Commands() []command.Command {
	var r Request
	return []command.Command{{
		Use: "setup [CLIENT...]", Short: "Set up coding clients for Cairn: MCP server, hooks, instructions and skill",
		Long: "Set up coding clients for Cairn, inside this project only, and build the index.\n" +
			"Clients: " + strings.Join(Names(), ", ") + ". With none named, those that are detected.",
		Example: "  cairn setup\n  cairn setup claude codex --dry-run\n  cairn setup --remove",
		Args: []command.Arg{
			{Name: "clients", Value: &r.Clients, From: command.Positional, Enum: Names()},
			{Name: "local", Value: &r.Local,
				Help: "for you alone: change no file that git tracks, and hide new ones from it"},
			{Name: "dry-run", Value: &r.DryRun, Help: "show the changes as a diff, and make none"},
			{Name: "remove", Value: &r.Remove, Help: "take out what setup added; the memory stays"},
		},
		Run: func(ctx context.Context, p *project.Project) (render.Result, error) { return Run(ctx, p, r) },
	}, {
		Use:   "doctor",
		Short: "Check the program, the index, the memory and each client's setup, and say how to fix what is wrong",
		Run:   command.Bind(Doctor),
	}}
}
