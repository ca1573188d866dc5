package report

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"cairn/internal/analysis/memory"
	"cairn/internal/analysis/runs"
	"cairn/internal/project"
	"cairn/internal/project/render"
)

func (d *Data) addMemory(ctx context.Context, p *project.Project) error {
	all, _, err := p.Memory(ctx).Decisions(memory.Filter{})
	if err != nil {
		return err
	}
	slices.SortStableFunc(all, func(a, b memory.Decision) int { return a.Time.Compare(b.Time) })
	if len(all) > maxDecisions {
		d.Warnings = append(d.Warnings,
			fmt.Sprintf("The timeline leaves out the %d oldest decisions.", len(all)-maxDecisions))
	}
	for _, decision := range slices.Backward(all[max(len(all)-maxDecisions, 0):]) {
		d.Decisions = append(d.Decisions, decisionOf(decision))
	}
	summary, err := p.Memory(ctx).Summary(ctx)
	d.Progress = summary.Tasks
	d.Slices = summary.Slices
	d.Progress.Story = shareable(d.Progress.Story)
	d.Progress.QualityScore = ""
	for _, tasks := range [][]string{d.Progress.Completed, d.Progress.Pending, d.Progress.Blockers} {
		for i := range tasks {
			tasks[i] = shareable(tasks[i])
		}
	}
	d.Runs = slices.DeleteFunc(slices.Clone(d.Progress.Completed), func(text string) bool {
		return !runs.IsEntry(text)
	})
	d.Progress.Completed = slices.DeleteFunc(d.Progress.Completed, runs.IsEntry)
	return err
}

func decisionOf(d memory.Decision) Decision {
	entry := Decision{
		ID: d.ID, Title: shareable(d.Title), Agent: shareable(render.Writer(d.Agent)),
		Text: shareable(d.Decision.Decision), Why: shareable(d.Rationale), Context: shareable(d.Context),
		Alternatives: shareable(d.Alternatives), Impact: shareable(d.Impact),
		Status: strings.ToLower(shareable(d.Status)), Freshness: string(d.Freshness),
		Supersedes: shareable(d.Supersedes), SupersededBy: shareable(d.SupersededBy), Cites: d.Cites,
	}
	if !d.Time.IsZero() {
		entry.Date = d.Time.Format(time.DateOnly)
	}
	return entry
}
