package cook

import (
	"context"
	"io"

	"cairn/internal/base/process"
	"cairn/internal/command"
	"cairn/internal/project"
	"cairn/internal/project/render"
)

// Command declares cook. What the steps print goes to output. confirm shows the plan, and unless yes is set asks
// whether to run it.
func Command(output io.Writer, confirm func(ctx context.Context, plan string, yes bool) error) command.Command {
	r := Request{Output: output}
	var iterations *int
	var yes bool
	return command.Command{
		Use:   "cook [WORKFLOW]",
		Short: "Improve the project in a loop of agent and shell steps, keeping only what passes",
		Example: `  cairn cook --worktree -n 3
  cairn cook fix.yml --map 'src/**/*.py' --client codex
  cairn cook --resume wt-k3x9a2bq`,
		Args: []command.Arg{
			{Name: "workflow", Value: &r.Workflow, From: command.Positional},
			{Name: "max-iterations", Value: &iterations, Short: "n",
				Help: "the most iterations for each input (default: the workflow's, else 10)"},
			{Name: "worktree", Value: &r.Worktree, Short: "w",
				Help: "work on a branch of its own, and roll back iterations that fail"},
			{Name: "args", Value: &r.Args, Help: "run the workflow with this `VALUE` as $ARG; may be repeated"},
			{Name: "map", Value: &r.Maps,
				Help: "run the workflow for each file that `GLOB` matches, as $ARG; may be repeated"},
			{Name: "metrics", Value: &r.Metrics, Help: "record the metrics after each iteration"},
			{Name: "resume", Value: &r.Resume, Help: "go on with the run `ID` from the step that did not finish"},
			{Name: "agent-command", Value: &r.AgentCommand,
				Help: "the agent's `COMMAND`; it gets each prompt on stdin"},
			{Name: "client", Value: &r.Preset,
				Help: "the agent's preset: claude, codex, gemini, opencode or copilot (default: the first on PATH)"},
			{Name: "fail-fast", Value: &r.FailFast, Help: "stop at the first iteration that fails"},
			{Name: "skip-analysis", Value: &r.SkipAnalysis, Help: "write no context files for the steps"},
			{Name: "dry-run", Value: &r.DryRun, Help: "show the steps and run nothing"},
			{Name: "yes", Value: &yes, Short: "y", Help: "run without asking"},
		},
		Exclusive: []string{"agent-command", "client"},
		Run: func(ctx context.Context, p *project.Project) (render.Result, error) {
			if iterations != nil {
				if *iterations == 0 {
					return nil, project.Usagef("--max-iterations is 0; give 1 or more")
				}
				r.MaxIterations = *iterations
			}
			ctx, stop := process.UntilInterrupt(ctx)
			defer stop()
			r.Confirm = func(plan string) error { return confirm(ctx, plan, yes) }
			return Cook(ctx, p, r)
		},
	}
}

// WorktreeCommand declares worktree.
func WorktreeCommand() command.Command {
	var id string
	var ids []string
	var force bool
	list := func(_ context.Context, p *project.Project) (render.Result, error) { return Worktrees(p) }
	return command.Command{
		Use: "worktree", Short: "List, merge and remove the worktrees of cook", Run: list, Sub: []command.Command{{
			Use: "list", Short: "List the worktrees", Run: list,
		}, {
			Use: "merge ID", Short: "Merge a worktree's branch; on a conflict, change nothing",
			Args: []command.Arg{{Name: "id", Value: &id, From: command.Positional, Required: true}},
			Run:  func(_ context.Context, p *project.Project) (render.Result, error) { return Merge(p, id) },
		}, {
			Use: "clean [ID...]", Short: "Remove the worktrees whose work is merged",
			Args: []command.Arg{
				{Name: "ids", Value: &ids, From: command.Positional},
				{Name: "force", Value: &force, Help: "remove unmerged work too"},
			},
			Run: func(_ context.Context, p *project.Project) (render.Result, error) { return Clean(p, ids, force) },
		}},
	}
}
