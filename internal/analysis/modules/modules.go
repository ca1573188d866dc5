// Package modules sees a project from above: its modules, what each is for, and how they depend on one another.
package modules

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"cairn/internal/index"
	"cairn/internal/source/files"
	"cairn/internal/source/manifest"
)

const (
	// A folder is split into those in it while it has over 1/largestShare of the source, up to maxModules.
	largestShare = 8
	maxModules   = 60
)

// Module is a folder, less the folders in it that are modules of their own.
type Module struct {
	Path  string
	Files []*index.File
	// SourceLines counts the lines of the project's own source.
	SourceLines int
	// headsSource is set if its source is all in modules below it.
	headsSource bool
}

// IsOwnSource reports whether a file is code of the product, written in this project.
func IsOwnSource(file *index.File) bool { return file.Category == files.Source && file.Flags == 0 }

// Modules cuts the files at or below top into modules of a size that suits the project, in path order.
func Modules(top string, files []index.File) []*Module {
	whole := &Module{Path: top}
	for i := range files {
		whole.add(&files[i])
	}
	open := []*Module{whole}
	done := []*Module(nil)
	for len(open) > 0 {
		slices.SortStableFunc(open, func(a, b *Module) int { return cmp.Compare(b.SourceLines, a.SourceLines) })
		largest := open[0]
		own, inner := largest.split()
		tooLarge := largest.SourceLines*largestShare > whole.SourceLines && len(open)+len(done) < maxModules
		isShell := own == nil && len(inner) == 1
		open = open[1:]
		if largest != whole && !tooLarge && !isShell {
			done = append(done, largest)
			continue
		}
		open = append(open, inner...)
		if own != nil {
			own.headsSource = own.SourceLines == 0 && largest.SourceLines > 0
			done = append(done, own)
		}
	}
	slices.SortFunc(done, func(a, b *Module) int { return strings.Compare(a.Path, b.Path) })
	return done
}

func (m *Module) add(file *index.File) {
	m.Files = append(m.Files, file)
	if IsOwnSource(file) {
		m.SourceLines += int(file.Lines)
	}
}

// split gives the module of the folder's own files, or nil, and one for each folder in it.
func (m *Module) split() (own *Module, inner []*Module) {
	prefix := strings.TrimPrefix(m.Path+"/", "./")
	for _, file := range m.Files {
		name, _, deeper := strings.Cut(strings.TrimPrefix(file.Path, prefix), "/")
		switch {
		case !deeper:
			own = cmp.Or(own, &Module{Path: m.Path})
			own.add(file)
			continue
		case len(inner) == 0 || inner[len(inner)-1].Path != prefix+name:
			inner = append(inner, &Module{Path: prefix + name})
		}
		inner[len(inner)-1].add(file)
	}
	return own, inner
}

// Role says in a word or two what most of a module's files are for.
func (m *Module) Role() string {
	isManifest := func(file *index.File) bool { return manifest.IsManifest(file.Path) }
	if m.headsSource && m.Path != "." && slices.ContainsFunc(m.Files, isManifest) {
		return "package root"
	}
	counts := map[string]int{}
	for _, file := range m.Files {
		role := [...]string{"other files", "source", "tests", "config", "docs", "assets"}[file.Category]
		switch {
		case file.Flags&files.Vendored != 0:
			role = "vendored"
		case file.Flags.Foreign():
			role = "generated"
		case file.Flags&files.Example != 0 && file.Category != files.Test && file.Category != files.Doc:
			role = "examples"
		}
		// Source brings its tests, translations and data along, so they count for less.
		weights := map[string]int{"source": max(100, int(file.Lines)), "assets": 1, "other files": 1}
		counts[role] += cmp.Or(weights[role], 20)
	}
	return slices.MaxFunc(slices.Sorted(maps.Keys(counts)), func(a, b string) int { return counts[a] - counts[b] })
}

// Link is the dependency of one module on another.
type Link struct {
	From, To string
	// Edges counts the pairs of files.
	Edges int
}

// Links sums the edges between the modules' own source files, by source and then the heaviest first.
func Links(modules []*Module, edges []index.Edge) []Link {
	owners := map[string]string{}
	for _, module := range modules {
		for _, file := range module.Files {
			if IsOwnSource(file) {
				owners[file.Path] = module.Path
			}
		}
	}
	counts := map[Link]int{}
	for _, edge := range edges {
		if link := (Link{From: owners[edge.From], To: owners[edge.To]}); link.From != link.To && link.From != "" &&
			link.To != "" {
			counts[link]++
		}
	}
	var links []Link
	for link, n := range counts {
		links = append(links, Link{link.From, link.To, n})
	}
	slices.SortFunc(links, func(a, b Link) int {
		return cmp.Or(strings.Compare(a.From, b.From), b.Edges-a.Edges, strings.Compare(a.To, b.To))
	})
	return links
}

// Layers stacks the linked modules, the top first: each stands one above the highest that it
// depends on. Where links form a cycle, the lightest give way.
func Layers(links []Link) [][]string {
	links = slices.Clone(links)
	slices.SortStableFunc(links, func(a, b Link) int { return b.Edges - a.Edges })
	below := map[string][]string{}
	for _, link := range links {
		if !reaches(below, link.To, link.From, map[string]bool{}) {
			below[link.From], below[link.To] = append(below[link.From], link.To), slices.Clip(below[link.To])
		}
	}
	heights := map[string]int{}
	var layers [][]string
	for _, module := range slices.Sorted(maps.Keys(below)) {
		level := height(below, module, heights)
		for len(layers) <= level {
			layers = append(layers, nil)
		}
		layers[level] = append(layers[level], module)
	}
	slices.Reverse(layers)
	bands := make([][]string, min(len(layers), maxLayers))
	for i, layer := range layers {
		band := &bands[i*len(bands)/len(layers)]
		*band = append(*band, layer...)
	}
	return bands
}

// maxLayers is as many as a reader can hold; a taller stack is drawn with neighbouring layers joined.
const maxLayers = 7

func reaches(below map[string][]string, from, to string, seen map[string]bool) bool {
	if from == to || seen[from] {
		return from == to
	}
	seen[from] = true
	return slices.ContainsFunc(below[from], func(next string) bool { return reaches(below, next, to, seen) })
}

func height(below map[string][]string, module string, known map[string]int) int {
	level, ok := known[module]
	if !ok {
		for _, next := range below[module] {
			level = max(level, 1+height(below, next, known))
		}
		known[module] = level
	}
	return level
}
