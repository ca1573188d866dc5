package cli

import (
	"context"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"cairn/internal/analysis/health/check"
	"cairn/internal/project"
	"cairn/internal/project/render"
)

func (d *door) healthCommands() []*cobra.Command {
	return []*cobra.Command{d.healthCommand(), d.checkCommand(), d.analyzeCommand(), d.metricsCommand()}
}

func coverageFlag(cmd *cobra.Command, reports *[]string) {
	cmd.Flags().StringArrayVar(reports, "coverage", nil, "read the coverage report `FILE` in place of the usual ones; may be repeated")
}

func (d *door) healthCommand() *cobra.Command {
	var request project.HealthRequest
	cmd := &cobra.Command{
		Use:     "health [PATH...]",
		Short:   "Show what to fix first, or the figures of files and their functions",
		Example: "  cairn health\n  cairn health src/cart.py",
		RunE: d.run(func(ctx context.Context, p *project.Project, args []string) (render.Result, error) {
			request.Paths = args
			return p.Health(ctx, request)
		}),
	}
	cmd.Flags().IntVar(&request.Limit, "limit", project.DefaultHealthLimit, "the most items of each list; 0 is all")
	coverageFlag(cmd, &request.Coverage)
	return cmd
}

func (d *door) checkCommand() *cobra.Command {
	var request project.CheckRequest
	var format string
	cmd := &cobra.Command{
		Use:     "check",
		Short:   "Report what the working tree made worse",
		Long:    "Report what the working tree made worse than HEAD, or than the merge base with --base.\nIt exits with 3 on findings; notices alone pass.",
		Example: "  cairn check\n  cairn check --base main --format sarif\n  cairn check --all --rule layer,cycle",
		Args: cobra.MatchAll(cobra.NoArgs, func(*cobra.Command, []string) error {
			format = strings.ToLower(format)
			if format != "text" && format != "json" && format != "sarif" || d.json && format == "sarif" {
				return project.Usagef("--format is %q; give text or json, or sarif without --json", format)
			}
			d.json = d.json || format == "json"
			return nil
		}),
	}
	cmd.Flags().StringVar(&request.Base, "base", "", "compare with the merge base of HEAD and `REF`")
	cmd.Flags().BoolVar(&request.All, "all", false, "check the whole tree, old debt too")
	cmd.Flags().StringSliceVar(&request.Rules, "rule", nil, "apply only these `RULES`: "+strings.Join(check.Rules, ", "))
	cmd.Flags().BoolVar(&request.Record, "record", false, "add the result to the memory's quality history")
	cmd.Flags().StringVar(&format, "format", "text", "print as `FORMAT`: text, json or sarif")
	coverageFlag(cmd, &request.Coverage)
	return d.writing(cmd, func(ctx context.Context, p *project.Project, _ []string) (render.Result, error) {
		answer, err := p.Check(ctx, request)
		if format == "sarif" {
			return p.SARIF(answer), err
		}
		return answer, err
	})
}

func (d *door) analyzeCommand() *cobra.Command {
	var request project.AnalyzeRequest
	cmd := &cobra.Command{
		Use:       "analyze [context]",
		Short:     "Write the context files: dependencies, architecture, conventions, debt and coverage",
		Example:   "  cairn analyze context\n  cairn analyze context --save --coverage lcov.info",
		ValidArgs: []string{"context"},
		Args:      cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs),
		RunE: d.run(func(ctx context.Context, p *project.Project, _ []string) (render.Result, error) {
			return p.Analyze(ctx, request)
		}),
	}
	cmd.Flags().BoolVarP(&request.Save, "save", "s", false, "write them even if they are up to date")
	coverageFlag(cmd, &request.Coverage)
	return cmd
}

func (d *door) metricsCommand() *cobra.Command {
	var run, history bool
	cmd := &cobra.Command{
		Use:   "metrics",
		Short: "Measure the project, and keep the figures' history",
		Args:  cobra.NoArgs,
		RunE: d.run(func(ctx context.Context, p *project.Project, _ []string) (render.Result, error) {
			if history {
				return p.MetricsHistory()
			}
			if run {
				// The commands have a process group of their own, which the terminal's signals do not reach.
				var stop context.CancelFunc
				ctx, stop = signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
				defer stop()
			}
			return p.Metrics(ctx, run)
		}),
	}
	cmd.Flags().BoolVar(&run, "run", false, "also run the project's build, coverage, lint and benchmark commands")
	cmd.Flags().BoolVar(&history, "history", false, "show the recorded measurements, and take none")
	cmd.MarkFlagsMutuallyExclusive("run", "history")
	return cmd
}
