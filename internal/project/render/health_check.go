package render

import (
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"cairn/internal/analysis/health/check"
	"cairn/internal/analysis/health/jsonfile"
)

// Check is the answer of check.
type Check struct {
	// Base is the commit that the tree was compared with, or "" if there is none.
	Base     string          `json:"base"`
	Files    int             `json:"files_checked"`
	Findings []check.Finding `json:"findings"`
}

// Blocked implements Verdict: notices alone pass.
func (a *Check) Blocked() bool {
	return slices.ContainsFunc(a.Findings, func(f check.Finding) bool { return f.Severity != check.Notice })
}

// Text implements Answer.
func (a *Check) Text() string {
	var out strings.Builder
	notices := 0
	for _, f := range a.Findings {
		fmt.Fprintf(&out, "%s:%d: %s: %s [%s]\n", Path(f.Path), f.Line, f.Severity, Visible(strings.ReplaceAll(f.Message, "\n", " ")), f.Rule)
		if f.Severity == check.Notice {
			notices++
		}
	}
	verdict := "nothing got worse"
	if a.Blocked() || a.Base == "" {
		verdict = Count(len(a.Findings)-notices, "finding")
	}
	verdict += " in " + Count(a.Files, "source file")
	if a.Base != "" {
		verdict += fmt.Sprintf(" changed since %.8s", a.Base)
	}
	if notices > 0 {
		verdict += "; " + Count(notices, "notice")
	}
	return out.String() + verdict + "\n"
}

// SARIF is a Check whose text is a SARIF 2.1.0 log.
type SARIF struct {
	*Check
	Version string `json:"-"`
	// Folder is the root's place in the work tree. Code hosts look for a finding's file from the top.
	Folder string `json:"-"`
}

// Text implements Answer.
func (a SARIF) Text() string {
	type object = map[string]any
	descriptions := map[string]string{
		check.Complexity: "A function is past the complexity limit.", check.Duplication: "Code is a copy of other code.",
		check.Cycle: "An import closes a cycle.", check.Layer: "A dependency breaks a rule of the architecture.",
		check.Naming: "A name goes against the project's convention.", check.Untested: "New code has no test.",
		check.Decision: "Code changed under a decision that cites it.",
	}
	rules := []object{}
	results := []object{}
	for _, rule := range check.Rules {
		rules = append(rules, object{"id": rule, "shortDescription": object{"text": descriptions[rule]}})
	}
	// SARIF reads brackets as links and braces as placeholders.
	plain := strings.NewReplacer("[", `\[`, "]", `\]`, "{", "{{", "}", "}}")
	for _, f := range a.Findings {
		place := object{"artifactLocation": object{"uri": (&url.URL{Path: path.Join(a.Folder, f.Path)}).String(), "uriBaseId": "%SRCROOT%"}, "region": object{"startLine": max(f.Line, 1)}}
		results = append(results, object{
			"ruleId": f.Rule, "ruleIndex": slices.Index(check.Rules, f.Rule), "level": strings.Replace(f.Severity, check.Notice, "note", 1),
			"message": object{"text": plain.Replace(f.Message)}, "locations": []object{{"physicalLocation": place}},
		})
	}
	run := object{"tool": object{"driver": object{"name": "cairn", "version": a.Version, "rules": rules}}, "results": results}
	return string(jsonfile.Encode(object{"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": []object{run}}, 4))
}
