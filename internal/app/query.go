package app

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cairn/internal/brief"
	"cairn/internal/index"
	"cairn/internal/lang"
	"cairn/internal/scan"
	"cairn/internal/suggest"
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
func (p *Project) Query(ctx context.Context, request QueryRequest) (brief.Answer, error) {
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

func (p *Project) queryMeta(request QueryRequest) (*brief.Meta, error) {
	meta, err := p.index.Meta()
	answer := &brief.Meta{Scope: request.Scope}
	for _, key := range slices.Sorted(maps.Keys(meta)) {
		if strings.Contains(strings.ToLower(key+" "+meta[key]), strings.ToLower(request.Keyword)) {
			answer.Results = append(answer.Results, brief.MetaRow{Key: key, Value: meta[key]})
		}
	}
	answer.Results, answer.Omitted = first(answer.Results, request.Limit)
	answer.Count = len(answer.Results)
	return answer, err
}

func (p *Project) queryStructure(request QueryRequest) (*brief.Structure, error) {
	files, err := p.matching(request)
	if err != nil {
		return nil, err
	}
	answer := &brief.Structure{Scope: request.Scope}
	files, answer.Omitted = first(files, request.Limit)
	for _, file := range files {
		row := brief.FileRow{Path: file.Path, FileType: "file", Extension: scan.Extension(file.Path), Category: file.Category.String(), SizeBytes: file.Stamp.Size}
		if file.Category == scan.Source {
			symbols, err := p.index.Symbols(file)
			if err != nil {
				return nil, err
			}
			row.Symbols = brief.Symbols(slices.DeleteFunc(symbols, func(s lang.Symbol) bool { return !s.Exported }))
		}
		answer.Results = append(answer.Results, row)
	}
	answer.Count = len(answer.Results)
	return answer, nil
}

func (p *Project) matching(request QueryRequest) (files []*index.File, err error) {
	module := "."
	if request.Module != "" {
		if module, err = p.Rel(request.Module); err != nil {
			return nil, err
		}
	}
	var found []int
	if request.Keyword != "" {
		if found, err = p.index.Search(request.Keyword); err != nil {
			return nil, err
		}
	}
	all, whole := p.index.Files(), len(p.index.Under(module)) > 0
	for i := range all {
		_, hit := slices.BinarySearch(found, i)
		inModule := scan.Under(all[i].Path, module) || !whole && strings.HasPrefix(all[i].Path, module)
		if inModule && (hit || strings.Contains(all[i].Path, request.Keyword)) {
			files = append(files, &all[i])
		}
	}
	return files, nil
}

// Outline lists the symbols of files, and of the parsed files below folders.
func (p *Project) Outline(ctx context.Context, paths []string) (*brief.Outline, error) {
	x, err := p.Fresh(ctx)
	if err != nil {
		return nil, err
	}
	answer := &brief.Outline{}
	for _, typed := range paths {
		path, files, err := p.filesAt(typed)
		if err != nil {
			return nil, err
		}
		for i := range files {
			file := &files[i]
			if !file.Parsed && file.Path != path {
				continue
			}
			symbols, err := x.Symbols(file)
			if err != nil {
				return nil, err
			}
			answer.Files = append(answer.Files, brief.FileOutline{Path: file.Path, Symbols: brief.Symbols(symbols), Note: outlineNote(file)})
		}
	}
	return answer, nil
}

func outlineNote(file *index.File) string {
	switch {
	case file.Skip != scan.NotSkipped:
		return "skipped: " + file.Skip.String()
	case file.Traits&scan.Minified != 0:
		return "minified, so not parsed"
	case !file.Parsed:
		return "no parser for this kind of file"
	case file.Partial:
		return "parsed in part: it has syntax that the parser does not know"
	}
	return ""
}

// filesAt returns the indexed file at a typed path, or those below it. Finding none is an error.
func (p *Project) filesAt(typed string) (path string, files []index.File, err error) {
	if path, err = p.Rel(typed); err != nil {
		return "", nil, err
	}
	if files = p.index.Under(path); len(files) > 0 || path == "." {
		return path, files, nil
	}
	if scan.StampOf(p.Root+"/"+path).Kind != scan.Missing {
		return "", nil, fmt.Errorf("%s is not indexed: it is empty, ignored by git, or Cairn's own", brief.Path(path))
	}
	return "", nil, fmt.Errorf("no file or folder %s in the project%s", brief.Path(path), p.pathHint(path))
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
	if endings, _ = first(endings, 3); len(endings) > 0 {
		return "; did you mean " + strings.Join(endings, " or ") + "?"
	}
	return suggest.Hint(path, known)
}
