package project

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"cairn/internal/analysis/graph"
	"cairn/internal/analysis/modules"
	"cairn/internal/index"
	"cairn/internal/project/render"
	"cairn/internal/source/files"
	"cairn/internal/source/lang"
)

// focusFiles bounds the files of a module whose symbols are read, unless there is no budget.
const focusFiles = 150

// focus fills in one module in full, and its dealings with the rest of the project.
func (p *Project) focus(found *render.Findings, request ContextRequest, module string) error {
	edges, err := p.index.Edges()
	if err != nil {
		return err
	}
	fanIn := modules.FanIn(p.index, edges)
	known := p.byImportance(module, fanIn)
	central := modules.Central(known, fanIn, focusFiles)
	found.Module = module
	found.Purpose = modules.Purpose(p.index, module, p.text)
	outside := func(user *index.File) bool { return modules.IsOwnSource(user) && !files.Under(user.Path, module) }
	api, err := modules.MainSymbols(p.index, central, outside)
	if err != nil {
		return err
	}
	found.API = usedSymbols(slices.DeleteFunc(api, func(s modules.Used) bool { return s.Users == 0 }), len(api))
	found.Neighbours, err = p.neighbours(central, outside)
	if err != nil {
		return err
	}
	known = slices.DeleteFunc(known, func(file *index.File) bool {
		return slices.ContainsFunc(found.Files, func(located render.File) bool { return located.Path == file.Path })
	})
	known, found.Beyond = first(known, request.limit(0))
	for i, file := range known {
		outline := render.File{Path: file.Path, Why: describeFile(file, fanIn[file.Path])}
		if file.Category == files.Source && (i < focusFiles || request.Budget == 0) {
			symbols, err := p.index.Symbols(file)
			if err != nil {
				return err
			}
			slices.SortStableFunc(symbols, func(a, b lang.Symbol) int { return obscurity(a) - obscurity(b) })
			outline.Symbols = render.Symbols(symbols)
		}
		found.Outlines = append(found.Outlines, outline)
	}
	return nil
}

// byImportance returns a module's files: its own source by use, then its tests, then the rest.
func (p *Project) byImportance(module string, fanIn map[string]int) (known []*index.File) {
	all := p.index.Under(module)
	for i := range all {
		known = append(known, &all[i])
	}
	class := func(file *index.File) int {
		switch {
		case modules.IsOwnSource(file):
			return 0
		case file.Category == files.Test:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(known, func(a, b *index.File) int { return cmp.Or(class(a)-class(b), fanIn[b.Path]-fanIn[a.Path]) })
	return known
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
	for _, name := range modules.TopNames(edge) {
		d.names[dir][name]++
	}
}

func (d *dealings) commonest(dir string) []string {
	return slices.SortedStableFunc(slices.Values(slices.Sorted(maps.Keys(d.names[dir]))), func(a, b string) int { return d.names[dir][b] - d.names[dir][a] })
}

func (p *Project) neighbours(known []*index.File, outside func(*index.File) bool) ([]render.Neighbour, error) {
	g := graph.New(p.index)
	weights := map[string]int{}
	out := dealings{map[string]int{}, map[string]map[string]int{}}
	in := dealings{map[string]int{}, map[string]map[string]int{}}
	for _, file := range known {
		imports, err := g.Imports(file.Path)
		if err != nil {
			return nil, err
		}
		importers, err := g.Importers(file.Path)
		if err != nil {
			return nil, err
		}
		for _, edge := range slices.Concat(imports, importers) {
			side := &out
			other := edge.To
			if other == file.Path {
				side = &in
				other = edge.From
			}
			if neighbour := p.index.File(other); neighbour != nil && outside(neighbour) {
				side.note(files.Dir(other), edge)
				weights[files.Dir(other)]++
			}
		}
	}
	var neighbours []render.Neighbour
	for _, dir := range slices.Sorted(maps.Keys(weights)) {
		neighbours = append(neighbours, render.Neighbour{Path: dir, Uses: out.commonest(dir), UsedFor: in.commonest(dir), Out: out.edges[dir], In: in.edges[dir]})
	}
	slices.SortStableFunc(neighbours, func(a, b render.Neighbour) int { return weights[b.Path] - weights[a.Path] })
	return neighbours, nil
}
