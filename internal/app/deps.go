package app

import (
	"context"
	"slices"
	"strings"

	"cairn/internal/brief"
	"cairn/internal/graph"
	"cairn/internal/graph/resolve"
	"cairn/internal/index"
	"cairn/internal/scan"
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
func (p *Project) Deps(ctx context.Context, request DepsRequest) (*brief.Deps, error) {
	if !slices.Contains([]string{"", brief.DOT, brief.Mermaid}, request.Format) {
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
	answer := &brief.Deps{External: all.External, UnresolvedCount: len(all.Unresolved), BoundCalls: all.BoundCalls, OpenCalls: all.OpenCalls}
	if answer.Dependencies, err = p.index.CountDependencies(); err != nil || request == (DepsRequest{}) {
		return answer, err
	}
	path := "."
	if request.Path != "" {
		if path, _, err = p.filesAt(request.Path); err != nil {
			return nil, err
		}
	}
	if p.index.File(path) != nil {
		answer.File = path
	}
	edges, err := edgesTouching(g, path, answer.File != "")
	answer.Edges, answer.Unresolved = brief.EdgesOf(edges), []index.Unresolved{}
	for _, u := range all.Unresolved {
		if scan.Under(u.Path, path) {
			answer.Unresolved = append(answer.Unresolved, u)
		}
	}
	if request.Format != "" {
		answer.Drawing = brief.Draw(answer.Edges, request.Format)
	}
	return answer, err
}

// eachBrokenManifest names the project's own manifests that the graph had to do without.
func (p *Project) eachBrokenManifest(visit func(file, cause string)) {
	files := p.index.Files()
	for i := range files {
		file := &files[i]
		if file.Category == scan.Test || file.Traits != 0 {
			continue
		}
		if err := resolve.Check(file.Path, func() []byte { return p.text(file) }); err != nil {
			cause, _, _ := strings.Cut(err.Error(), "\n")
			visit(brief.Path(file.Path), cause)
		}
	}
}

func edgesTouching(g *graph.Graph, path string, isFile bool) ([]graph.Edge, error) {
	if !isFile {
		edges, err := g.Edges()
		return slices.DeleteFunc(edges, func(e graph.Edge) bool { return !scan.Under(e.From, path) && !scan.Under(e.To, path) }), err
	}
	imports, err := g.Imports(path)
	if err != nil {
		return nil, err
	}
	importers, err := g.Importers(path)
	return append(imports, importers...), err
}
