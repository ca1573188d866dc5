// Package health shows what to fix first, or the metrics of files and their functions.
package health

import (
	"cmp"
	"context"
	"slices"

	"cairn/internal/analysis/health"
	"cairn/internal/base/config"
	"cairn/internal/command"
	"cairn/internal/index"
	"cairn/internal/project"
	"cairn/internal/project/assess"
	"cairn/internal/project/render"
	"cairn/internal/source/files"
)

// Request asks for the health of some files or folders, or with none of the whole project.
type Request struct {
	Paths, Coverage []string
	Limit           int
}

// Command declares health.
func Command() command.Command {
	r := &Request{Limit: 10}
	return command.Command{
		Use: "health [PATH...]", Short: "Show what to fix first, or the metrics of files and their functions",
		Example: "  cairn health\n  cairn health src/cart.py",
		Args: []command.Arg{
			{Name: "paths", Value: &r.Paths, From: command.Positional, Help: "files or folders"},
			{Name: "limit", Value: &r.Limit, Help: "the most items of each list; 0 is all"},
			command.CoverageArg(&r.Coverage),
		},
		Run: command.Bind(r.Run),
	}
}

// Run gives the metrics of some files and their functions, or a summary and what to fix first.
func (r *Request) Run(ctx context.Context, p *project.Project) (*Result, error) {
	s, err := p.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	if len(r.Paths) > 0 {
		return r.ofPaths(ctx, s)
	}
	a, err := assess.Whole(ctx, s, r.Coverage)
	if err != nil {
		return nil, err
	}
	result := &Result{
		Summary: &a.Summary, FixFirst: assess.FixFirst(ctx, s, a, cmp.Or(r.Limit, len(a.Debt))), Warnings: a.Warnings,
	}
	result.Unused, _ = render.First(a.Unused, r.Limit)
	result.Files, result.Omitted = render.First(assess.Riskiest(a.Project, a.Files), r.Limit)
	for i := range result.Files {
		file := &result.Files[i]
		file.Functions = slices.DeleteFunc(file.Functions, func(f assess.FunctionHealth) bool { return !f.TooComplex })
	}
	return result, nil
}

// ofPaths gives every file that is named by itself, and the riskiest of those in folders.
func (r *Request) ofPaths(ctx context.Context, s *project.Snapshot) (*Result, error) {
	measured, err := assess.Load(ctx, s, r.Coverage)
	if err != nil {
		return nil, err
	}
	s.Warn(measured.Warnings)
	result := &Result{Warnings: measured.Warnings, Limit: r.Limit}
	for _, typed := range r.Paths {
		path, under, err := s.FilesAt(typed)
		if err != nil {
			return nil, err
		}
		var found []*health.File
		for i := range under {
			if file := measured.File(under[i].Path); file != nil {
				found = append(found, file)
			}
		}
		if len(found) == 0 {
			reason := whyUnmeasured(s.Index.File(path))
			result.Skipped = append(result.Skipped, render.Skipped{Path: path, Reason: reason})
		}
		kept, beyond := render.First(assess.Riskiest(measured, found), r.Limit)
		result.Files = append(result.Files, kept...)
		result.Omitted += beyond
	}
	return result, nil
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
