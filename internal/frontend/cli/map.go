package cli

import (
	"context"

	"github.com/spf13/cobra"

	"cairn/internal/project"
	"cairn/internal/project/render"
)

func (d *door) mapCommands() []*cobra.Command {
	return []*cobra.Command{
		d.contextCommand(), d.outlineCommand(), d.symbolCommand(), d.impactCommand(), d.depsCommand(), d.queryCommand(),
		d.initCommand(), d.syncCommand(), d.validateCommand(), d.staleCheckCommand(),
	}
}

func (d *door) outlineCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "outline PATH...",
		Short: "List the symbols of files or folders",
		Args:  cobra.MinimumNArgs(1),
		RunE: d.run(func(ctx context.Context, p *project.Project, args []string) (render.Result, error) {
			return p.Outline(ctx, args)
		}),
	}
}

func (d *door) queryCommand() *cobra.Command {
	var request project.QueryRequest
	cmd := &cobra.Command{
		Use:     "query",
		Short:   "List files with their exported symbols, or the project's facts",
		Example: "  cairn query --scope structure --module src/auth --keyword token\n  cairn query --scope meta",
		Args:    cobra.NoArgs,
		RunE: d.run(func(ctx context.Context, p *project.Project, _ []string) (render.Result, error) {
			return p.Query(ctx, request)
		}),
	}
	cmd.Flags().StringVar(&request.Scope, "scope", "structure", "structure (files) or meta (the project's facts)")
	cmd.Flags().StringVar(&request.Module, "module", "", "only files at or below `PATH`")
	cmd.Flags().StringVar(&request.Keyword, "keyword", "", "only files with every word of `TERM` in their path, symbols or text")
	cmd.Flags().IntVar(&request.Limit, "limit", 50, "the most results; 0 is all")
	return cmd
}

func (d *door) initCommand() *cobra.Command {
	var treeOnly bool
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Build the index now; no other command needs this first",
		Args:  cobra.NoArgs,
		RunE: d.run(func(ctx context.Context, p *project.Project, _ []string) (render.Result, error) {
			return p.Init(ctx, treeOnly)
		}),
	}
	cmd.Flags().BoolVar(&treeOnly, "tree-only", false, "record the files, and leave parsing to the first query")
	return cmd
}

func (d *door) syncCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "sync",
		Short: "Bring the index up to date and count what changed",
		Args:  cobra.NoArgs,
		RunE: d.run(func(ctx context.Context, p *project.Project, _ []string) (render.Result, error) {
			return p.Sync(ctx)
		}),
	}
}

func (d *door) validateCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "validate",
		Short: "Compare every indexed file with the disk, without syncing",
		Args:  cobra.NoArgs,
		RunE: d.run(func(ctx context.Context, p *project.Project, _ []string) (render.Result, error) {
			return p.Validate(ctx)
		}),
	}
}

func (d *door) staleCheckCommand() *cobra.Command {
	var sample int
	cmd := &cobra.Command{
		Use:   "stale-check",
		Short: "Compare a random sample of indexed files with the disk, without syncing",
		Args:  cobra.NoArgs,
		RunE: d.run(func(ctx context.Context, p *project.Project, _ []string) (render.Result, error) {
			return p.StaleCheck(ctx, sample)
		}),
	}
	cmd.Flags().IntVar(&sample, "sample", 20, "how many files to compare")
	return cmd
}
