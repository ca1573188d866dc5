package project

import (
	"slices"

	"cairn/internal/analysis/graph"
	"cairn/internal/index"
	"cairn/internal/project/render"
	"cairn/internal/source/files"
	"cairn/internal/source/manifest"
)

// addPossible adds what a change may reach though no edge says so. reached is what it is known to reach.
func (p *Project) addPossible(answer *render.Impact, g *graph.Graph, possible []graph.Affected, reached []string) {
	listed := make(map[string]bool, len(reached))
	for _, path := range reached {
		listed[path] = true
	}
	var others []string
	for _, a := range withChains(possible) {
		if !listed[a.Path] {
			answer.Possible = append(answer.Possible, a)
			others = append(others, a.Path)
			listed[a.Path] = true
		}
	}
	for _, changed := range answer.Changed {
		if !manifest.Configures(changed) || files.Categorize(changed) == files.Test {
			continue
		}
		folder, code := p.codeAround(changed)
		answer.Manifests = append(answer.Manifests, render.Manifest{Path: changed, Folder: folder, Files: len(code)})
		for i := range code {
			if path := code[i].Path; !listed[path] {
				others = append(others, path)
				listed[path] = true
			}
		}
	}
	answer.PossibleTests = g.TestsAmong(others)
}

// codeAround returns the nearest folder above a file that holds code, and that code.
func (p *Project) codeAround(file string) (folder string, code []index.File) {
	for folder = file; len(code) == 0 && folder != "."; {
		folder = files.Dir(folder)
		code = slices.DeleteFunc(slices.Clone(p.index.Under(folder)), func(f index.File) bool { return !f.IsCode() })
	}
	return folder, code
}
