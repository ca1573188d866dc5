package render

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"cairn/internal/source/manifest"
)

// Overview is the project from above: what broad-scan and full-scan add to an answer.
type Overview struct {
	Stack        *manifest.Stack `json:"stack,omitempty"`
	Folders      []Folder        `json:"folders,omitempty"`
	Dependencies []Dependency    `json:"dependencies,omitempty"`
	// Types and Layers come with full-scan alone. The top layer is first.
	Types  []UsedSymbol `json:"types,omitempty"`
	Layers [][]string   `json:"layers,omitempty"`
}

// Folder is one module of the project.
type Folder struct {
	Path    string `json:"path"`
	Role    string `json:"role"`
	Purpose string `json:"purpose,omitempty"`
	Files   int    `json:"files"`
	// Lines counts the project's own source.
	Lines   int          `json:"lines"`
	Symbols []UsedSymbol `json:"symbols"`
}

// UsedSymbol is a symbol with its file, and the number of other files that use it.
type UsedSymbol struct {
	Path string `json:"path"`
	Symbol
	Users int `json:"users"`
}

func (s UsedSymbol) line() string {
	if s.Users == 0 {
		return s.At(s.Path)
	}
	return fmt.Sprintf("%s (used by %s)", s.At(s.Path), Count(s.Users, "file"))
}

// Dependency is one module's use of another; Edges counts the pairs of files.
type Dependency struct {
	From  string `json:"from"`
	To    string `json:"to"`
	Edges int    `json:"edges"`
}

// How many items one line lists.
const (
	namesInLine = 3
	itemsInLine = 6
)

// some lists the first few items and counts the rest.
func some(items []string, n int) string {
	if len(items) <= n {
		return Paths(items)
	}
	return fmt.Sprintf("%s and %d more", Paths(items[:n]), len(items)-n)
}

func folderName(path string) string { return Path(path + "/") }

func (a *Context) draftOverview(d *draft, found *Overview, full bool) {
	a.draftStack(d, found.Stack)
	// The folders with the most source are kept first, and their details before small folders.
	order := slices.Clone(found.Folders)
	slices.SortStableFunc(order, func(x, y Folder) int { return weightOf(y) - weightOf(x) })
	places := map[string]int{}
	for place, folder := range order {
		places[folder.Path] = place
	}
	heading := d.heading(nil, "\nFolders:")
	for _, folder := range found.Folders {
		a.draftFolder(d, heading, folder, places[folder.Path], full)
	}
	heading = d.heading(nil, "\nDependencies between folders (pairs of files):")
	for rest := found.Dependencies; len(rest) > 0; {
		end := slices.IndexFunc(rest, func(link Dependency) bool { return link.From != rest[0].From })
		if end < 0 {
			end = len(rest)
		}
		a.draftDependencies(d, heading, rest[:end], places[rest[0].From])
		rest = rest[end:]
	}
	heading = d.heading(nil, "\nCentral types:")
	for i, symbol := range found.Types {
		d.add(line{text: "  " + symbol.line(), urgency: urgentFiles + fraction(2*i), under: heading, noun: "type", keep: func() { a.Types = append(a.Types, symbol) }})
	}
	heading = d.heading(nil, "\nLayers, from the top; each mostly uses those below:")
	for i, layer := range found.Layers {
		d.add(line{text: fmt.Sprintf("  %d. %s", i+1, some(layer, itemsInLine)), urgency: urgentFiles + 0.2, under: heading, noun: "layer", keep: func() { a.Layers = append(a.Layers, layer) }})
	}
}

func weightOf(folder Folder) int { return folder.Lines + 3*folder.Files }

func (a *Context) draftStack(d *draft, s *manifest.Stack) {
	var languages, tools []string
	for _, language := range s.Languages[:min(len(s.Languages), itemsInLine)] {
		languages = append(languages, fmt.Sprintf("%s (%d)", language.Name, language.Files))
	}
	for _, tool := range slices.Sorted(maps.Keys(s.Toolchains)) {
		tools = append(tools, tool+" "+s.Toolchains[tool])
	}
	text := "\nProject: " + Path(s.Name)
	for _, row := range []struct {
		label string
		items []string
	}{
		{"source files", languages}, {"frameworks", s.Frameworks}, {"toolchains", tools}, {"members", s.Members},
		{"entry points", s.EntryPoints}, {"build", s.Build}, {"test", s.Test}, {"unreadable manifests", s.Unreadable},
	} {
		if len(row.items) > 0 {
			text += "\n  " + row.label + ": " + some(row.items, itemsInLine)
		}
	}
	d.add(line{text: text, urgency: urgentFirstFiles + 0.4, keep: func() { a.Stack = s }})
}

func (a *Context) draftFolder(d *draft, heading *line, folder Folder, place int, full bool) {
	symbols := folder.Symbols
	folder.Symbols = nil
	text := fmt.Sprintf("  %s %s, %s", folderName(folder.Path), folder.Role, Count(folder.Files, "file"))
	if folder.Purpose != "" {
		text += ". " + Visible(folder.Purpose)
	}
	if !full && len(symbols) > 0 {
		folder.Symbols = symbols[:min(len(symbols), namesInLine)]
		symbols = nil
		var names []string
		for _, symbol := range folder.Symbols {
			names = append(names, symbol.Name)
		}
		text += ": " + Visible(strings.Join(names, ", "))
	}
	head := d.add(line{text: text, urgency: urgentFiles + fraction(place), under: heading, noun: "folder", keep: func() { a.Folders = append(a.Folders, folder) }})
	for i, symbol := range symbols {
		d.add(line{text: "    " + symbol.At(symbol.Path), urgency: urgentFiles + fraction(2*place+12*i+1), under: head, noun: "symbol", keep: func() {
			kept := &a.Folders[len(a.Folders)-1]
			kept.Symbols = append(kept.Symbols, symbol)
		}})
	}
}

func (a *Context) draftDependencies(d *draft, heading *line, links []Dependency, place int) {
	targets := make([]string, len(links))
	for i, link := range links {
		targets[i] = fmt.Sprintf("%s (%d)", link.To, link.Edges)
	}
	const shown = 4
	d.add(line{
		text: "  " + Path(links[0].From) + " -> " + some(targets, shown), urgency: urgentFiles + fraction(3*place+2), under: heading, noun: "dependency list",
		keep: func() { a.Dependencies = append(a.Dependencies, links[:min(len(links), shown)]...) },
	})
}

// Some lists the first few paths and counts the rest.
func Some(paths []string) string { return some(paths, namesInLine) }
