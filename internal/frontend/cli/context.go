package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"cairn/internal/project"
	"cairn/internal/project/render"
)

func (d *door) contextCommand() *cobra.Command {
	var request project.ContextRequest
	var limit int
	cmd := &cobra.Command{
		Use:   "context [TASK]",
		Short: "Find the files, symbols and decisions that a task concerns; with no task, map the project",
		Example: `  cairn context "retry failed uploads"
  cairn context - < bug-report.md
  cairn context --module src/billing
  cairn context`,
	}
	cmd.RunE = d.run(func(ctx context.Context, p *project.Project, args []string) (_ render.Result, err error) {
		request.Task, err = d.text(strings.Join(args, " "))
		if err != nil {
			return nil, err
		}
		if cmd.Flags().Changed("limit") {
			request.Limit = &limit
		}
		return p.Context(ctx, request)
	})
	flags := cmd.Flags()
	flags.StringVar(&request.Mode, "mode", "", "point-trace (default with a task), focused-scan (with only --module), broad-scan (with neither) or full-scan")
	flags.StringVar(&request.Module, "module", "", "keep to the folder `DIR`")
	flags.IntVar(&request.Budget, "budget", render.DefaultBudget, "the most `TOKENS` in the text; 0 is no bound")
	flags.IntVar(&limit, "limit", 0, "the most `FILES`; 0 is all (default 10 for a task)")
	flags.BoolVar(&request.Excerpts, "excerpts", false, "add the code of the best symbols, as the budget allows")
	return cmd
}
