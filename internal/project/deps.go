package project

import (
	"context"
	"slices"
	"strings"

	"cairn/internal/analysis/graph"
	"cairn/internal/analysis/graph/resolve"
	"cairn/internal/index"
	"cairn/internal/project/render"
	"cairn/internal/source/files"
)

// DepsRequest asks for the edges between files. With no field set it asks only for the counts.
type DepsRequest struct {
	// Path is a file or folder whose edges, in and out, are wanted.
	Path string
	List bool
	// Format is brief.DOT, brief.Mermaid, or "" for text.
	Format string
}

// Deps reports the dependencies between files.
func (p *Project) Deps(ctx context.Context, request DepsRequest) (*render.Deps, error) {
	if !slices.Contains([]string{"", render.DOT, render.Mermaid}, request.Format) {
		return nil, Usagef("--format is %q; give dot or mermaid", request.Format)
	}
	g, err := p.Graph(ctx)
	if err != nil {
		return nil, err
	}
	all, err := p.index.Resolution(".")
	if err != nil {
		return nil, err
	}
	p.eachBrokenManifest(func(file, cause string) {
		p.notify("%s cannot be read, so imports that rely on it have no edges until it is mended: %s", file, cause)
	})
	answer := &render.Deps{External: all.External, UnresolvedCount: len(all.Unresolved), BoundCalls: all.BoundCalls, OpenCalls: all.OpenCalls}
	answer.Dependencies, err = p.index.CountDependencies()
	if err != nil || request == (DepsRequest{}) {
		return answer, err
	}
	path := "."
	if request.Path != "" {
		path, _, err = p.filesAt(request.Path)
		if err != nil {
			return nil, err
		}
	}
	if p.index.File(path) != nil {
		answer.File = path
	}
	edges, err := edgesTouching(g, path, answer.File != "")
	answer.Edges = render.EdgesOf(edges)
	answer.Unresolved = []index.Unresolved{}
	for _, u := range all.Unresolved {
		if files.Under(u.Path, path) {
			answer.Unresolved = append(answer.Unresolved, u)
		}
	}
	if request.Format != "" {
		answer.Drawing = render.Draw(answer.Edges, request.Format)
	}
	return answer, err
}

// eachBrokenManifest names the project's own manifests that the graph had to do without.
func (p *Project) eachBrokenManifest(visit func(file, cause string)) {
	known := p.index.Files()
	for i := range known {
		file := &known[i]
		if file.Category == files.Test || file.Flags != 0 {
			continue
		}
		if err := resolve.Check(file.Path, func() []byte { return p.text(file) }); err != nil {
			cause, _, _ := strings.Cut(err.Error(), "\n")
			visit(render.Path(file.Path), cause)
		}
	}
}

func edgesTouching(g *graph.Graph, path string, isFile bool) ([]graph.Edge, error) {
	if !isFile {
		edges, err := g.Edges()
		return slices.DeleteFunc(edges, func(e graph.Edge) bool { return !files.Under(e.From, path) && !files.Under(e.To, path) }), err
	}
	imports, err := g.Imports(path)
	if err != nil {
		return nil, err
	}
	importers, err := g.Importers(path)
	return append(imports, importers...), err
}
