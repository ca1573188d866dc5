package report

import (
	"slices"
	"time"

	"cairn/internal/analysis/health"
	"cairn/internal/analysis/health/metrics"
	"cairn/internal/project/assess"
)

// trendsOf gives each metric that any of the snapshots has. The figures and bands are those of cairn metrics.
func trendsOf(snapshots []metrics.Snapshot) []Trend {
	if len(snapshots) == 0 {
		return nil
	}
	last := snapshots[len(snapshots)-1].Metrics
	const band = metrics.ScoreBand
	trends := []Trend{
		{Name: "Overall score", Good: 1, Band: band},
		{Name: "Debt score", Good: -1, Band: band},
		{Name: "Test coverage", Unit: "%", Good: 1, Band: band, Note: assess.StaleNote(last.StaleFiles)},
		{Name: "Duplication", Unit: "%", Good: -1, Band: band},
		{Name: "Documented", Unit: "%", Good: 1, Band: band},
		{Name: "Cyclomatic complexity", Good: -1, Band: metrics.ComplexityBand},
		{Name: "Lint warnings", Good: -1},
		{Name: "Lines of code"},
	}
	for _, s := range snapshots {
		m := s.Metrics
		var complexity *float64
		if m.Complexity.Cyclomatic > 0 {
			complexity = asFloat(&m.Complexity.Cyclomatic)
		}
		for i, value := range []*float64{
			m.Overall, m.DebtScore, m.TestCoverage, m.Duplication, m.DocCoverage, complexity, asFloat(m.LintWarnings),
			asFloat(m.TotalLines),
		} {
			trend := &trends[i]
			if isScore := i < 2; isScore && !metrics.SameParts(m, last) {
				trend.Dates = nil
				trend.Values = nil
				trend.Note = "Earlier scores were made of other measures, so they are not compared."
			} else if value != nil {
				trend.Dates = append(trend.Dates, m.Timestamp[:min(len(m.Timestamp), len(time.DateOnly))])
				trend.Values = append(trend.Values, health.Round(*value, 2))
			}
		}
	}
	return slices.DeleteFunc(trends, func(t Trend) bool { return t.Values == nil })
}

func asFloat(n *int) *float64 {
	if n == nil {
		return nil
	}
	return new(float64(*n))
}
