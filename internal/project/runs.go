package project

import (
	"context"

	"cairn/internal/analysis/health/metrics"
	"cairn/internal/analysis/runs"
	"cairn/internal/base/safefile"
	"cairn/internal/project/render"
)

// Runs is the runs of cook that were started in this project.
func (p *Project) Runs() runs.Store {
	return runs.Store{Root: safefile.At(p.Root), Dir: p.Config.Paths.Health}
}

// interruptedRuns never fails: a damaged run must not keep the rest of a resume from its reader.
func (p *Project) interruptedRuns() (interrupted []runs.State) {
	all, err := p.Runs().List()
	if err != nil {
		p.notify("%v", err)
	}
	for _, run := range all {
		if run.Status == runs.Interrupted {
			interrupted = append(interrupted, run.State)
		}
	}
	return interrupted
}

// TestCommand is the first test command that the manifests state, or "".
func (p *Project) TestCommand(ctx context.Context) (string, error) {
	if _, err := p.Fresh(ctx); err != nil {
		return "", err
	}
	found, err := p.stack()
	if err != nil || len(found.Test) == 0 {
		return "", err
	}
	return found.Test[0], nil
}

// The names of the two scores among the Figures.
const (
	DebtScoreFigure = "debt score"
	OverallFigure   = "overall score"
)

// Figures are the few measures by which a run is judged. Nothing is recorded.
func (p *Project) Figures(ctx context.Context) ([]render.Figure, error) {
	a, err := p.assess(ctx, nil)
	if err != nil {
		return nil, err
	}
	summary := a.Summarize(a.violations, a.debts)
	m := metrics.Static(a.Project)
	m.Score()
	figures := []render.Figure{
		{Name: "debt items", Value: float64(summary.Debts)}, {Name: "complex functions", Value: float64(summary.Complex)},
		{Name: "duplicates", Value: float64(summary.Duplicates)}, {Name: "cycles", Value: float64(summary.Cycles)},
	}
	if m.DebtScore != nil && m.Overall != nil {
		figures = append(figures, render.Figure{Name: DebtScoreFigure, Value: *m.DebtScore}, render.Figure{Name: OverallFigure, Value: *m.Overall})
	}
	return figures, nil
}
