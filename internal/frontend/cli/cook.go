package cli

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"cairn/internal/project"
	"cairn/internal/project/render"
	"cairn/internal/workflow/cook"
)

func (d *door) cookCommand() *cobra.Command {
	var request cook.Request
	var yes bool
	cmd := &cobra.Command{
		Use:   "cook [WORKFLOW]",
		Short: "Improve the project in a loop of agent and shell steps, keeping only what passes",
		Example: `  cairn cook --worktree -n 3
  cairn cook fix.yml --map 'src/**/*.py' --client codex
  cairn cook --resume wt-k3x9a2bq`,
		Args: cobra.MaximumNArgs(1),
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if cmd.Flags().Changed("max-iterations") && request.MaxIterations < 1 {
			return project.Usagef("--max-iterations is %d; give 1 or more", request.MaxIterations)
		}
		options, err := d.options()
		if err != nil {
			return err
		}
		ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		defer stop()
		request.Workflow = strings.Join(args, "")
		request.Output = d.Err
		request.Confirm = func(plan string) error { return d.confirm(ctx, plan, yes) }
		answer, err := cook.Cook(ctx, options, request)
		if err != nil {
			return err
		}
		return d.print(answer)
	}
	flags := cmd.Flags()
	flags.IntVarP(&request.MaxIterations, "max-iterations", "n", 0, "the most iterations for each input (default: the workflow's, else 10)")
	flags.BoolVarP(&request.Worktree, "worktree", "w", false, "work on a branch of its own, and roll back iterations that fail")
	flags.StringArrayVar(&request.Args, "args", nil, "run the workflow with this `VALUE` as $ARG; may be repeated")
	flags.StringArrayVar(&request.Maps, "map", nil, "run the workflow for each file that `GLOB` matches, as $ARG; may be repeated")
	flags.BoolVar(&request.Metrics, "metrics", false, "record the metrics after each iteration")
	flags.StringVar(&request.Resume, "resume", "", "go on with the run `ID` from the step that did not finish")
	flags.StringVar(&request.AgentCommand, "agent-command", "", "the agent's `COMMAND`; it gets each prompt on stdin")
	flags.StringVar(&request.Preset, "client", "", "the agent's preset: claude, codex, gemini or opencode (default: the first on PATH)")
	flags.BoolVar(&request.FailFast, "fail-fast", false, "stop at the first iteration that fails")
	flags.BoolVar(&request.SkipAnalysis, "skip-analysis", false, "write no context files for the steps")
	flags.BoolVar(&request.DryRun, "dry-run", false, "show the steps and run nothing")
	flags.BoolVarP(&yes, "yes", "y", false, "run without asking")
	cmd.MarkFlagsMutuallyExclusive("agent-command", "client")
	return cmd
}

func (d *door) confirm(ctx context.Context, plan string, yes bool) error {
	_, _ = io.WriteString(d.Err, plan)
	if yes {
		return nil
	}
	if !isTerminal(d.In) {
		return project.Usagef("cook runs these commands, and there is no terminal to ask on; give --yes to run them")
	}
	_, _ = io.WriteString(d.Err, "Run these steps? [y/N] ")
	reply := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(d.In).ReadString('\n')
		reply <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case line := <-reply:
		if line == "y" || line == "yes" {
			return nil
		}
	case <-ctx.Done():
	}
	return errors.New("nothing was run")
}

func (d *door) worktreeCommand() *cobra.Command {
	list := d.run(func(_ context.Context, p *project.Project, _ []string) (render.Result, error) {
		return cook.Worktrees(p)
	})
	var force bool
	clean := &cobra.Command{
		Use:   "clean [ID...]",
		Short: "Remove the worktrees whose work is merged",
		RunE: d.run(func(_ context.Context, p *project.Project, ids []string) (render.Result, error) {
			return cook.Clean(p, ids, force)
		}),
	}
	clean.Flags().BoolVar(&force, "force", false, "remove unmerged work too")
	cmd := &cobra.Command{Use: "worktree", Short: "List, merge and remove the worktrees of cook", Args: cobra.NoArgs, RunE: list}
	cmd.AddCommand(clean, &cobra.Command{Use: "list", Short: "List the worktrees", Args: cobra.NoArgs, RunE: list}, &cobra.Command{
		Use:   "merge ID",
		Short: "Merge a worktree's branch; on a conflict, change nothing",
		Args:  cobra.ExactArgs(1),
		RunE: d.run(func(_ context.Context, p *project.Project, ids []string) (render.Result, error) {
			return cook.Merge(p, ids[0])
		}),
	})
	return cmd
}
