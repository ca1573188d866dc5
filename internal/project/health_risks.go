package project

import (
	"context"
	"slices"

	"cairn/internal/analysis/health"
	"cairn/internal/analysis/health/check"
	"cairn/internal/project/render"
	"cairn/internal/source/files"
)

const (
	// mostRisks bounds the files of one list whose risks are looked up.
	mostRisks = 200
	// mostLanguages bounds the lines of conventions.
	mostLanguages = 2
)

// riskReader names risks from what the last sync kept. Call History first.
func (p *Project) riskReader() (*health.Digest, func(path string) ([]string, error), error) {
	digest, err := health.ReadDigest(p.index)
	churn := health.ChurnOf(p.history)
	covered := p.coverageTable()
	return digest, func(path string) ([]string, error) {
		return digest.Risks(p.index, path, churn, covered, p.Config.Health)
	}, err
}

// addHealth gives a context answer its files' risks and their languages' conventions.
func (p *Project) addHealth(ctx context.Context, found *render.Findings, module string) error {
	digest, risksOf, err := p.riskReader()
	var languages []string
	for _, files := range [][]render.File{found.Files, found.Outlines} {
		for i := 0; err == nil && i < min(len(files), mostRisks); i++ {
			files[i].Risks, err = risksOf(files[i].Path)
			if file := p.index.File(files[i].Path); file != nil && file.IsCode() && !slices.Contains(languages, file.Language) {
				languages = append(languages, file.Language)
			}
		}
	}
	for _, language := range languages {
		if line := digest.Habits.Line(language); line != "" && len(found.Conventions) < mostLanguages {
			found.Conventions = append(found.Conventions, line)
		}
	}
	if err != nil || found.Mode != render.FullScan {
		return err
	}
	return p.addArchitecture(ctx, found, module)
}

func (p *Project) addArchitecture(ctx context.Context, found *render.Findings, module string) error {
	measured, err := health.Load(ctx, p.index, p.history, p.Config)
	if err != nil {
		return err
	}
	change, err := check.Whole(measured)
	if err != nil {
		return err
	}
	broken, err := change.Findings(ctx, []string{check.Layer, check.Cycle})
	found.Violations = slices.DeleteFunc(broken, func(f check.Finding) bool { return !files.Under(f.Path, module) })
	found.Patterns = measured.Patterns(module)
	return err
}

func (p *Project) addImpactRisks(answer *render.Impact, changed []string) error {
	_, risksOf, err := p.riskReader()
	for i := 0; err == nil && i < min(len(changed), mostRisks); i++ {
		var risks []string
		risks, err = risksOf(changed[i])
		if len(risks) > 0 {
			answer.Risks = append(answer.Risks, render.FileRisks{Path: changed[i], Risks: risks})
		}
	}
	for i := 0; err == nil && i < min(len(answer.Affected), mostRisks); i++ {
		answer.Affected[i].Risks, err = risksOf(answer.Affected[i].Path)
	}
	return err
}
