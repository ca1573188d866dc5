package health

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cairn/internal/analysis/health"
	"cairn/internal/analysis/health/unused"
	"cairn/internal/project/assess"
	"cairn/internal/project/render"
)

// Result is the result of health. Summary and FixFirst come without paths, and Files then holds the riskiest.
type Result struct {
	Summary  *health.Summary     `json:"summary,omitempty"`
	FixFirst []health.Debt       `json:"fix_first"`
	Files    []assess.FileHealth `json:"files"`
	// Unused is the first of what Summary counts.
	Unused []unused.Item `json:"unused"`
	// Omitted counts the files past the limit.
	Omitted int `json:"omitted"`
	// Skipped are the named files that are not measured.
	Skipped  []render.Skipped `json:"skipped"`
	Warnings []string         `json:"warnings"`
	// Limit bounds each file's functions in the text; 0 is none.
	Limit int `json:"-"`
}

// Text implements render.Result.
func (a *Result) Text() string {
	var out strings.Builder
	if a.Summary != nil {
		out.WriteString(assess.SummaryText(*a.Summary))
		if len(a.FixFirst) > 0 {
			out.WriteString("\nFix first:\n")
		}
		for _, debt := range a.FixFirst {
			fmt.Fprintf(&out, "  %s:%d %s\n    %s\n", render.Path(debt.Path), debt.Line, debt.Description, debt.Advice)
		}
		a.writeUnused(&out)
		if len(a.Files) > 0 {
			out.WriteString("\nRiskiest files (by an estimate of the chance of a fix within a year):\n")
		}
	}
	for _, file := range a.Files {
		if a.Summary != nil {
			out.WriteString("  " + head(file))
			continue
		}
		out.WriteString(head(file))
		render.WriteList(&out, "  ", functionLines(file), a.Limit)
	}
	for _, skipped := range a.Skipped {
		fmt.Fprintf(&out, "%s: not measured: %s\n", render.Path(skipped.Path), skipped.Reason)
	}
	if a.Omitted > 0 && a.Summary == nil {
		fmt.Fprintf(&out, "Left out as less risky: %s. Raise --limit for more.\n", render.Count(a.Omitted, "file"))
	}
	return render.Visible(out.String())
}

func (a *Result) writeUnused(out *strings.Builder) {
	if len(a.Unused) > 0 {
		out.WriteString("\nSeemingly unused (named nowhere else):\n")
	}
	for _, item := range a.Unused {
		fmt.Fprintf(out, "  %s:%d %s\n", render.Path(item.Path), item.Line, cmp.Or(item.Name, "(the whole file)"))
	}
	if more := a.Summary.Unused - len(a.Unused); more > 0 {
		fmt.Fprintf(out, "  ... and %d more (--limit 0 shows all)\n", more)
	}
}

func head(f assess.FileHealth) string {
	parts := append([]string{fmt.Sprintf("risk %.1f of 10", f.Risk)}, f.Reasons...)
	if f.Stale && f.Coverage != nil {
		parts = append(parts, health.ShowPercent(*f.Coverage)+" covered before it changed (stale)")
	} else if f.Coverage != nil {
		parts = append(parts, health.ShowPercent(*f.Coverage)+" covered")
	}
	for _, risk := range f.Risks {
		if strings.HasPrefix(risk, "hotspot") {
			risk = "hotspot" // The reasons have its figures.
		}
		parts = append(parts, risk)
	}
	return render.Path(f.Path) + ": " + strings.Join(parts, "; ") + "\n"
}

// functionLines puts the most complex first.
func functionLines(f assess.FileHealth) (lines []string) {
	functions := slices.Clone(f.Functions)
	slices.SortStableFunc(functions, func(a, b assess.FunctionHealth) int {
		return cmp.Or(b.Cognitive-a.Cognitive, b.Cyclomatic-a.Cyclomatic)
	})
	for _, m := range functions {
		line := fmt.Sprintf("%d %s: cyclomatic %d, cognitive %d, nesting %d", m.Line, m.Name, m.Cyclomatic, m.Cognitive,
			m.Nesting)
		if m.Coverage != nil {
			line += ", " + health.ShowPercent(*m.Coverage) + " covered"
		}
		if m.TooComplex {
			line += ", too complex"
		}
		lines = append(lines, line)
	}
	return lines
}
