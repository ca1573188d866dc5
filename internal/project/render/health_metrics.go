package render

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"cairn/internal/analysis/health/metrics"
)

// Metrics is the answer of metrics.
type Metrics struct {
	Metrics metrics.Metrics `json:"metrics"`
	Trends  metrics.Trends  `json:"trends"`
}

func figure[T any](value *T, unit string) string {
	if value == nil {
		return "-"
	}
	return fmt.Sprint(*value) + unit
}

// Text implements Answer.
func (a *Metrics) Text() string {
	var out strings.Builder
	m := a.Metrics
	benchmarks := "-"
	if m.Benchmarks != nil {
		benchmarks = fmt.Sprint(len(m.Benchmarks))
	}
	for _, row := range [...][3]string{
		{"overall_score", "overall score", figure(m.Overall, " of 100")}, {"tech_debt_score", "debt score", figure(m.DebtScore, " of 100, lower is better")},
		{"improvement_velocity", "velocity", figure(m.Velocity, " points a step")}, {"test_coverage", "test coverage", figure(m.TestCoverage, "%")},
		{"doc_coverage", "doc coverage", figure(m.DocCoverage, "%")}, {"type_coverage", "type coverage", figure(m.TypeCoverage, "%")},
		{"code_duplication", "duplication", figure(m.Duplication, "%")}, {"total_lines", "lines of code", figure(m.TotalLines, "")},
		{"", "complexity", fmt.Sprintf("%d over %s, nested up to %s", m.Complexity.Cyclomatic, Count(m.Complexity.Functions, "function"), figure(m.MaxNesting, ""))},
		{"lint_warnings", "lint warnings", figure(m.LintWarnings, "")}, {"compile_time", "build time", figure(m.CompileTime, "")},
		{"binary_size", "binary size", figure(m.BinarySize, " bytes")}, {"benchmark_results", "benchmarks", benchmarks},
	} {
		if why := m.Unavailable[row[0]]; why != "" {
			row[2] = "- (" + why + ")"
		}
		fmt.Fprintf(&out, "%-14s %s\n", row[1], row[2])
	}
	for _, name := range slices.Sorted(maps.Keys(m.Benchmarks)) {
		fmt.Fprintf(&out, "  %s %s\n", name, m.Benchmarks[name])
	}
	return Visible(out.String()) + trendsText(a.Trends)
}

func trendsText(t metrics.Trends) string {
	if t == (metrics.Trends{}) {
		return ""
	}
	return fmt.Sprintf("trends: coverage %s, complexity %s, performance %s, quality %s\n",
		figure(t.Coverage, ""), figure(t.Complexity, ""), figure(t.Performance, ""), figure(t.Quality, ""))
}

// MetricsHistory is the answer of metrics --history.
type MetricsHistory struct {
	History *metrics.History `json:"history"`
}

// Text implements Answer.
func (a *MetricsHistory) Text() string {
	if len(a.History.Snapshots) == 0 {
		return "nothing has been measured yet; run 'cairn metrics'\n"
	}
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "time\tcommit\toverall\tdebt\tcoverage\tduplication\tcomplexity\tlint\tlines")
	for _, s := range a.History.Snapshots {
		m := s.Metrics
		fmt.Fprintf(table, "%.19s\t%.8s\t%s\t%s\t%s\t%s\t%d\t%s\t%s\n", s.Timestamp, s.Commit, figure(m.Overall, ""), figure(m.DebtScore, ""),
			figure(m.TestCoverage, "%"), figure(m.Duplication, "%"), m.Complexity.Cyclomatic, figure(m.LintWarnings, ""), figure(m.TotalLines, ""))
	}
	_ = table.Flush() // It writes to memory.
	return Visible(out.String()) + trendsText(a.History.Trends)
}
