// Package symbol shows where a name is defined, who calls it and what it calls.
package symbol

import (
	"context"
	"slices"

	"cairn/internal/analysis/graph"
	"cairn/internal/command"
	"cairn/internal/project"
	"cairn/internal/project/render"
	"cairn/internal/source/lang/facts"
)

// Request asks about a name.
type Request struct {
	Name string
	// Limit bounds the definitions, and each list in the text; 0 is none.
	Limit int
}

// Command declares symbol.
func Command() command.Command {
	r := &Request{Limit: command.DefaultLimit}
	return command.Command{
		Use: "symbol NAME", Short: "Show where a name is defined, who calls it and what it calls",
		Example: "  cairn symbol parseConfig\n  cairn symbol Cart.total\n  cairn symbol src/cart.py#total",
		Args: []command.Arg{
			{Name: "name", Value: &r.Name, From: command.Positional, Required: true,
				Help: "a symbol: name, Type.method or PATH#NAME"},
			{Name: "limit", Value: &r.Limit,
				Help: "the most definitions, and lines of each list in the text; 0 is all"},
		},
		Run: command.Bind(r.Run),
	}
}

// Run finds the name's definitions and their references.
func (r *Request) Run(ctx context.Context, p *project.Project) (*Result, error) {
	s, err := p.CodeSnapshot(ctx)
	if err != nil {
		return nil, err
	}
	found, err := s.Definitions(r.Name)
	if err != nil {
		return nil, err
	}
	result := &Result{Limit: r.Limit}
	found, result.Omitted = render.First(found, r.Limit)
	for _, d := range found {
		described, err := describe(s, d)
		if err != nil {
			return nil, err
		}
		result.Definitions = append(result.Definitions, described)
	}
	return result, nil
}

func describe(s *project.Snapshot, d project.Definition) (Definition, error) {
	symbols, err := s.Index.Symbols(d.File)
	if err != nil {
		return Definition{}, err
	}
	described := Definition{Path: d.File.Path, Symbol: render.SymbolOf(symbols[d.Position])}
	callers, err := s.Graph.Callers(d.Target())
	if err != nil {
		return described, err
	}
	for _, site := range sourceFirst(s, callers) {
		if site.Kind == facts.Use.String() {
			described.Uses = append(described.Uses, site)
		} else {
			described.Callers = append(described.Callers, site)
		}
	}
	callees, err := s.Graph.Callees(d.Target())
	described.Callees = render.Map(callees, siteOf)
	if err != nil || d.Symbol.Kind != facts.Method {
		return described, err
	}
	possible, unsearched, err := s.Graph.PossibleCallers(d.Target())
	described.Possible = sourceFirst(s, possible)
	described.Unsearched = unsearched
	return described, err
}

// sourceFirst puts the project's own code before its tests, so that a cut list keeps what matters most.
func sourceFirst(s *project.Snapshot, sites []graph.Site) []Site {
	slices.SortStableFunc(sites, func(a, b graph.Site) int {
		return project.FilePriority(s.Index.File(a.Path)) - project.FilePriority(s.Index.File(b.Path))
	})
	return render.Map(sites, siteOf)
}
