package cli

import (
	"context"

	"github.com/spf13/cobra"

	"cairn/internal/project"
	"cairn/internal/project/render"
)

func (d *door) reportCommand() *cobra.Command {
	var out string
	var open bool
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Draw the code, its health and its decisions as one HTML page that opens offline",
		Args:  cobra.NoArgs,
		RunE: d.run(func(ctx context.Context, p *project.Project, _ []string) (render.Result, error) {
			return p.Report(ctx, out, open)
		}),
	}
	cmd.Flags().StringVar(&out, "out", "", "the `FILE` to write (default: report.html in the health's folder)")
	cmd.Flags().BoolVar(&open, "open", false, "open it in the browser")
	return cmd
}
