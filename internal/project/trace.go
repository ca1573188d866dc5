package project

import (
	"cmp"
	"slices"

	"cairn/internal/analysis/graph"
	"cairn/internal/analysis/rank"
	"cairn/internal/index"
	"cairn/internal/project/render"
	"cairn/internal/source/files"
)

// The first file is traced, and up to tracedFiles in all if they have tracedScore or more.
const (
	tracedFiles = 2
	tracedScore = 0.2
	// callerFiles is how many files are searched for callers.
	callerFiles = 4
)

// trace finds the callers, the imports and the related files of the likeliest files.
func (p *Project) trace(g *graph.Graph, files []render.File) (err error) {
	listed := func(path string) bool {
		return slices.ContainsFunc(files, func(file render.File) bool { return file.Path == path })
	}
	for i := range files[:min(len(files), tracedFiles)] {
		file := &files[i]
		if i > 0 && file.Score < tracedScore {
			break
		}
		if err := addCallers(g, file); err != nil {
			return err
		}
		imports, err := g.Imports(file.Path)
		if err != nil {
			return err
		}
		// Imports that match the task too come first, then those that it takes most from.
		slices.SortStableFunc(imports, func(a, b graph.Edge) int {
			return cmp.Or(trueFirst(listed(a.To), listed(b.To)), len(b.Names)-len(a.Names))
		})
		for _, edge := range imports {
			file.Imports = append(file.Imports, edge.To)
		}
		file.Related, err = p.related(g, file)
		if err != nil {
			return err
		}
	}
	return nil
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

func addCallers(g *graph.Graph, file *render.File) error {
	if len(file.Symbols) == 0 {
		return nil
	}
	name := file.Symbols[0].Name
	sites, skipped, err := g.NearestCallers(graph.Symbol{Path: file.Path, Name: name}, callerFiles)
	for _, site := range sites {
		file.Callers = append(file.Callers, render.Caller{Path: site.Path, Name: site.Name, Line: site.Line, Of: name})
	}
	file.MoreCallers = skipped > 0
	return err
}

// related returns the source files of the same folder that change with a file or use it.
func (p *Project) related(g *graph.Graph, file *render.File) (related []string, err error) {
	note := func(path string) {
		other := p.index.File(path)
		if other != nil && other.Category == files.Source && files.Dir(path) == files.Dir(file.Path) && !slices.Contains(related, path) {
			related = append(related, path)
		}
	}
	for _, partner := range p.history.Partners([]string{file.Path}) {
		note(partner.Path)
	}
	importers, err := g.Importers(file.Path)
	for _, edge := range importers {
		note(edge.From)
	}
	return related, err
}

// importersIn tells the ranker which files use one, be it through a re-export.
func importersIn(x *index.Index) rank.Importers {
	return func(file string) (paths []string, err error) {
		edges, err := x.EdgesTo(file)
		for _, edge := range edges {
			paths = append(paths, edge.From)
		}
		return paths, err
	}
}
