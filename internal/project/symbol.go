package project

import (
	"cmp"
	"context"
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
	"cairn/internal/source/lang"
)

// DefaultListLimit is how many items of each list symbol and impact show.
const DefaultListLimit = 20

func checkListLimit(limit int) error {
	if limit < 0 {
		return Usagef("--limit is %d; give 0 for all, or more", limit)
	}
	return nil
}

// Symbol finds a name's definitions, and who calls them. name is plain, Type.method or PATH#NAME.
// limit bounds the definitions, and each list in the text; 0 is none.
func (p *Project) Symbol(ctx context.Context, name string, limit int) (*render.Definitions, error) {
	if err := checkListLimit(limit); err != nil {
		return nil, err
	}
	g, err := p.Graph(ctx)
	if err != nil {
		return nil, err
	}
	found, err := p.definitions(name)
	if err != nil {
		return nil, err
	}
	answer := &render.Definitions{Limit: limit}
	found, answer.Omitted = first(found, limit)
	for _, d := range found {
		described, err := p.describe(g, d)
		if err != nil {
			return nil, err
		}
		answer.Definitions = append(answer.Definitions, described)
	}
	return answer, nil
}

// definition is a symbol, without its signature, and its place in its file's symbols.
type definition struct {
	file   *index.File
	symbol lang.Symbol
	place  int
}

func (d definition) target() graph.Symbol {
	return graph.Symbol{Path: d.file.Path, Name: d.symbol.Name}
}

func (p *Project) describe(g *graph.Graph, d definition) (render.Definition, error) {
	symbols, err := p.index.Symbols(d.file)
	if err != nil {
		return render.Definition{}, err
	}
	described := render.Definition{Path: d.file.Path, Symbol: render.SymbolOf(symbols[d.place])}
	callers, err := g.Callers(d.target())
	if err != nil {
		return described, err
	}
	for _, site := range p.sourceFirst(callers) {
		if site.Kind == lang.Use.String() {
			described.Uses = append(described.Uses, site)
		} else {
			described.Callers = append(described.Callers, site)
		}
	}
	callees, err := g.Callees(d.target())
	described.Callees = render.SitesOf(callees)
	if err != nil || d.symbol.Kind != lang.Method {
		return described, err
	}
	possible, unsearched, err := g.PossibleCallers(d.target())
	described.Possible = p.sourceFirst(possible)
	described.Unsearched = unsearched
	return described, err
}

// sourceFirst puts the project's own code before its tests, so that a cut list keeps what matters most.
func (p *Project) sourceFirst(sites []graph.Site) []render.Site {
	slices.SortStableFunc(sites, func(a, b graph.Site) int { return remoteness(p.index.File(a.Path)) - remoteness(p.index.File(b.Path)) })
	return render.SitesOf(sites)
}

func remoteness(file *index.File) int {
	switch {
	case file.Flags.Foreign():
		return 2
	case file.Category == files.Test:
		return 1
	}
	return 0
}

// definitions finds the symbols that a typed name means, exact names and own code first. Finding none is an error.
func (p *Project) definitions(typed string) ([]definition, error) {
	name := typed
	files := p.index.Files()
	// In "Cart.#total" the sign is part of a private member's name.
	if ref := cite.ParseRef(typed); ref.Path != typed && !strings.HasSuffix(ref.Path, ".") {
		var err error
		_, files, err = p.filesAt(ref.Path)
		if err != nil {
			return nil, err
		}
		name = ref.Symbol
	}
	name = strings.TrimSuffix(strings.ReplaceAll(strings.TrimSpace(name), "::", "."), "()")
	if name == "" {
		return nil, Usagef("the name is empty; give NAME, Type.method or PATH#NAME")
	}
	_, plain := lang.Expr(name).Cut()
	places, err := p.index.Defining(plain)
	if err != nil {
		return nil, err
	}
	var likely []index.File
	for _, place := range places {
		if file := p.index.Files()[place]; len(files) > 0 && files[0].Path <= file.Path && file.Path <= files[len(files)-1].Path {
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
		err = fmt.Errorf("no symbol is named %s%s", render.Path(typed), cmp.Or(suggest.Hint(name, known), "; cairn context finds code by its words"))
	}
	return found, err
}

// named searches files for a name, and also returns the other names that they define.
func (p *Project) named(name string, files []index.File) (found []definition, known []string, err error) {
	for i := range files {
		file := &files[i]
		if !file.IsCode() {
			continue
		}
		symbols, err := p.index.BareSymbols(file)
		if err != nil {
			return nil, nil, err
		}
		for place, symbol := range symbols {
			if goesBy(file.Path, symbol.Name, name) {
				found = append(found, definition{file, symbol, place})
			} else if _, plain := lang.Expr(symbol.Name).Cut(); strings.Contains(name, ".") {
				known = append(known, symbol.Name)
			} else {
				known = append(known, plain)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b definition) int {
		return cmp.Or(remoteness(a.file)-remoteness(b.file), strings.Count(a.symbol.Name, ".")-strings.Count(b.symbol.Name, "."))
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
	return strings.HasSuffix("/"+path.Dir(file)+"/", qualifier) || strings.HasSuffix("/"+strings.TrimSuffix(file, path.Ext(file))+"/", qualifier)
}
