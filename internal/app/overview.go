package app

import (
	"cmp"
	"slices"

	"cairn/internal/brief"
	"cairn/internal/graph"
	"cairn/internal/index"
	"cairn/internal/layout"
)

// A module's main symbols are the best mainSymbols of its centralFiles.
const (
	centralFiles = 4
	mainSymbols  = 5
	centralTypes = 12
	keyFiles     = 5
)

func usedSymbols(symbols []layout.Used, limit int) []brief.UsedSymbol {
	var converted []brief.UsedSymbol
	for _, symbol := range symbols[:min(len(symbols), limit)] {
		converted = append(converted, brief.UsedSymbol{Path: symbol.Path, Symbol: brief.SymbolOf(symbol.Symbol), Users: symbol.Users})
	}
	return converted
}

// survey fills in the view from above of all that is at or below top.
func (p *Project) survey(found *brief.Findings, request ContextRequest, top string) error {
	stack, err := p.stack()
	if err != nil {
		return err
	}
	edges, err := p.index.Edges()
	if err != nil {
		return err
	}
	modules, fanIn := layout.Modules(top, p.index.Under(top)), layout.FanIn(p.index, edges)
	var files []*index.File
	var types []layout.Used
	for _, module := range modules {
		symbols, err := layout.MainSymbols(p.index, layout.Central(module.Files, fanIn, centralFiles), layout.IsOwnSource)
		if err != nil {
			return err
		}
		found.Folders = append(found.Folders, brief.Folder{
			Path: module.Path, Role: module.Role(), Purpose: layout.Purpose(p.index, module.Path, p.text),
			Files: len(module.Files), Lines: module.SourceLines, Symbols: usedSymbols(layout.DistinctNames(symbols), mainSymbols),
		})
		files = append(files, module.Files...)
		types = append(types, slices.DeleteFunc(symbols, func(s layout.Used) bool { return !s.Kind.IsType() })...)
	}
	links := layout.Links(modules, slices.DeleteFunc(edges, func(edge graph.Edge) bool { return edge.Type == index.Indirect }))
	for _, link := range links {
		found.Dependencies = append(found.Dependencies, brief.Dependency(link))
	}
	if found.Stack = &stack; request.Mode == brief.FullScan {
		slices.SortStableFunc(types, func(a, b layout.Used) int { return cmp.Compare(b.Users, a.Users) })
		found.Types, found.Layers = usedSymbols(types, centralTypes), layout.Layers(links)
	}
	if !found.HasTask {
		for _, file := range layout.Central(files, fanIn, cmp.Or(request.limit(keyFiles), len(files))) {
			found.Outlines = append(found.Outlines, brief.File{Path: file.Path, Why: describeFile(file, fanIn[file.Path])})
		}
	}
	return nil
}

func describeFile(file *index.File, users int) []string {
	why := []string{brief.Count(int(file.Lines), "line")}
	if !layout.IsOwnSource(file) {
		why[0] = file.Category.String()
	}
	if users > 0 {
		why = append(why, "used by "+brief.Count(users, "file"))
	}
	return why
}
