package reports

import (
	"cmp"
	"maps"
	"slices"

	"cairn/internal/analysis/health"
	"cairn/internal/analysis/health/jsonfile"
)

type coverageReport struct {
	// Overall and each file's share run from 0 to 1.
	Overall *float64 `json:"overall_coverage"`
	// Estimate is set where there is no report, and the lists hold what no test reaches through the graph.
	Estimate bool                    `json:"estimate"`
	Note     string                  `json:"note,omitempty"`
	Reports  []health.CoverageReport `json:"reports"`
	Files    map[string]fileCoverage `json:"file_coverage"`
	Untested []untested              `json:"untested_functions"`
	Paths    []criticalPath          `json:"critical_paths"`
	Omitted  map[string]int          `json:"omitted"`
}

// fileCoverage has no metrics for a file that is in no report.
type fileCoverage struct {
	Path            string   `json:"path"`
	Share           *float64 `json:"coverage_percentage"`
	TestedLines     *int     `json:"tested_lines"`
	TotalLines      int      `json:"total_lines"`
	TestedFunctions *int     `json:"tested_functions"`
	TotalFunctions  int      `json:"total_functions"`
	HasTests        bool     `json:"has_tests"`
	// Stale is set if the file changed after its report.
	Stale bool `json:"stale,omitempty"`
}

type untested struct {
	File        string `json:"file"`
	Name        string `json:"name"`
	Line        int    `json:"line_number"`
	Criticality string `json:"criticality"`
	Estimate    bool   `json:"estimate,omitempty"`

	weight int
}

type criticalPath struct {
	Description string   `json:"description"`
	Files       []string `json:"files"`
	Risk        string   `json:"risk_level"`
}

func share(percent *float64) *float64 {
	if percent == nil {
		return nil
	}
	return new(health.Round(*percent/100, 4))
}

func coverageOf(file *health.File) fileCoverage {
	c := fileCoverage{
		Share: share(file.Percent()), TotalLines: file.Facts.CodeLines, TotalFunctions: len(file.Named()),
		HasTests: file.Reached, Stale: file.StaleCoverage,
	}
	if covered, total := file.Coverage.Total(); total > 0 {
		c.TestedLines = &covered
		c.TotalLines = total
	}
	if c.TestedLines != nil && !c.Stale {
		c.TestedFunctions = new(c.TotalFunctions - len(file.Untested()))
		c.HasTests = c.HasTests || *c.TestedFunctions > 0
	}
	return c
}

// gapsByRisk returns the files with too few tests, the riskiest first.
func gapsByRisk(p *health.Project) (gaps []*health.File) {
	risks := map[*health.File]float64{}
	for _, file := range p.Files {
		if file.IsGap() {
			gaps = append(gaps, file)
			risks[file] = p.Risk(file)
		}
	}
	slices.SortStableFunc(gaps, func(a, b *health.File) int { return cmp.Compare(risks[b], risks[a]) })
	return gaps
}

func buildCoverage(p *health.Project) coverageReport {
	functions := map[string][]untested{}
	for _, file := range p.Files {
		for _, m := range file.Untested() {
			level := file.Criticality(m)
			functions[level] = append(functions[level], untested{
				file.Path, m.Name, m.Line, level, !file.HasCoverage(), m.Cyclomatic * (1 + file.FanIn),
			})
		}
	}
	for _, list := range functions {
		slices.SortStableFunc(list, func(a, b untested) int { return b.weight - a.weight })
	}
	gaps := gapsByRisk(p)
	overall := share(p.Percent())
	paths := criticalPaths(gaps)
	return jsonfile.Fit(coverageSize, depth, anyNumber, func(cut *jsonfile.Cut) coverageReport {
		const maxMedium, maxLow, maxFiles = 30, 10, 10
		r := coverageReport{
			Overall: overall, Estimate: overall == nil, Reports: jsonfile.First(cut, "reports", p.Reports, maxFiles),
			Files: map[string]fileCoverage{}, Paths: orEmpty(paths), Omitted: cut.Omitted,
		}
		if r.Estimate {
			r.Note = health.HowToCover
		}
		// The functions of high criticality are the last to give way.
		for _, file := range jsonfile.First(cut, "file_coverage", gaps, 1+cut.Keep/3) {
			r.Files[file.Path] = coverageOf(file)
		}
		r.Untested = orEmpty(slices.Concat(
			jsonfile.First(cut, "untested_high", functions[health.High], anyNumber),
			jsonfile.First(cut, "untested_medium", functions[health.Medium], maxMedium),
			jsonfile.First(cut, "untested_low", functions[health.Low], maxLow),
		))
		for i := range r.Paths {
			r.Paths[i].Files = jsonfile.First(cut, "critical_path_files", r.Paths[i].Files, maxFiles)
		}
		return r
	})
}

// criticalPaths groups the gaps that handle something sensitive, or that much depends on.
func criticalPaths(gaps []*health.File) (paths []criticalPath) {
	concerns := map[string][]string{}
	central := []string(nil)
	for _, file := range gaps {
		if concern := health.Concern(file.Path); concern != "" {
			concerns[concern] = append(concerns[concern], file.Path)
		} else if file.IsCentral() {
			central = append(central, file.Path)
		}
	}
	for _, concern := range slices.Sorted(maps.Keys(concerns)) {
		paths = append(paths, criticalPath{concern, concerns[concern], health.Critical})
	}
	if len(central) > 0 {
		paths = append(paths, criticalPath{"Code that many files depend on", central, health.High})
	}
	return paths
}
