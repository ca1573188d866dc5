package project

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"cairn/internal/analysis/health"
	"cairn/internal/analysis/health/metrics"
	"cairn/internal/analysis/memory"
	"cairn/internal/analysis/runs"
	"cairn/internal/base/process"
	"cairn/internal/base/safefile"
	"cairn/internal/base/secret"
	report "cairn/internal/project/page"
	"cairn/internal/project/render"
)

// The most items of each sort on the page, and the most bytes of one remembered text.
const (
	reportedDebts     = 10
	reportedFindings  = 200
	reportedDecisions = 500
	reportedPoints    = 200
	reportedText      = 600
)

// Report writes the page to out, or into the health's folder. The answer's path is absolute.
func (p *Project) Report(ctx context.Context, out string, open bool) (*render.Report, error) {
	a, err := p.assess(ctx, nil)
	if err != nil {
		return nil, err
	}
	p.warn(a.Warnings)
	found, err := p.stack()
	if err != nil {
		return nil, err
	}
	data := &report.Data{Name: found.Name, Date: time.Now().Format(time.DateOnly), Summary: a.Summarize(a.violations, a.debts), Warnings: a.Warnings}
	if p.Repo != nil {
		data.Commit = p.Repo.Head(ctx)
	}
	data.AddCode(a.Project, riskiest(a.Project, a.Files), a.violations, reportedFindings)
	for _, debt := range a.FixFirst(a.debts, reportedDebts) {
		data.FixFirst = append(data.FixFirst, findingOf(debt))
	}
	history, err := p.metricsStore().History()
	if err != nil {
		data.Warnings = append(data.Warnings, err.Error())
		history = &metrics.History{}
	}
	data.AddTrends(history.Snapshots[max(len(history.Snapshots)-reportedPoints, 0):])
	if err := p.addMemory(ctx, data); err != nil {
		return nil, err
	}
	page, err := report.Render(data)
	if err != nil {
		return nil, err
	}
	file, err := p.writeReport(out, page)
	if err == nil && open {
		if err := process.Open(file); err != nil {
			p.notify("no browser could be started (%v); open the file by hand", err)
		}
	}
	return &render.Report{Path: file, Size: len(page)}, err
}

func findingOf(debt health.Debt) report.Finding {
	return report.Finding{Path: debt.Path, Line: debt.Line, Text: shareable(debt.Description), Note: fmt.Sprintf("impact %d, effort %d", debt.Impact, debt.Effort)}
}

// shareable readies text for a page that will be passed around; people type secrets into files by hand.
func shareable(text string) string {
	text, _ = secret.Redact(render.Visible(text))
	if len(text) > reportedText {
		return strings.ToValidUTF8(text[:reportedText], "") + "…"
	}
	return text
}

func (p *Project) addMemory(ctx context.Context, data *report.Data) error {
	decisions, err := p.Decisions(ctx, memory.Filter{})
	if err != nil {
		return err
	}
	all := decisions.Decisions
	slices.SortStableFunc(all, func(a, b memory.Decision) int { return a.Time.Compare(b.Time) })
	if len(all) > reportedDecisions {
		data.Warnings = append(data.Warnings, fmt.Sprintf("The timeline leaves out the %d oldest decisions.", len(all)-reportedDecisions))
	}
	for _, d := range slices.Backward(all[max(len(all)-reportedDecisions, 0):]) {
		entry := report.Decision{
			ID: d.ID, Title: shareable(d.Title), Agent: shareable(render.Writer(d.Agent)), Text: shareable(d.Decision.Decision), Why: shareable(d.Rationale),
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
	standing, err := recall(ctx, p, func(m *memory.Memory) (memory.Summary, error) { return m.Summary(ctx) })
	data.Progress = standing.Tasks
	data.Slices = standing.Slices
	data.Progress.Story = shareable(data.Progress.Story)
	data.Progress.QualityScore = ""
	for _, tasks := range [][]string{data.Progress.Completed, data.Progress.Pending, data.Progress.Blockers} {
		for i := range tasks {
			tasks[i] = shareable(tasks[i])
		}
	}
	data.Runs = slices.DeleteFunc(slices.Clone(data.Progress.Completed), func(text string) bool { return !runs.IsEntry(text) })
	data.Progress.Completed = slices.DeleteFunc(data.Progress.Completed, runs.IsEntry)
	return err
}

func (p *Project) writeReport(out string, page []byte) (file string, err error) {
	if out == "" {
		const name = "report.html"
		if err := p.writeHealthFile(name, page); err != nil {
			return "", fmt.Errorf("%w; name another place with --out", err)
		}
		return safefile.At(p.Root).Path(p.healthFile(name)), nil
	}
	file = out
	if !filepath.IsAbs(out) {
		file = filepath.Join(p.options.Dir, out)
	}
	folder := safefile.At(filepath.Dir(file))
	name := filepath.Base(file)
	if holdsOtherText(folder, name) {
		return "", fmt.Errorf("%s exists and is no Cairn report; delete it, or give --out another name", out)
	}
	err = os.MkdirAll(folder.Dir, 0o777)
	if err == nil {
		err = folder.Write(name, page)
	}
	if err != nil {
		return "", fmt.Errorf("cannot write %s (%w); give --out a file in a folder that you may write to", out, err)
	}
	return file, nil
}

// holdsOtherText reports whether writing a page to a file would destroy something else.
func holdsOtherText(folder safefile.Root, name string) bool {
	file, err := folder.Open(name)
	if err != nil {
		return errors.Is(err, fs.ErrPermission)
	}
	defer file.Close()
	const head = 64 << 10
	start, _ := io.ReadAll(io.LimitReader(file, head))
	return len(start) > 0 && !report.IsPage(start)
}
