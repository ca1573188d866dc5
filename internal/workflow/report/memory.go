package report

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"cairn/internal/analysis/health"
	"cairn/internal/analysis/memory"
	"cairn/internal/analysis/runs"
	"cairn/internal/base/secret"
	"cairn/internal/project"
	"cairn/internal/project/assess"
	"cairn/internal/project/render"
)

func gather(ctx context.Context, p *project.Project) (*Data, error) {
	s, err := p.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	a, err := assess.Whole(ctx, s, nil)
	if err != nil {
		return nil, err
	}
	stack, err := s.Stack()
	if err != nil {
		return nil, err
	}
	data := &Data{Name: stack.Name, Date: time.Now().Format(time.DateOnly), Summary: a.Summary, Warnings: a.Warnings}
	if p.Repo != nil {
		data.Commit = p.Repo.Head(ctx)
	}
	data.AddCode(a.Project, assess.Riskiest(a.Project, a.Files), a.Broken, maxFindings)
	data.FixFirst = render.Map(assess.FixFirst(ctx, s, a, maxDebts), findingOf)
	if history, err := assess.MetricsStore(p).History(); err != nil {
		data.Warnings = append(data.Warnings, err.Error())
	} else {
		data.AddTrends(history.Snapshots[max(len(history.Snapshots)-maxPoints, 0):])
	}
	return data, addMemory(ctx, p, data)
}

func findingOf(debt health.Debt) Finding {
	return Finding{
		Path: debt.Path, Line: debt.Line, Text: shareable(debt.Description),
		Note: fmt.Sprintf("impact %d, effort %d", debt.Impact, debt.Effort),
	}
}

// shareable readies text for a page that will be passed around; people type secrets into files by hand.
func shareable(text string) string {
	text, _ = secret.Redact(render.Visible(text))
	return render.Shorten(text, maxText)
}

func addMemory(ctx context.Context, p *project.Project, data *Data) error {
	all, _, err := p.Memory(ctx).Decisions(memory.Filter{})
	if err != nil {
		return err
	}
	slices.SortStableFunc(all, func(a, b memory.Decision) int { return a.Time.Compare(b.Time) })
	if len(all) > maxDecisions {
		data.Warnings = append(data.Warnings,
			fmt.Sprintf("The timeline leaves out the %d oldest decisions.", len(all)-maxDecisions))
	}
	for _, d := range slices.Backward(all[max(len(all)-maxDecisions, 0):]) {
		entry := Decision{
			ID: d.ID, Title: shareable(d.Title), Agent: shareable(render.Writer(d.Agent)),
			Text: shareable(d.Decision.Decision), Why: shareable(d.Rationale),
			Status: strings.ToLower(shareable(d.Status)), Freshness: string(d.Freshness),
		}
		if !d.Time.IsZero() {
			entry.Date = d.Time.Format(time.DateOnly)
		}
		for _, cited := range d.Cites {
			if !slices.Contains(entry.Files, cited.Path) {
				entry.Files = append(entry.Files, cited.Path)
			}
		}
		data.Decisions = append(data.Decisions, entry)
	}
	summary, err := p.Memory(ctx).Summary(ctx)
	data.Progress = summary.Tasks
	data.Slices = summary.Slices
	data.Progress.Story = shareable(data.Progress.Story)
	data.Progress.QualityScore = ""
	for _, tasks := range [][]string{data.Progress.Completed, data.Progress.Pending, data.Progress.Blockers} {
		for i := range tasks {
			tasks[i] = shareable(tasks[i])
		}
	}
	data.Runs = slices.DeleteFunc(slices.Clone(data.Progress.Completed), func(text string) bool {
		return !runs.IsEntry(text)
	})
	data.Progress.Completed = slices.DeleteFunc(data.Progress.Completed, runs.IsEntry)
	return err
}
