package app

import (
	"slices"

	"cairn/internal/brief"
	"cairn/internal/graph"
	"cairn/internal/index"
	"cairn/internal/scan"
	"cairn/internal/stack"
)

// addPossible adds what a change may reach though no edge says so. reached is what it is known to reach.
func (p *Project) addPossible(answer *brief.Impact, g *graph.Graph, possible []graph.Affected, reached []string) {
	listed := make(map[string]bool, len(reached))
	for _, path := range reached {
		listed[path] = true
	}
	var others []string
	for _, a := range withChains(possible) {
		if !listed[a.Path] {
			answer.Possible, others, listed[a.Path] = append(answer.Possible, a), append(others, a.Path), true
		}
	}
	for _, changed := range answer.Changed {
		if !stack.Configures(changed) || scan.Categorize(changed) == scan.Test {
			continue
		}
		folder, code := p.codeAround(changed)
		answer.Manifests = append(answer.Manifests, brief.Manifest{Path: changed, Folder: folder, Files: len(code)})
		for i := range code {
			if path := code[i].Path; !listed[path] {
				others, listed[path] = append(others, path), true
			}
		}
	}
	answer.PossibleTests = g.TestsAmong(others)
}

// codeAround returns the nearest folder above a file that holds code, and that code.
func (p *Project) codeAround(file string) (folder string, code []index.File) {
	for folder = file; len(code) == 0 && folder != "."; {
		folder = scan.Dir(folder)
		code = slices.DeleteFunc(slices.Clone(p.index.Under(folder)), func(f index.File) bool { return !f.IsCode() })
	}
	return folder, code
}
