package project

import (
	"context"
	"os"

	"cairn/internal/analysis/coverage"
	"cairn/internal/analysis/health"
	"cairn/internal/analysis/health/metrics"
	"cairn/internal/analysis/health/tools"
	"cairn/internal/base/git"
	"cairn/internal/base/safefile"
	"cairn/internal/index"
	"cairn/internal/project/render"
)

func (p *Project) metricsStore() metrics.Store {
	return metrics.Store{Root: safefile.At(p.Root), Dir: p.healthFile("metrics")}
}

// MetricsHistory returns every recorded measurement.
func (p *Project) MetricsHistory() (*render.MetricsHistory, error) {
	history, err := p.metricsStore().History()
	return &render.MetricsHistory{History: history}, err
}

// Metrics measures the project and records the figures. With run it first runs the project's own
// commands; without, their last figures stand until the code changes.
func (p *Project) Metrics(ctx context.Context, run bool) (*render.Metrics, error) {
	if _, err := p.HealthFolder(); err != nil {
		return nil, err
	}
	if run {
		if err := p.runTools(ctx); err != nil {
			return nil, err
		}
	}
	m, err := p.measure(ctx)
	if err != nil {
		return nil, err
	}
	commit := ""
	if p.Repo != nil {
		commit = p.Repo.Head(ctx)
	}
	answer := &render.Metrics{}
	answer.Metrics, answer.Trends, err = p.metricsStore().Record(ctx, m, commit, func(m metrics.Metrics, trends metrics.Trends) string {
		return "Metrics of " + m.IterationID + ", " + m.Timestamp + "\n\n" + (&render.Metrics{Metrics: m, Trends: trends}).Text()
	})
	return answer, err
}

func (p *Project) measure(ctx context.Context) (metrics.Metrics, error) {
	a, err := p.assess(ctx, nil)
	if err != nil {
		return metrics.Metrics{}, err
	}
	p.warn(a.Warnings)
	var results tools.Results
	p.readCache(toolsCache, p.treeKey((*index.File).IsCode), &results)
	m := metrics.Static(a.Project)
	results.Apply(&m)
	m.Score()
	return m, nil
}

// runTools leaves the results in the cache. The index is closed meanwhile, since the commands may take minutes and write files.
func (p *Project) runTools(ctx context.Context) error {
	runner, err := p.toolRunner(ctx)
	if err == nil {
		err = p.Close()
	}
	if err != nil {
		return err
	}
	results, err := runner.Run(ctx)
	if err == nil {
		_, err = p.Fresh(ctx)
	}
	if err != nil {
		return err
	}
	if found, _ := p.coverageReports(nil); len(found) == 0 && results.Failures["test_coverage"] == "" {
		results.Failures["test_coverage"] = "the coverage command left no report in a usual place; name it under health.coverage"
	}
	if results.Lint != nil {
		var lint [2]map[string]int
		p.readCache(lintCache, "", &lint)
		p.writeCache(lintCache, "", [2]map[string]int{results.Lint, lint[0]})
	}
	p.writeCache(toolsCache, p.treeKey((*index.File).IsCode), results)
	return nil
}

func (p *Project) toolRunner(ctx context.Context) (runner tools.Runner, err error) {
	x, err := p.Fresh(ctx)
	if err != nil {
		return runner, err
	}
	found, err := p.stack()
	if err != nil {
		return runner, err
	}
	// Writing a file first proves that the way to the folder holds no link.
	out := safefile.At(p.Root).Path(p.healthFile(runFolder))
	err = p.writeHealthFile(runFolder+"/started", nil)
	if err == nil {
		err = os.RemoveAll(out)
	}
	if err == nil {
		err = os.Mkdir(out, 0o777)
	}
	language := ""
	if len(found.Languages) > 0 {
		language = found.Languages[0].Name
	}
	commands := tools.WithDefaults(p.Config.Metrics, language, found.EntryPoints, func(name string) []byte { return p.text(x.File(name)) })
	locator := health.NewLocator(x, p.Root)
	locate := func(name string) string { return locator.Locate(&coverage.Profile{}, ".", name) }
	return tools.Runner{Root: p.Root, Out: out, Commands: commands, Env: git.Environ(), Locate: locate, Announce: p.notify}, err
}
