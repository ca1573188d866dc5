package health

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cairn/internal/analysis/graph"
	"cairn/internal/base/config"
	"cairn/internal/index"
	"cairn/internal/source/files"
	"cairn/internal/source/lang"
	"cairn/internal/source/lang/facts"
)

// Violation is a dependency that a declared rule forbids.
type Violation struct {
	Rule string
	Path string
	Line int
	// Target is the file, Go package or module that is used.
	Target      string
	Description string
}

// Violations returns the broken rules of the whole project, by file and line.
func (p *Project) Violations() ([]Violation, error) {
	rules := p.Settings.Architecture
	if len(rules.Layers)+len(rules.Forbidden) == 0 {
		return nil, nil
	}
	// The edges to generated and vendored files count here.
	edges, err := graph.New(p.Index).Edges()
	imports := map[string][]facts.Import{}
	if p.ForbidsImports() {
		for _, file := range p.Files {
			imports[file.Path] = file.Facts.Imports
		}
	}
	return Violations(rules, slices.DeleteFunc(edges, func(edge index.Edge) bool {
		return p.File(edge.From) == nil
	}), imports), err
}

// Violations checks edges and each file's imports against the rules.
func Violations(rules config.Architecture, edges []index.Edge, imports map[string][]facts.Import) (found []Violation) {
	matches := map[string]layerMatch{}
	layerOf := func(path string) layerMatch {
		if _, ok := matches[path]; !ok {
			matches[path] = locateLayer(rules.Layers, path)
		}
		return matches[path]
	}
	for _, edge := range edges {
		target := TargetOf(edge)
		if broken := layerOf(edge.From).breach(layerOf(edge.To), rules.Layers); broken != "" {
			found = append(found, Violation{
				"Layered Architecture", edge.From, edge.Line, target, "uses " + target + ": " + broken,
			})
		}
		for _, rule := range rules.Forbidden {
			if applies(rule, edge.From) && rule.To.Match(edge.To) != "" && rule.To.Match(edge.From) == "" {
				found = append(found, forbidden(rule, edge.From, edge.Line, target))
			}
		}
	}
	found = append(found, forbiddenImports(rules.Forbidden, imports)...)
	slices.SortStableFunc(found, func(a, b Violation) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), strings.Compare(a.Description, b.Description), a.Line-b.Line)
	})
	found = slices.CompactFunc(found, func(a, b Violation) bool {
		return a.Path == b.Path && a.Description == b.Description
	})
	slices.SortStableFunc(found, func(a, b Violation) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line)
	})
	return found
}

// TargetOf is what an edge uses, as a Violation names it.
func TargetOf(edge index.Edge) string {
	if lang.Has(files.Language(edge.To), lang.FolderPackages) {
		return files.Dir(edge.To)
	}
	return edge.To
}

func forbiddenImports(rules []config.Forbidden, imports map[string][]facts.Import) (found []Violation) {
	for path, list := range imports {
		for _, rule := range rules {
			for _, imported := range list {
				if applies(rule, path) && slices.ContainsFunc(rule.Imports, func(module string) bool {
					return takesFrom(imported, module)
				}) {
					found = append(found, forbidden(rule, path, imported.Line, imported.Path))
				}
			}
		}
	}
	return found
}

// takesFrom reports whether an import names a module or something in it.
func takesFrom(imported facts.Import, module string) bool {
	module = strings.NewReplacer("::", ".", `\`, ".").Replace(strings.TrimSpace(module))
	if rest, ok := strings.CutPrefix(imported.Path, module); ok {
		return rest == "" || rest[0] == '/' || rest[0] == '.'
	}
	return slices.ContainsFunc(imported.Names, func(name facts.Binding) bool {
		return imported.Path+"."+name.Name == module
	})
}

func applies(rule config.Forbidden, path string) bool {
	return rule.From.Match(path) != "" && rule.Except.Match(path) == ""
}

func forbidden(rule config.Forbidden, path string, line int, target string) Violation {
	return Violation{
		"Forbidden Import", path, line, target,
		"uses " + target + ": " + cmp.Or(rule.Reason, "forbidden in "+rule.From.Match(path)),
	}
}

// layerMatch is a file's layer and the pattern that puts it there, which is "" for a file in none.
type layerMatch struct {
	layer   int
	pattern string
}

func locateLayer(layers []config.Layer, path string) (match layerMatch) {
	for i, layer := range layers {
		if pattern := layer.Paths.Match(path); len(pattern) > len(match.pattern) {
			match = layerMatch{i, pattern}
		}
	}
	return match
}

// LayerOf gives the index of the declared layer that a file is in.
func LayerOf(layers []config.Layer, path string) (int, bool) {
	match := locateLayer(layers, path)
	return match.layer, match.pattern != ""
}

func (from layerMatch) breach(to layerMatch, layers []config.Layer) string {
	switch {
	case from.pattern == "" || to.pattern == "":
	case to.layer < from.layer:
		return fmt.Sprintf("layer %s must not use layer %s above it", layers[from.layer].Name, layers[to.layer].Name)
	case to.layer == from.layer && to.pattern != from.pattern && layers[to.layer].Independent:
		return fmt.Sprintf("the parts of layer %s must not use each other", layers[to.layer].Name)
	}
	return ""
}

// IdleRules warns of the rules' paths that match no file and of miscased modules, since such a rule can never be
// broken.
func (p *Project) IdleRules() (warnings []string) {
	for _, pattern := range slices.Compact(slices.Sorted(slices.Values(p.Settings.Architecture.Patterns()))) {
		if !slices.ContainsFunc(p.Index.Files(), func(file index.File) bool {
			return config.Patterns{pattern}.Match(file.Path) != ""
		}) {
			warnings = append(warnings, fmt.Sprintf("%s: the architecture's path %q matches no file; fix or remove it",
				config.FileName, pattern))
		}
	}
	for _, rule := range p.Settings.Architecture.Forbidden {
		for _, module := range rule.Imports {
			if path := p.miscased(module); path != "" {
				warnings = append(warnings, fmt.Sprintf("%s: nothing imports %q, but %s imports it in another letter "+
					"case; write it as the code does", config.FileName, module, path))
			}
		}
	}
	return warnings
}

// miscased names a file that imports a module in another letter case, if none imports it as written.
// A module that nothing imports is no error: that is what a rule is there for.
func (p *Project) miscased(module string) (path string) {
	for _, file := range p.Files {
		for _, imported := range file.Facts.Imports {
			if takesFrom(imported, module) {
				return ""
			}
			folded := facts.Import{Path: strings.ToLower(imported.Path)}
			for _, name := range imported.Names {
				folded.Names = append(folded.Names, facts.Binding{Name: strings.ToLower(name.Name)})
			}
			if path == "" && takesFrom(folded, strings.ToLower(module)) {
				path = file.Path
			}
		}
	}
	return path
}

// DescribeLoop prints the way round a cycle.
func DescribeLoop(loop []index.Edge) string { return strings.Join(LoopFiles(loop), " -> ") }

// LoopFiles lists a loop's files, with the first again at the end.
func LoopFiles(loop []index.Edge) []string {
	files := []string{loop[0].From}
	for _, edge := range loop {
		files = append(files, edge.To)
	}
	return files
}
