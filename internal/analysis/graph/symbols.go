package graph

import (
	"cmp"
	"slices"
	"strings"

	"cairn/internal/analysis/graph/bind"
	"cairn/internal/analysis/graph/resolve"
	"cairn/internal/source/lang/facts"
)

// Symbol names a definition by its file and its qualified name.
type Symbol = bind.Target

// Site is the other end of a reference. Name is "" for code outside every symbol.
type Site struct {
	Path, Name string
	// Line is that of the reference for a caller, and of the definition for a callee.
	Line int
	Kind facts.RefKind
}

// References binds all the references of a file.
func (g *Graph) References(file string) ([]bind.Bound, error) {
	bound, ok := g.bound[file]
	if ok {
		return bound, nil
	}
	bound, err := g.binder.References(file)
	if err == nil {
		g.bound[file] = bound
	}
	return bound, err
}

// eachUser visits a file and every file with an edge to it: no other can refer to its symbols.
func (g *Graph) eachUser(file string, visit func(user string) error) error {
	edges, err := g.users(file)
	if err == nil {
		err = visit(file)
	}
	for i := 0; err == nil && i < len(edges); i++ {
		err = visit(edges[i].From)
	}
	return err
}

// Callers returns the symbols that refer to one, in any way, by path and line.
func (g *Graph) Callers(symbol Symbol) (sites []Site, err error) {
	err = g.eachUser(symbol.Path, func(user string) error {
		found, err := g.callersIn(user, symbol)
		sites = append(sites, found...)
		return err
	})
	return distinctSites(sites), err
}

// Callees returns the symbols that one calls, instantiates, extends or implements.
func (g *Graph) Callees(symbol Symbol) (sites []Site, err error) {
	bound, err := g.References(symbol.Path)
	lines := map[string]map[string]int{}
	for _, r := range bound {
		if r.From != symbol.Name || r.Kind == facts.Use {
			continue
		}
		for _, target := range r.Targets {
			if lines[target.Path] == nil {
				lines[target.Path], err = g.symbolLines(target.Path)
				if err != nil {
					return nil, err
				}
			}
			if line, ok := lines[target.Path][target.Name]; ok {
				sites = append(sites, Site{target.Path, target.Name, line, r.Kind})
			}
		}
	}
	return distinctSites(sites), err
}

func (g *Graph) symbolLines(file string) (map[string]int, error) {
	symbols, err := g.index.BareSymbols(g.index.File(file))
	lines := make(map[string]int, len(symbols))
	for _, s := range slices.Backward(symbols) {
		lines[s.Name] = s.Line
	}
	return lines, err
}

// distinctSites keeps one site for each symbol, a call before a mere use, and sorts them.
func distinctSites(sites []Site) []Site {
	slices.SortFunc(sites, func(a, b Site) int {
		return cmp.Or(
			strings.Compare(a.Path, b.Path),
			strings.Compare(a.Name, b.Name),
			cmp.Compare(b.Kind, a.Kind),
			a.Line-b.Line,
		)
	})
	sites = slices.CompactFunc(sites, func(a, b Site) bool { return a.Path == b.Path && a.Name == b.Name })
	slices.SortStableFunc(sites, func(a, b Site) int { return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line) })
	return sites
}

// maxPossibleFiles bounds the files that are searched for possible callers.
const maxPossibleFiles = 300

// PossibleCallers returns the calls of a method's name on receivers of unknown type. They are
// candidates, never edges. skipped counts the files that were not searched, the farthest from it.
func (g *Graph) PossibleCallers(method Symbol) (sites []Site, skipped int, err error) {
	_, name := facts.Expr(method.Name).Cut()
	ids, err := g.index.Mentioning(name)
	if err != nil {
		return nil, 0, err
	}
	var files []string
	language := g.index.File(method.Path).Language
	for _, id := range ids {
		if file := &g.index.Files()[id]; bind.Related(file.Language, language) {
			files = append(files, file.Path)
		}
	}
	slices.SortStableFunc(
		files,
		func(a, b string) int { return resolve.Nearness(method.Path, b) - resolve.Nearness(method.Path, a) },
	)
	for _, file := range files[:min(len(files), maxPossibleFiles)] {
		bound, err := g.References(file)
		if err != nil {
			return nil, 0, err
		}
		for _, r := range bound {
			if r.Possible && r.Name == name {
				sites = append(sites, Site{file, r.From, r.Line, r.Kind})
			}
		}
	}
	return distinctSites(sites), max(len(files)-maxPossibleFiles, 0), nil
}

// NearestCallers is a quick Callers: it searches only the first few files that spell the symbol's
// name, source before tests and the nearest first. skipped counts the files that it did not search.
func (g *Graph) NearestCallers(symbol Symbol, maxFiles int) (sites []Site, skipped int, err error) {
	_, name := facts.Expr(symbol.Name).Cut()
	mentioning, err := g.index.Mentioning(name)
	if err != nil {
		return nil, 0, err
	}
	var files []string
	err = g.eachUser(symbol.Path, func(user string) error {
		if id, _ := g.index.Find(user); slices.Contains(mentioning, id) {
			files = append(files, user)
		}
		return nil
	})
	slices.SortStableFunc(files, func(a, b string) int {
		return cmp.Or(
			cmp.Compare(g.index.File(a).Category, g.index.File(b).Category),
			resolve.Nearness(symbol.Path, b)-resolve.Nearness(symbol.Path, a),
		)
	})
	for i := 0; err == nil && i < min(len(files), maxFiles); i++ {
		var found []Site
		found, err = g.callersIn(files[i], symbol)
		sites = append(sites, distinctSites(found)...)
	}
	return sites, max(len(files)-maxFiles, 0), err
}

func (g *Graph) callersIn(file string, symbol Symbol) (sites []Site, err error) {
	bound, err := g.References(file)
	for _, r := range bound {
		if slices.Contains(r.Targets, symbol) {
			sites = append(sites, Site{file, r.From, r.Line, r.Kind})
		}
	}
	return sites, err
}
