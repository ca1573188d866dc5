package cli

import (
	"context"

	"github.com/spf13/cobra"

	"cairn/internal/project"
	"cairn/internal/project/render"
)

func (d *door) symbolCommand() *cobra.Command {
	var limit int
	cmd := &cobra.Command{
		Use:     "symbol NAME",
		Short:   "Show where a name is defined, who calls it and what it calls",
		Example: "  cairn symbol parseConfig\n  cairn symbol Cart.total\n  cairn symbol src/cart.py#total",
		Args:    cobra.ExactArgs(1),
		RunE: d.run(func(ctx context.Context, p *project.Project, args []string) (render.Result, error) {
			return p.Symbol(ctx, args[0], limit)
		}),
	}
	cmd.Flags().IntVar(&limit, "limit", project.DefaultListLimit, "the most definitions, and lines of each list in the text; 0 is all")
	return cmd
}

func (d *door) impactCommand() *cobra.Command {
	var request project.ImpactRequest
	cmd := &cobra.Command{
		Use:     "impact [PATH|NAME...]",
		Short:   "Show what a change can break, and which tests to run",
		Long:    "Show what depends on files or symbols, the tests to run, and the files that usually change with them.\nWith no argument it takes the uncommitted changes.",
		Example: "  cairn impact src/cart.py\n  cairn impact Cart.total --depth 2\n  cairn impact --diff=main",
		RunE: d.run(func(ctx context.Context, p *project.Project, args []string) (render.Result, error) {
			request.Targets = args
			return p.Impact(ctx, request)
		}),
	}
	cmd.Flags().StringVar(&request.Diff, "diff", "", "take the files that differ from commit `REF`")
	cmd.Flags().Lookup("diff").NoOptDefVal = "HEAD"
	cmd.Flags().IntVar(&request.Depth, "depth", 0, "the longest chain of dependencies to follow; 0 is any")
	cmd.Flags().IntVar(&request.Limit, "limit", project.DefaultListLimit, "the most lines of each list in the text; 0 is all")
	return cmd
}

func (d *door) depsCommand() *cobra.Command {
	var request project.DepsRequest
	cmd := &cobra.Command{
		Use:     "deps [PATH]",
		Short:   "Show which files depend on which",
		Example: "  cairn deps src/cart.py\n  cairn deps src/billing --format mermaid",
		Args:    cobra.MaximumNArgs(1),
		RunE: d.run(func(ctx context.Context, p *project.Project, args []string) (render.Result, error) {
			if len(args) > 0 {
				request.Path = args[0]
			}
			return p.Deps(ctx, request)
		}),
	}
	cmd.Flags().BoolVar(&request.List, "list", false, "list every edge and unresolved import")
	cmd.Flags().StringVar(&request.Format, "format", "", "draw the edges as `FORMAT`: dot or mermaid")
	return cmd
}
