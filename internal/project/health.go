package project

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"cairn/internal/analysis/health"
	"cairn/internal/base/config"
	"cairn/internal/index"
	"cairn/internal/project/render"
	"cairn/internal/source/files"
)

// DefaultHealthLimit is how many things to fix, and how many files, a health answer lists.
const DefaultHealthLimit = 10

// HealthRequest asks for the health of some files or folders, or with none of the whole project.
type HealthRequest struct {
	Paths []string
	// Coverage names reports to read in place of the usual ones.
	Coverage []string
	// Limit bounds each list; 0 is none.
	Limit int
}

// Measured returns the project's own source with its figures and coverage, but without its duplicates.
func (p *Project) Measured(ctx context.Context, reports []string) (*health.Project, error) {
	log, err := p.History(ctx)
	if err != nil {
		return nil, err
	}
	found, err := p.coverageReports(reports)
	if err != nil {
		return nil, err
	}
	measured, err := health.Load(ctx, p.index, log, p.Config)
	if err != nil {
		return nil, err
	}
	measured.Warnings = measured.IdleRules()
	return measured, p.addCoverage(measured, found)
}

// assessment is a whole project with all that was found in it.
type assessment struct {
	*health.Project
	violations []health.Violation
	debts      []health.Debt
	// reused is set if the duplicates came from the cache.
	reused bool
}

func (p *Project) assess(ctx context.Context, reports []string) (a assessment, err error) {
	a.Project, err = p.Measured(ctx, reports)
	if err != nil {
		return a, err
	}
	var duplicates []health.Duplicate
	key := p.treeKey(func(file *index.File) bool { return a.File(file.Path) != nil })
	a.reused = p.readCache(duplicatesCache, key, &duplicates)
	if !a.reused {
		duplicates, err = a.FindDuplicates(ctx)
		if err != nil {
			return a, err
		}
		p.writeCache(duplicatesCache, key, duplicates)
	}
	a.SetDuplicates(duplicates)
	a.Warnings = append(a.Warnings, unparsedWarning(a.Unparsed())...)
	a.violations, err = a.Violations()
	a.debts = a.Debts(a.violations)
	return a, err
}

func unparsedWarning(paths []string) []string {
	if len(paths) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s did not parse in full, so figures may be missing: %s", render.Count(len(paths), "file"), render.Some(paths))}
}

func (p *Project) warn(warnings []string) {
	for _, warning := range warnings {
		p.notifyOnce("%s", warning)
	}
}

// Health gives the figures of some files and their functions, or a summary and what to fix first.
func (p *Project) Health(ctx context.Context, request HealthRequest) (*render.Health, error) {
	if err := checkListLimit(request.Limit); err != nil {
		return nil, err
	}
	if len(request.Paths) > 0 {
		return p.healthOf(ctx, request)
	}
	a, err := p.assess(ctx, request.Coverage)
	if err != nil {
		return nil, err
	}
	p.warn(a.Warnings)
	answer := &render.Health{Summary: new(a.Summarize(a.violations, a.debts)), FixFirst: a.FixFirst(a.debts, cmp.Or(request.Limit, len(a.debts))), Warnings: a.Warnings}
	answer.Files, answer.Omitted = first(riskiest(a.Project, a.Files), request.Limit)
	for i := range answer.Files {
		answer.Files[i].Functions = slices.DeleteFunc(answer.Files[i].Functions, func(f render.FunctionHealth) bool { return !f.TooComplex })
	}
	return answer, nil
}

// healthOf gives every file that is named by itself, and the riskiest of those in folders.
func (p *Project) healthOf(ctx context.Context, request HealthRequest) (*render.Health, error) {
	measured, err := p.Measured(ctx, request.Coverage)
	if err != nil {
		return nil, err
	}
	p.warn(measured.Warnings)
	answer := &render.Health{Warnings: measured.Warnings, Limit: request.Limit}
	for _, typed := range request.Paths {
		path, under, err := p.filesAt(typed)
		if err != nil {
			return nil, err
		}
		var files []*health.File
		for i := range under {
			if file := measured.File(under[i].Path); file != nil {
				files = append(files, file)
			}
		}
		if len(files) == 0 {
			answer.Skipped = append(answer.Skipped, render.Skipped{Path: path, Reason: whyUnmeasured(p.index.File(path))})
		}
		kept, beyond := first(riskiest(measured, files), request.Limit)
		answer.Files = append(answer.Files, kept...)
		answer.Omitted = answer.Omitted + beyond
	}
	return answer, nil
}

func whyUnmeasured(file *index.File) string {
	switch {
	case file == nil:
		return "it holds none of the project's own source"
	case file.Skip != files.NotSkipped:
		return file.Skip.String()
	case file.Flags != 0:
		return "it is generated, vendored or an example"
	case file.Category == files.Test:
		return "it is a test"
	case file.Category != files.Source || !file.Parsed:
		return "it is not source in a language that Cairn parses"
	}
	return "health.exclude in " + config.FileName + " names it"
}

func riskiest(measured *health.Project, files []*health.File) (all []render.FileHealth) {
	for _, file := range files {
		figures := render.FileHealth{
			Path: file.Path, Lines: file.Facts.CodeLines, Coverage: file.Percent(), Changes: file.Changes, Risk: measured.Risk(file), Risks: measured.Risks(file),
		}
		for _, m := range file.Facts.Functions {
			figures.Functions = append(figures.Functions, render.FunctionHealth{
				Name: m.Name, Line: m.Line, EndLine: m.EndLine, Cyclomatic: m.Cyclomatic, Cognitive: m.Cognitive, Nesting: m.Nesting,
				Coverage: health.Percent(file.Covered(m)), TooComplex: health.TooComplex(m, measured.Settings.Health),
			})
		}
		all = append(all, figures)
	}
	slices.SortStableFunc(all, func(a, b render.FileHealth) int { return cmp.Compare(b.Risk, a.Risk) })
	return all
}
