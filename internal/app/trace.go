package app

import (
	"cmp"
	"slices"

	"cairn/internal/brief"
	"cairn/internal/graph"
	"cairn/internal/rank"
	"cairn/internal/scan"
)

// The first file is traced, and up to tracedFiles in all if they have tracedScore or more.
const (
	tracedFiles = 2
	tracedScore = 0.2
)

// trace finds the callers, the imports and the related files of the likeliest files.
func (p *Project) trace(g *graph.Graph, files []brief.File) (err error) {
	listed := func(path string) bool {
		return slices.ContainsFunc(files, func(file brief.File) bool { return file.Path == path })
	}
	for i := range files[:min(len(files), tracedFiles)] {
		file := &files[i]
		if i > 0 && file.Score < tracedScore {
			break
		}
		if file.Callers, err = p.callersOfBest(g, file); err != nil {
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
		if file.Related, err = p.related(g, file); err != nil {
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

func (p *Project) callersOfBest(g *graph.Graph, file *brief.File) (callers []brief.Caller, err error) {
	if len(file.Symbols) == 0 {
		return nil, nil
	}
	name := file.Symbols[0].Name
	sites, err := g.Callers(graph.Symbol{Path: file.Path, Name: name})
	slices.SortStableFunc(sites, func(a, b graph.Site) int {
		return trueFirst(scan.Categorize(a.Path) == scan.Source, scan.Categorize(b.Path) == scan.Source)
	})
	for _, site := range sites {
		callers = append(callers, brief.Caller{Path: site.Path, Name: site.Name, Line: site.Line, Of: name})
	}
	return callers, err
}

// related returns the source files of the same folder that change with a file or use it.
func (p *Project) related(g *graph.Graph, file *brief.File) (related []string, err error) {
	note := func(path string) {
		other := p.index.File(path)
		if other != nil && other.Category == scan.Source && scan.Dir(path) == scan.Dir(file.Path) && !slices.Contains(related, path) {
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

// importersIn tells the ranker which files import one.
func importersIn(g *graph.Graph) rank.Importers {
	return func(file string) (paths []string, err error) {
		edges, err := g.Importers(file)
		for _, edge := range edges {
			paths = append(paths, edge.From)
		}
		return paths, err
	}
}
