// Package query lists rows of the index: files with their exported symbols, or the project's facts.
package query

import (
	"context"
	"maps"
	"slices"
	"strings"

	"cairn/internal/command"
	"cairn/internal/index"
	"cairn/internal/project"
	"cairn/internal/project/render"
	"cairn/internal/source/files"
	"cairn/internal/source/lang/facts"
)

// Request asks for rows of the index.
type Request struct {
	Scope, Module, Keyword string
	Limit                  int
}

// Command declares query.
func Command() command.Command {
	r := &Request{Scope: "structure", Limit: 50}
	return command.Command{
		Use: "query", Short: "List files with their exported symbols, or the project's facts",
		Example: "  cairn query --scope structure --module src/auth --keyword token\n  cairn query --scope meta",
		Args: []command.Arg{
			{Name: "scope", Value: &r.Scope, Enum: []string{"structure", "meta"},
				Help: "structure (files) or meta (the project's facts)"},
			{Name: "module", Value: &r.Module, Help: "only files at or below `PATH`"},
			{Name: "keyword", Value: &r.Keyword,
				Help: "only files with every word of `TERM` in their path, symbols or text"},
			{Name: "limit", Value: &r.Limit, Help: "the most results; 0 is all"},
		},
		Run: r.Run,
	}
}

// Run lists files or the project's facts.
func (r *Request) Run(ctx context.Context, p *project.Project) (render.Result, error) {
	s, err := p.CodeSnapshot(ctx)
	if err != nil {
		return nil, err
	}
	if r.Scope == "meta" {
		return queryMeta(s, *r)
	}
	return queryStructure(s, *r)
}

func queryMeta(s *project.Snapshot, request Request) (*Meta, error) {
	meta, err := s.Index.Meta()
	result := &Meta{Scope: request.Scope}
	for _, key := range slices.Sorted(maps.Keys(meta)) {
		if strings.Contains(strings.ToLower(key+" "+meta[key]), strings.ToLower(request.Keyword)) {
			result.Results = append(result.Results, MetaRow{Key: key, Value: meta[key]})
		}
	}
	result.Results, result.Omitted = render.First(result.Results, request.Limit)
	result.Count = len(result.Results)
	return result, err
}

func queryStructure(s *project.Snapshot, request Request) (*Structure, error) {
	matches, err := matching(s, request)
	if err != nil {
		return nil, err
	}
	result := &Structure{Scope: request.Scope}
	matches, result.Omitted = render.First(matches, request.Limit)
	for _, file := range matches {
		row := FileRow{
			Path: file.Path, FileType: "file", Extension: files.Extension(file.Path), Category: file.Category.String(),
			SizeBytes: file.Stat.Size,
		}
		if file.Category == files.Source {
			symbols, err := s.Index.Symbols(file)
			if err != nil {
				return nil, err
			}
			row.Symbols = render.Symbols(slices.DeleteFunc(symbols, func(s facts.Symbol) bool { return !s.Exported }))
		}
		result.Results = append(result.Results, row)
	}
	result.Count = len(result.Results)
	return result, nil
}

func matching(s *project.Snapshot, request Request) (matches []*index.File, err error) {
	module := "."
	if request.Module != "" {
		module, err = s.Rel(request.Module)
		if err != nil {
			return nil, err
		}
	}
	var found []int
	if request.Keyword != "" {
		found, err = s.Index.Search(request.Keyword)
		if err != nil {
			return nil, err
		}
	}
	all := s.Index.Files()
	whole := len(s.Index.Under(module)) > 0
	for i := range all {
		_, hit := slices.BinarySearch(found, i)
		inModule := files.Under(all[i].Path, module) || !whole && strings.HasPrefix(all[i].Path, module)
		if inModule && (hit || strings.Contains(all[i].Path, request.Keyword)) {
			matches = append(matches, &all[i])
		}
	}
	return matches, nil
}
