package check

import (
	"fmt"
	"slices"
	"strings"

	"cairn/internal/analysis/health/check"
	"cairn/internal/project/render"
)

// Result is the result of check.
type Result struct {
	// Base is the commit that the tree was compared with, or "" if there is none.
	Base     string          `json:"base"`
	Files    int             `json:"files_checked"`
	Findings []check.Finding `json:"findings"`
}

// Blocked implements render.Verdict: notices alone pass.
func (a *Result) Blocked() bool {
	return slices.ContainsFunc(a.Findings, func(f check.Finding) bool { return f.Severity != check.Notice })
}

// Text implements render.Result.
func (a *Result) Text() string {
	var out strings.Builder
	notices := 0
	for _, f := range a.Findings {
		fmt.Fprintf(&out, "%s:%d: %s: %s [%s]\n", render.Path(f.Path), f.Line, f.Severity,
			render.Visible(strings.ReplaceAll(f.Message, "\n", " ")), f.Rule)
		if f.Severity == check.Notice {
			notices++
		}
	}
	verdict := "nothing got worse"
	if a.Blocked() || a.Base == "" {
		verdict = render.Count(len(a.Findings)-notices, "finding")
	}
	verdict += " in " + render.Count(a.Files, "source file")
	if a.Base != "" {
		verdict += fmt.Sprintf(" changed since %.8s", a.Base)
	}
	if notices > 0 {
		verdict += "; " + render.Count(notices, "notice")
	}
	return out.String() + verdict + "\n"
}
