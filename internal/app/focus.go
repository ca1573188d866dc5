package app

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"cairn/internal/brief"
	"cairn/internal/graph"
	"cairn/internal/index"
	"cairn/internal/lang"
	"cairn/internal/layout"
	"cairn/internal/scan"
)

// focusFiles bounds the files of a module whose symbols are read, unless there is no budget.
const focusFiles = 150

// focus fills in one module in full, and its dealings with the rest of the project.
func (p *Project) focus(found *brief.Findings, request ContextRequest, module string) error {
	edges, err := p.index.Edges()
	if err != nil {
		return err
	}
	fanIn := layout.FanIn(p.index, edges)
	files := p.byImportance(module, fanIn)
	central := layout.Central(files, fanIn, focusFiles)
	found.Module, found.Purpose = module, layout.Purpose(p.index, module, p.text)
	outside := func(user *index.File) bool { return layout.IsOwnSource(user) && !scan.Under(user.Path, module) }
	api, err := layout.MainSymbols(p.index, central, outside)
	if err != nil {
		return err
	}
	found.API = usedSymbols(slices.DeleteFunc(api, func(s layout.Used) bool { return s.Users == 0 }), len(api))
	if found.Neighbours, err = p.neighbours(central, outside); err != nil {
		return err
	}
	files = slices.DeleteFunc(files, func(file *index.File) bool {
		return slices.ContainsFunc(found.Files, func(located brief.File) bool { return located.Path == file.Path })
	})
	files, found.Beyond = first(files, request.limit(0))
	for i, file := range files {
		outline := brief.File{Path: file.Path, Why: describeFile(file, fanIn[file.Path])}
		if file.Category == scan.Source && (i < focusFiles || request.Budget == 0) {
			symbols, err := p.index.Symbols(file)
			if err != nil {
				return err
			}
			slices.SortStableFunc(symbols, func(a, b lang.Symbol) int { return obscurity(a) - obscurity(b) })
			outline.Symbols = brief.Symbols(symbols)
		}
		found.Outlines = append(found.Outlines, outline)
	}
	return nil
}

// byImportance returns a module's files: its own source by use, then its tests, then the rest.
func (p *Project) byImportance(module string, fanIn map[string]int) (files []*index.File) {
	all := p.index.Under(module)
	for i := range all {
		files = append(files, &all[i])
	}
	class := func(file *index.File) int {
		switch {
		case layout.IsOwnSource(file):
			return 0
		case file.Category == scan.Test:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(files, func(a, b *index.File) int { return cmp.Or(class(a)-class(b), fanIn[b.Path]-fanIn[a.Path]) })
	return files
}

// obscurity orders a file's symbols by how much they tell of it.
func obscurity(symbol lang.Symbol) (n int) {
	if !symbol.Exported {
		n += 3
	}
	if !symbol.Kind.IsType() && !symbol.Kind.IsCallable() {
		n += 2
	} else if strings.Contains(symbol.Name, ".") {
		n++
	}
	return n
}

// dealings counts the edges in one direction with each folder, and the names on them.
type dealings struct {
	edges map[string]int
	names map[string]map[string]int
}

func (d *dealings) note(dir string, edge graph.Edge) {
	if d.edges[dir]++; d.names[dir] == nil {
		d.names[dir] = map[string]int{}
	}
	for _, name := range layout.TopNames(edge) {
		d.names[dir][name]++
	}
}

func (d *dealings) commonest(dir string) []string {
	return slices.SortedStableFunc(slices.Values(slices.Sorted(maps.Keys(d.names[dir]))), func(a, b string) int { return d.names[dir][b] - d.names[dir][a] })
}

func (p *Project) neighbours(files []*index.File, outside func(*index.File) bool) ([]brief.Neighbour, error) {
	g, weights := graph.New(p.index), map[string]int{}
	out, in := dealings{map[string]int{}, map[string]map[string]int{}}, dealings{map[string]int{}, map[string]map[string]int{}}
	for _, file := range files {
		imports, err := g.Imports(file.Path)
		if err != nil {
			return nil, err
		}
		importers, err := g.Importers(file.Path)
		if err != nil {
			return nil, err
		}
		for _, edge := range slices.Concat(imports, importers) {
			side, other := &out, edge.To
			if other == file.Path {
				side, other = &in, edge.From
			}
			if neighbour := p.index.File(other); neighbour != nil && outside(neighbour) {
				side.note(scan.Dir(other), edge)
				weights[scan.Dir(other)]++
			}
		}
	}
	var neighbours []brief.Neighbour
	for _, dir := range slices.Sorted(maps.Keys(weights)) {
		neighbours = append(neighbours, brief.Neighbour{Path: dir, Uses: out.commonest(dir), UsedFor: in.commonest(dir), Out: out.edges[dir], In: in.edges[dir]})
	}
	slices.SortStableFunc(neighbours, func(a, b brief.Neighbour) int { return weights[b.Path] - weights[a.Path] })
	return neighbours, nil
}
