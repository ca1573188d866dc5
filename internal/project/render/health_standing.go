package render

import (
	"fmt"
	"strings"

	"cairn/internal/analysis/health"
	"cairn/internal/analysis/health/check"
)

// HealthSummary is what the health adds to a context answer. Patterns and Violations come with full-scan alone.
type HealthSummary struct {
	// Conventions has a line for each language.
	Conventions []string         `json:"conventions,omitempty"`
	Patterns    []health.Pattern `json:"patterns,omitempty"`
	Violations  []check.Finding  `json:"violations,omitempty"`
}

func (a *Context) draftStanding(d *draft, found HealthSummary) {
	heading := d.heading(nil, "\nConventions:")
	for i, text := range found.Conventions {
		d.add(line{text: "  " + text, urgency: urgentFiles + fraction(4+10*i), under: heading, keep: func() { a.Conventions = append(a.Conventions, text) }})
	}
	heading = d.heading(nil, "\nPatterns:")
	for i, pattern := range found.Patterns {
		text := fmt.Sprintf("  %s (%d), as in %s", pattern.Name, pattern.Count, Path(pattern.Evidence[0]))
		d.add(line{text: text, urgency: urgentFiles + fraction(3*i+1), under: heading, noun: "pattern", keep: func() { a.Patterns = append(a.Patterns, pattern) }})
	}
	heading = d.heading(nil, "\nBroken rules and cycles:")
	for i, broken := range found.Violations {
		text := fmt.Sprintf("  %s:%d %s", Path(broken.Path), broken.Line, Visible(broken.Message))
		d.add(line{text: text, urgency: urgentFiles + fraction(3*i), under: heading, noun: "violation", keep: func() { a.Violations = append(a.Violations, broken) }})
	}
}

// FileRisks names what is risky about a file.
type FileRisks struct {
	Path  string   `json:"path"`
	Risks []string `json:"risks"`
}

func riskLines(files []FileRisks) (lines []string) {
	for _, file := range files {
		lines = append(lines, Path(file.Path)+": "+strings.Join(file.Risks, "; "))
	}
	return lines
}
