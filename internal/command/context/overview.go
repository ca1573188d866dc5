package context

import (
	"cmp"
	"slices"

	"cairn/internal/analysis/graph"
	"cairn/internal/analysis/modules"
	"cairn/internal/index"
	"cairn/internal/project"
	"cairn/internal/project/render"
)

// A module's main symbols are the best mainSymbols of its centralFiles.
const (
	centralFiles = 4
	mainSymbols  = 5
	centralTypes = 12
	keyFiles     = 5
)

func usedSymbols(symbols []modules.Used, limit int) []UsedSymbol {
	var converted []UsedSymbol
	for _, symbol := range symbols[:min(len(symbols), limit)] {
		converted = append(converted, UsedSymbol{
			Path: symbol.Path, Symbol: render.SymbolOf(symbol.Symbol), Users: symbol.Users,
		})
	}
	return converted
}

// overview fills in the view from above of all that is at or below top.
func overview(s *project.Snapshot, found *findings, request Request, top string) error {
	stack, err := s.Stack()
	if err != nil {
		return err
	}
	edges, err := s.Index.Edges()
	if err != nil {
		return err
	}
	list := modules.Modules(top, s.Index.Under(top))
	fanIn := modules.FanIn(s.Index, edges)
	var files []*index.File
	var types []modules.Used
	for _, module := range list {
		symbols, err := modules.MainSymbols(s.Index, modules.Central(module.Files, fanIn, centralFiles),
			modules.IsOwnSource)
		if err != nil {
			return err
		}
		found.Folders = append(found.Folders, Folder{
			Path: module.Path, Role: module.Role(), Purpose: modules.Purpose(s.Index, module.Path, s.Index.Text),
			Files: len(module.Files), Lines: module.SourceLines,
			Symbols: usedSymbols(modules.DistinctNames(symbols), mainSymbols),
		})
		files = append(files, module.Files...)
		types = append(types, slices.DeleteFunc(symbols, func(s modules.Used) bool { return !s.Kind.IsType() })...)
	}
	links := modules.Links(list, slices.DeleteFunc(edges, func(edge graph.Edge) bool {
		return edge.Type == index.Indirect
	}))
	for _, link := range links {
		found.Dependencies = append(found.Dependencies, Dependency(link))
	}
	found.Stack = &stack
	if request.Mode == FullScan {
		slices.SortStableFunc(types, func(a, b modules.Used) int { return cmp.Compare(b.Users, a.Users) })
		found.Types = usedSymbols(types, centralTypes)
		found.Layers = modules.Layers(links)
	}
	if !found.HasTask {
		for _, file := range modules.Central(files, fanIn, cmp.Or(request.limit(keyFiles), len(files))) {
			found.Outlines = append(found.Outlines, File{Path: file.Path, Why: describeFile(file, fanIn[file.Path])})
		}
	}
	return nil
}

func describeFile(file *index.File, users int) []string {
	why := []string{render.Count(int(file.Lines), "line")}
	if !modules.IsOwnSource(file) {
		why[0] = file.Category.String()
	}
	if users > 0 {
		why = append(why, "used by "+render.Count(users, "file"))
	}
	return why
}
