package report

import (
	"fmt"
	"slices"

	"cairn/internal/analysis/health"
	"cairn/internal/analysis/health/metrics"
	"cairn/internal/analysis/modules"
	"cairn/internal/project/assess"
	"cairn/internal/source/files"
)

// AddCode fills in the files, the modules and what is wrong between them, at most limit of each fault.
func (d *Data) AddCode(p *health.Project, files []assess.FileHealth, violations []health.Violation, limit int) {
	places := make(map[string]int, len(files))
	for i, file := range files {
		places[file.Path] = i
		entry := File{
			Path: file.Path, Lines: file.Lines, Risk: file.Risk, Risks: file.Risks, Coverage: file.Coverage,
			Changes: file.Changes,
		}
		for _, function := range file.Functions {
			entry.Functions = append(entry.Functions, Function(function))
		}
		d.Files = append(d.Files, entry)
	}
	for _, edge := range p.Edges {
		used := &d.Files[places[edge.To]]
		used.Users = append(used.Users, places[edge.From])
	}
	for _, cycle := range p.Cycles[:min(len(p.Cycles), limit)] {
		ring := []string{cycle.Loop[0].From}
		for _, edge := range cycle.Loop {
			ring = append(ring, edge.To)
		}
		d.Cycles = append(d.Cycles, ring)
	}
	for _, v := range violations[:min(len(violations), limit)] {
		d.Broken = append(d.Broken, Finding{Path: v.Path, Line: v.Line, Text: v.Description})
	}
	if max(len(p.Cycles), len(violations)) > limit {
		d.Warnings = append(d.Warnings, fmt.Sprintf("Only the first %d cycles and broken rules are listed.", limit))
	}
	d.addModules(p, violations)
}

func (d *Data) addModules(p *health.Project, violations []health.Violation) {
	list := modules.Modules(".", p.Index.Files())
	owners := map[string]string{}
	for _, module := range list {
		for _, file := range module.Files {
			owners[file.Path] = module.Path
			owners[files.Dir(file.Path)] = module.Path
		}
	}
	cyclic := map[[2]string]bool{}
	broken := map[[2]string]bool{}
	for _, edge := range p.Edges {
		if health.Binds(edge) && p.File(edge.From).InCycle && p.File(edge.To).InCycle &&
			sameCycle(p, edge.From, edge.To) {
			cyclic[[2]string{owners[edge.From], owners[edge.To]}] = true
		}
	}
	for _, v := range violations {
		broken[[2]string{owners[v.Path], owners[v.Target]}] = true
	}
	links := modules.Links(list, p.Edges)
	for _, link := range links {
		ends := [2]string{link.From, link.To}
		d.Links = append(d.Links, Link{link.From, link.To, link.Edges, cyclic[ends], broken[ends]})
	}
	d.Layers = modules.Layers(links)
}

func sameCycle(p *health.Project, a, b string) bool {
	for _, cycle := range p.Cycles {
		if _, found := slices.BinarySearch(cycle.Files, a); found {
			_, found = slices.BinarySearch(cycle.Files, b)
			return found
		}
	}
	return false
}

// AddTrends fills in each metric that any of the snapshots has.
func (d *Data) AddTrends(snapshots []metrics.Snapshot) {
	trends := []Trend{
		{Name: "Overall score", Good: 1}, {Name: "Debt score", Good: -1}, {Name: "Test coverage", Unit: "%", Good: 1},
		{Name: "Duplication", Unit: "%", Good: -1},
		{Name: "Documented", Unit: "%", Good: 1}, {Name: "Mean cyclomatic complexity", Good: -1},
		{Name: "Lint warnings", Good: -1}, {Name: "Lines of code"},
	}
	for _, s := range snapshots {
		m := s.Metrics
		var mean *float64
		if m.Complexity.Functions > 0 && m.Complexity.Cyclomatic > 0 {
			mean = new(float64(m.Complexity.Cyclomatic) / float64(m.Complexity.Functions))
		}
		for i, value := range []*float64{
			m.Overall, m.DebtScore, m.TestCoverage, m.Duplication, m.DocCoverage, mean, asFloat(m.LintWarnings),
			asFloat(m.TotalLines),
		} {
			if value != nil {
				trends[i].Dates = append(trends[i].Dates, m.Timestamp[:min(len(m.Timestamp), len("2006-01-02"))])
				trends[i].Values = append(trends[i].Values, health.Round(*value, 2))
			}
		}
	}
	d.Trends = slices.DeleteFunc(trends, func(t Trend) bool { return t.Values == nil })
}

func asFloat(n *int) *float64 {
	if n == nil {
		return nil
	}
	return new(float64(*n))
}
