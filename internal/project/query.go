package project

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cairn/internal/base/suggest"
	"cairn/internal/index"
	"cairn/internal/project/render"
	"cairn/internal/source/files"
	"cairn/internal/source/lang"
)

// QueryRequest asks for rows of the index.
type QueryRequest struct {
	// Scope is "structure" for files or "meta" for the project's facts.
	Scope string
	// Module is a folder, a file, or the start of a path.
	Module  string
	Keyword string
	// Limit is the most results; 0 is all.
	Limit int
}

// Query lists files or the project's facts.
func (p *Project) Query(ctx context.Context, request QueryRequest) (render.Result, error) {
	if request.Scope != "structure" && request.Scope != "meta" {
		return nil, Usagef("--scope is %q; give structure or meta", request.Scope)
	}
	if err := checkListLimit(request.Limit); err != nil {
		return nil, err
	}
	if _, err := p.Fresh(ctx); err != nil {
		return nil, err
	}
	if request.Scope == "meta" {
		return p.queryMeta(request)
	}
	return p.queryStructure(request)
}

// first returns the first limit items, or all for a limit of 0, and how many it left out.
func first[T any](items []T, limit int) ([]T, int) {
	if limit == 0 || len(items) <= limit {
		return items, 0
	}
	return items[:limit], len(items) - limit
}

func (p *Project) queryMeta(request QueryRequest) (*render.Meta, error) {
	meta, err := p.index.Meta()
	answer := &render.Meta{Scope: request.Scope}
	for _, key := range slices.Sorted(maps.Keys(meta)) {
		if strings.Contains(strings.ToLower(key+" "+meta[key]), strings.ToLower(request.Keyword)) {
			answer.Results = append(answer.Results, render.MetaRow{Key: key, Value: meta[key]})
		}
	}
	answer.Results, answer.Omitted = first(answer.Results, request.Limit)
	answer.Count = len(answer.Results)
	return answer, err
}

func (p *Project) queryStructure(request QueryRequest) (*render.Structure, error) {
	known, err := p.matching(request)
	if err != nil {
		return nil, err
	}
	answer := &render.Structure{Scope: request.Scope}
	known, answer.Omitted = first(known, request.Limit)
	for _, file := range known {
		row := render.FileRow{Path: file.Path, FileType: "file", Extension: files.Extension(file.Path), Category: file.Category.String(), SizeBytes: file.Stat.Size}
		if file.Category == files.Source {
			symbols, err := p.index.Symbols(file)
			if err != nil {
				return nil, err
			}
			row.Symbols = render.Symbols(slices.DeleteFunc(symbols, func(s lang.Symbol) bool { return !s.Exported }))
		}
		answer.Results = append(answer.Results, row)
	}
	answer.Count = len(answer.Results)
	return answer, nil
}

func (p *Project) matching(request QueryRequest) (known []*index.File, err error) {
	module := "."
	if request.Module != "" {
		module, err = p.Rel(request.Module)
		if err != nil {
			return nil, err
		}
	}
	var found []int
	if request.Keyword != "" {
		found, err = p.index.Search(request.Keyword)
		if err != nil {
			return nil, err
		}
	}
	all := p.index.Files()
	whole := len(p.index.Under(module)) > 0
	for i := range all {
		_, hit := slices.BinarySearch(found, i)
		inModule := files.Under(all[i].Path, module) || !whole && strings.HasPrefix(all[i].Path, module)
		if inModule && (hit || strings.Contains(all[i].Path, request.Keyword)) {
			known = append(known, &all[i])
		}
	}
	return known, nil
}

// Outline lists the symbols of files, and of the parsed files below folders.
func (p *Project) Outline(ctx context.Context, paths []string) (*render.Outline, error) {
	x, err := p.Fresh(ctx)
	if err != nil {
		return nil, err
	}
	answer := &render.Outline{}
	for _, typed := range paths {
		path, known, err := p.filesAt(typed)
		if err != nil {
			return nil, err
		}
		for i := range known {
			file := &known[i]
			if !file.Parsed && file.Path != path {
				continue
			}
			symbols, err := x.Symbols(file)
			if err != nil {
				return nil, err
			}
			answer.Files = append(answer.Files, render.FileOutline{Path: file.Path, Symbols: render.Symbols(symbols), Note: outlineNote(file)})
		}
	}
	return answer, nil
}

func outlineNote(file *index.File) string {
	switch {
	case file.Skip != files.NotSkipped:
		return "skipped: " + file.Skip.String()
	case file.Flags&files.Minified != 0:
		return "minified, so not parsed"
	case !file.Parsed:
		return "no parser for this kind of file"
	case file.Partial:
		return "parsed in part: it has syntax that the parser does not know"
	}
	return ""
}

// filesAt returns the indexed file at a typed path, or those below it. Finding none is an error.
func (p *Project) filesAt(typed string) (path string, known []index.File, err error) {
	path, err = p.Rel(typed)
	if err != nil {
		return "", nil, err
	}
	known = p.index.Under(path)
	if len(known) > 0 || path == "." {
		return path, known, nil
	}
	if files.Stat(p.Root+"/"+path).Kind != files.Missing {
		return "", nil, fmt.Errorf("%s is not indexed: it is empty, ignored by git, or Cairn's own", render.Path(path))
	}
	return "", nil, fmt.Errorf("no file or folder %s in the project%s", render.Path(path), p.pathHint(path))
}

// pathHint suggests the paths that end in what was typed, or else are spelled much like it.
func (p *Project) pathHint(path string) string {
	var known, endings []string
	for _, file := range p.index.Files() {
		known = append(known, file.Path)
	}
	known = append(known, index.Folders(known)...)
	for _, name := range known {
		if strings.HasSuffix(name, "/"+path) {
			endings = append(endings, name)
		}
	}
	endings, _ = first(endings, 3)
	if len(endings) > 0 {
		return "; did you mean " + strings.Join(endings, " or ") + "?"
	}
	return suggest.Hint(path, known)
}
