package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cairn/internal/analysis/health"
)

// Analysis is the answer of analyze context.
type Analysis struct {
	Dir         string         `json:"dir"`
	Regenerated bool           `json:"regenerated"`
	Summary     health.Summary `json:"summary"`
	Warnings    []string       `json:"warnings"`
}

// Text implements Answer.
func (a *Analysis) Text() string {
	if a.Regenerated {
		return "wrote the analysis to " + Path(a.Dir) + "\n" + summaryText(a.Summary)
	}
	return "the analysis in " + Path(a.Dir) + " is up to date\n" + summaryText(a.Summary)
}

func summaryText(s health.Summary) string {
	if s.Files == 0 {
		return "no source file was found in a language that Cairn parses; tests, examples, and generated and vendored code do not count\n"
	}
	tests := fmt.Sprintf("no coverage report (run 'cairn metrics --run'); by an estimate from the graph, no test reaches %s", Count(s.Gaps, "file"))
	if s.Coverage != nil {
		tests = fmt.Sprintf("%.1f%% of lines covered; %s below %d%% or out of the tests' reach", *s.Coverage, Count(s.Gaps, "file"), health.LowCoverage)
	}
	if s.Unjudged > 0 {
		tests += "; unknown for " + Count(s.Unjudged, "file") + " in a language without edges"
	}
	return fmt.Sprintf("source: %s, %s of code, %s\ndebt: %s, %s, %s, %s\nstructure: %s, %s, %s\ntests: %s\n",
		Count(s.Files, "file"), Count(s.Lines, "line"), Count(s.Functions, "function"),
		Count(s.Complex, "complex function"), Count(s.Duplicates, "duplicate"), Count(s.Hotspots, "hotspot"), Count(s.Markers, "TODO-style marker"),
		Count(s.Cycles, "cycle"), Count(s.Violations, "broken rule"), Count(s.Misnamed, "off-convention name"), tests)
}

// Health is the answer of health. Summary and FixFirst come without paths, and Files then holds the riskiest.
type Health struct {
	Summary  *health.Summary `json:"summary,omitempty"`
	FixFirst []health.Debt   `json:"fix_first"`
	Files    []FileHealth    `json:"files"`
	// Omitted counts the files past the limit.
	Omitted int `json:"omitted"`
	// Skipped are the named files that the health does not measure.
	Skipped  []Skipped `json:"skipped"`
	Warnings []string  `json:"warnings"`
	// Limit bounds each file's functions in the text; 0 is none.
	Limit int `json:"-"`
}

// FileHealth is the figures of one file.
type FileHealth struct {
	Path  string `json:"path"`
	Lines int    `json:"lines"`
	// Coverage is a percentage, or nil if no report has the file.
	Coverage *float64 `json:"coverage"`
	Changes  int      `json:"changes"`
	// Risk runs from 0 to 10.
	Risk      float64          `json:"risk"`
	Risks     []string         `json:"risks"`
	Functions []FunctionHealth `json:"functions"`
}

// FunctionHealth is the figures of one function.
type FunctionHealth struct {
	Name       string   `json:"name"`
	Line       int      `json:"line"`
	EndLine    int      `json:"end_line"`
	Cyclomatic int      `json:"cyclomatic"`
	Cognitive  int      `json:"cognitive"`
	Nesting    int      `json:"nesting"`
	Coverage   *float64 `json:"coverage"`
	TooComplex bool     `json:"too_complex"`
}

// Text implements Answer.
func (a *Health) Text() string {
	var out strings.Builder
	if a.Summary != nil {
		out.WriteString(summaryText(*a.Summary))
		if len(a.FixFirst) > 0 {
			out.WriteString("\nFix first:\n")
		}
		for _, debt := range a.FixFirst {
			fmt.Fprintf(&out, "  %s:%d %s (impact %d, effort %d)\n", Path(debt.Path), debt.Line, debt.Description, debt.Impact, debt.Effort)
		}
		if len(a.Files) > 0 {
			out.WriteString("\nRiskiest files:\n")
		}
	}
	for _, file := range a.Files {
		if a.Summary != nil {
			out.WriteString("  " + file.head())
			continue
		}
		out.WriteString(file.head())
		writeIndented(&out, "  ", file.functionLines(), a.Limit)
	}
	for _, skipped := range a.Skipped {
		fmt.Fprintf(&out, "%s: not measured: %s\n", Path(skipped.Path), skipped.Reason)
	}
	if a.Omitted > 0 && a.Summary == nil {
		fmt.Fprintf(&out, "Left out as less risky: %s. Raise --limit for more.\n", Count(a.Omitted, "file"))
	}
	return Visible(out.String())
}

func (f FileHealth) head() string {
	parts := []string{fmt.Sprintf("risk %.1f of 10", f.Risk), Count(f.Changes, "change")}
	if f.Coverage != nil {
		parts = append(parts, fmt.Sprintf("%.0f%% covered", *f.Coverage))
	}
	return Path(f.Path) + ": " + strings.Join(append(parts, f.Risks...), ", ") + "\n"
}

// functionLines puts the most complex first.
func (f FileHealth) functionLines() (lines []string) {
	functions := slices.Clone(f.Functions)
	slices.SortStableFunc(functions, func(a, b FunctionHealth) int { return cmp.Or(b.Cognitive-a.Cognitive, b.Cyclomatic-a.Cyclomatic) })
	for _, m := range functions {
		line := fmt.Sprintf("%d %s: cyclomatic %d, cognitive %d, nesting %d", m.Line, m.Name, m.Cyclomatic, m.Cognitive, m.Nesting)
		if m.Coverage != nil {
			line += fmt.Sprintf(", %.0f%% covered", *m.Coverage)
		}
		if m.TooComplex {
			line += ", too complex"
		}
		lines = append(lines, line)
	}
	return lines
}
