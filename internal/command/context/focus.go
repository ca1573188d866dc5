package context

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"cairn/internal/analysis/graph"
	"cairn/internal/analysis/modules"
	"cairn/internal/index"
	"cairn/internal/project"
	"cairn/internal/project/render"
	"cairn/internal/source/files"
	"cairn/internal/source/lang/facts"
)

// focusFiles bounds the files of a module whose symbols are read, unless there is no budget.
const focusFiles = 150

// focus fills in one module in full, and its links with the rest of the project.
func focus(s *project.Snapshot, found *findings, request Request, module string) error {
	edges, err := s.Index.Edges()
	if err != nil {
		return err
	}
	fanIn := modules.FanIn(s.Index, edges)
	members := byImportance(s, module, fanIn)
	central := modules.Central(members, fanIn, focusFiles)
	found.Module = module
	found.Purpose = modules.Purpose(s.Index, module, s.Index.Text)
	outside := func(user *index.File) bool { return modules.IsOwnSource(user) && !files.Under(user.Path, module) }
	api, err := modules.MainSymbols(s.Index, central, outside)
	if err != nil {
		return err
	}
	found.API = usedSymbols(slices.DeleteFunc(api, func(s modules.Used) bool { return s.Users == 0 }), len(api))
	found.Neighbours, err = neighbours(s, central, outside)
	if err != nil {
		return err
	}
	members = slices.DeleteFunc(members, func(file *index.File) bool {
		return slices.ContainsFunc(found.Files, func(located File) bool { return located.Path == file.Path })
	})
	members, found.Beyond = render.First(members, request.limit(0))
	for i, file := range members {
		outline := File{Path: file.Path, Why: describeFile(file, fanIn[file.Path])}
		if file.Category == files.Source && (i < focusFiles || request.Budget != nil && *request.Budget == 0) {
			symbols, err := s.Index.Symbols(file)
			if err != nil {
				return err
			}
			slices.SortStableFunc(symbols, func(a, b facts.Symbol) int { return symbolPriority(a) - symbolPriority(b) })
			outline.Symbols = render.Symbols(symbols)
		}
		found.Outlines = append(found.Outlines, outline)
	}
	return nil
}

// byImportance returns a module's files: its own source by use, then its tests, then the rest.
func byImportance(s *project.Snapshot, module string, fanIn map[string]int) (members []*index.File) {
	all := s.Index.Under(module)
	for i := range all {
		members = append(members, &all[i])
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
	slices.SortStableFunc(members, func(a, b *index.File) int {
		return cmp.Or(class(a)-class(b), fanIn[b.Path]-fanIn[a.Path])
	})
	return members
}

// symbolPriority orders a file's symbols by how much they tell of it.
func symbolPriority(symbol facts.Symbol) (n int) {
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

// edgeCounts counts the edges in one direction with each folder, and the names on them.
type edgeCounts struct {
	edges map[string]int
	names map[string]map[string]int
}

func (d *edgeCounts) note(dir string, edge graph.Edge) {
	if d.edges[dir]++; d.names[dir] == nil {
		d.names[dir] = map[string]int{}
	}
	for _, name := range modules.TopNames(edge) {
		d.names[dir][name]++
	}
}

func (d *edgeCounts) commonest(dir string) []string {
	return slices.SortedStableFunc(slices.Values(slices.Sorted(maps.Keys(d.names[dir]))), func(a, b string) int {
		return d.names[dir][b] - d.names[dir][a]
	})
}

func neighbours(s *project.Snapshot, members []*index.File, outside func(*index.File) bool) ([]Neighbour, error) {
	weights := map[string]int{}
	out := edgeCounts{map[string]int{}, map[string]map[string]int{}}
	in := edgeCounts{map[string]int{}, map[string]map[string]int{}}
	for _, file := range members {
		imports, err := s.Graph.Imports(file.Path)
		if err != nil {
			return nil, err
		}
		importers, err := s.Graph.Importers(file.Path)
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
			if neighbour := s.Index.File(other); neighbour != nil && outside(neighbour) {
				side.note(files.Dir(other), edge)
				weights[files.Dir(other)]++
			}
		}
	}
	var neighbours []Neighbour
	for _, dir := range slices.Sorted(maps.Keys(weights)) {
		neighbours = append(neighbours, Neighbour{
			Path: dir, Uses: out.commonest(dir), UsedFor: in.commonest(dir), Out: out.edges[dir], In: in.edges[dir],
		})
	}
	slices.SortStableFunc(neighbours, func(a, b Neighbour) int { return weights[b.Path] - weights[a.Path] })
	return neighbours, nil
}
