// Package deps shows which files depend on which.
package deps

import (
	"cmp"
	"context"
	"slices"

	"cairn/internal/analysis/graph"
	"cairn/internal/command"
	"cairn/internal/index"
	"cairn/internal/project"
	"cairn/internal/project/render"
	"cairn/internal/source/files"
)

// Request asks for the edges between files. With no field set it asks only for the counts.
type Request struct {
	// Path is a file or folder whose edges, in and out, are wanted.
	Path, Format string
	List         bool
}

// Command declares deps.
func Command() command.Command {
	r := &Request{}
	return command.Command{
		Use: "deps [PATH]", Short: "Show which files depend on which",
		Example: "  cairn deps src/cart.py\n  cairn deps src/billing --format mermaid",
		Args: []command.Arg{
			{Name: "path", Value: &r.Path, From: command.Positional},
			{Name: "list", Value: &r.List, Help: "list every edge and unresolved import"},
			{Name: "format", Value: &r.Format, Enum: []string{DOT, Mermaid},
				Help: "draw the edges as `FORMAT`: dot or mermaid"},
		},
		Run: command.Bind(r.Run),
	}
}

// Run reports the dependencies between files.
func (r *Request) Run(ctx context.Context, p *project.Project) (*Result, error) {
	s, err := p.CodeSnapshot(ctx)
	if err != nil {
		return nil, err
	}
	all, err := s.Index.Resolution(".")
	if err != nil {
		return nil, err
	}
	s.EachBrokenManifest(func(file, cause string) {
		s.Notify("%s cannot be read, so imports that rely on it have no edges until it is fixed: %s", file, cause)
	})
	result := &Result{
		External: all.External, UnresolvedCount: len(all.Unresolved), BoundCalls: all.BoundCalls,
		OpenCalls: all.OpenCalls,
	}
	result.Dependencies, err = s.Index.CountDependencies()
	if err != nil || *r == (Request{}) {
		return result, err
	}
	path, _, err := s.FilesAt(cmp.Or(r.Path, s.Root))
	if err != nil {
		return nil, err
	}
	if s.Index.File(path) != nil {
		result.File = path
	}
	edges, err := edgesTouching(s.Graph, path, result.File != "")
	result.Edges = render.Map(edges, func(e graph.Edge) Edge {
		return Edge{e.From, e.To, string(e.Type), e.TypeOnly, e.Line}
	})
	result.Unresolved = []index.Unresolved{}
	for _, u := range all.Unresolved {
		if files.Under(u.Path, path) {
			result.Unresolved = append(result.Unresolved, u)
		}
	}
	if r.Format != "" {
		result.Drawing = draw(result.Edges, r.Format)
	}
	return result, err
}

func edgesTouching(g *graph.Graph, path string, isFile bool) ([]graph.Edge, error) {
	if !isFile {
		edges, err := g.Edges()
		return slices.DeleteFunc(edges, func(e graph.Edge) bool {
			return !files.Under(e.From, path) && !files.Under(e.To, path)
		}), err
	}
	imports, err := g.Imports(path)
	if err != nil {
		return nil, err
	}
	importers, err := g.Importers(path)
	return append(imports, importers...), err
}
