package cli

import (
	"context"

	"github.com/spf13/cobra"

	"cairn/internal/analysis/memory"
	"cairn/internal/project"
	"cairn/internal/project/render"
)

func (d *door) knowledgeCommand() *cobra.Command {
	var kind, data string
	cmd := &cobra.Command{
		Use:   "knowledge --type edges|flows",
		Short: "Store or list what was learned about how the code fits together",
		Example: `  cairn knowledge --type edges --data '{"source_file":"api.ts","source_symbol":"signUp","relation":"triggers","target_file":"mail.ts"}'
  cairn knowledge --type flows --data '{"flow_name":"sign-up","steps":[{"file":"api.ts","symbol":"signUp","action":"checks the form"}]}'`,
		Args: cobra.NoArgs,
	}
	cmd.Flags().StringVar(&kind, "type", "", "edges or flows")
	cmd.Flags().StringVar(&data, "data", "", "a `JSON` object or list to store; without it, list")
	_ = cmd.MarkFlagRequired("type")
	return d.writing(cmd, func(ctx context.Context, p *project.Project, _ []string) (render.Result, error) {
		if !cmd.Flags().Changed("data") {
			return p.Knowledge(ctx, kind, nil)
		}
		if err := d.fill([]*string{&data}); err != nil {
			return nil, err
		}
		return p.Knowledge(ctx, kind, &data)
	})
}

func (d *door) phaseCommand() *cobra.Command {
	var g memory.Gate
	enter := d.writing(&cobra.Command{Use: "enter", Short: "Begin a phase, if the one before it has passed", Args: cobra.NoArgs},
		func(ctx context.Context, p *project.Project, _ []string) (render.Result, error) {
			return p.EnterPhase(ctx, g.Slice, g.Phase)
		})
	gate := d.writing(&cobra.Command{Use: "gate", Short: "Record a phase's result", Args: cobra.NoArgs},
		func(ctx context.Context, p *project.Project, _ []string) (render.Result, error) {
			if err := d.fill([]*string{&g.Outputs, &g.Detail}); err != nil {
				return nil, err
			}
			return p.Gate(ctx, g)
		})
	reconcile := &cobra.Command{Use: "reconcile", Short: "Check that a slice has passed every gate", Args: cobra.NoArgs,
		RunE: d.run(func(ctx context.Context, p *project.Project, _ []string) (render.Result, error) {
			return p.Reconcile(ctx, g.Slice)
		})}
	status := &cobra.Command{Use: "status", Short: "Show one slice's events, or how far each has come", Args: cobra.NoArgs,
		RunE: d.run(func(ctx context.Context, p *project.Project, _ []string) (render.Result, error) {
			return p.PhaseStatus(ctx, g.Slice)
		})}

	required := func(value *string, name, usage string, commands ...*cobra.Command) {
		for _, cmd := range commands {
			cmd.Flags().StringVar(value, name, "", usage)
			_ = cmd.MarkFlagRequired(name)
		}
	}
	required(&g.Slice, "slice", "the `NAME` of the slice of work", enter, gate, reconcile)
	required(&g.Phase, "phase", "plan, execute, validate or deliver", enter, gate)
	required(&g.Result, "result", "pass or fail", gate)
	gate.Flags().StringVar(&g.Outputs, "outputs", "", "the files that the phase produced, as a `JSON` list of {\"path\"}")
	gate.Flags().StringVar(&g.Detail, "detail", "", "any `JSON` to keep with the result")
	status.Flags().StringVar(&g.Slice, "slice", "", "only the slice with this `NAME`")
	return parent("phase", "Guard the order plan, execute, validate, deliver", enter, gate, reconcile, status)
}
