package project

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"cairn/internal/analysis/graph"
	"cairn/internal/analysis/memory/cite"
	"cairn/internal/base/suggest"
	"cairn/internal/index"
	"cairn/internal/project/render"
	"cairn/internal/source/files"
	"cairn/internal/source/lang/facts"
)

// Definition is a symbol of the index, without its signature.
type Definition struct {
	File   *index.File
	Symbol facts.Symbol
	// Position is the symbol's index among the file's symbols.
	Position int
}

// Target names the definition to the graph.
func (d Definition) Target() graph.Symbol {
	return graph.Symbol{Path: d.File.Path, Name: d.Symbol.Name}
}

// FilePriority sorts the project's own code before its tests, and those before vendored and generated code.
func FilePriority(file *index.File) int {
	switch {
	case file.Flags.Foreign():
		return 2
	case file.Category == files.Test:
		return 1
	}
	return 0
}

// Definitions finds the symbols that a typed name means, exact names and own code first. Finding none is an error.
func (p *Snapshot) Definitions(typed string) ([]Definition, error) {
	name := typed
	files := p.index.Files()
	// In "Cart.#total" the sign is part of a private member's name.
	if ref := cite.ParseRef(typed); ref.Path != typed && !strings.HasSuffix(ref.Path, ".") {
		var err error
		_, files, err = p.FilesAt(ref.Path)
		if err != nil {
			return nil, err
		}
		name = ref.Symbol
	}
	name = strings.TrimSuffix(strings.ReplaceAll(strings.TrimSpace(name), "::", "."), "()")
	if name == "" {
		return nil, Usagef("the name is empty; give NAME, Type.method or PATH#NAME")
	}
	_, plain := facts.Expr(name).Cut()
	fileIDs, err := p.index.Defining(plain)
	if err != nil {
		return nil, err
	}
	var likely []index.File
	for _, position := range fileIDs {
		if file := p.index.Files()[position]; len(files) > 0 && files[0].Path <= file.Path &&
			file.Path <= files[len(files)-1].Path {
			likely = append(likely, file)
		}
	}
	found, _, err := p.named(name, likely)
	if err != nil || found != nil {
		return found, err
	}
	// The postings lack names that are not words, and say nothing of near ones.
	found, known, err := p.named(name, files)
	if err == nil && found == nil {
		err = fmt.Errorf("no symbol is named %s%s", render.Path(typed),
			cmp.Or(suggest.Hint(name, known), "; cairn context finds code by its words"))
	}
	return found, err
}

// named searches files for a name, and also returns the other names that they define.
func (p *Snapshot) named(name string, files []index.File) (found []Definition, known []string, err error) {
	for i := range files {
		file := &files[i]
		if !file.IsCode() {
			continue
		}
		symbols, err := p.index.BareSymbols(file)
		if err != nil {
			return nil, nil, err
		}
		for position, symbol := range symbols {
			if goesBy(file.Path, symbol.Name, name) {
				found = append(found, Definition{file, symbol, position})
			} else if _, plain := facts.Expr(symbol.Name).Cut(); strings.Contains(name, ".") {
				known = append(known, symbol.Name)
			} else {
				known = append(known, plain)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b Definition) int {
		return cmp.Or(FilePriority(a.File)-FilePriority(b.File),
			strings.Count(a.Symbol.Name, ".")-strings.Count(b.Symbol.Name, "."))
	})
	return found, known, nil
}

// goesBy accepts the end of a symbol's name, and that name after its module's or package's.
func goesBy(file, symbol, name string) bool {
	if len(name) <= len(symbol) {
		return strings.HasSuffix(symbol, name) && (len(name) == len(symbol) || symbol[len(symbol)-len(name)-1] == '.')
	}
	qualifier, ok := strings.CutSuffix(name, symbol)
	if !ok || !strings.HasSuffix(qualifier, ".") {
		return false
	}
	qualifier = "/" + strings.ReplaceAll(qualifier, ".", "/")
	return strings.HasSuffix("/"+path.Dir(file)+"/", qualifier) ||
		strings.HasSuffix("/"+strings.TrimSuffix(file, path.Ext(file))+"/", qualifier)
}
