package check

import (
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cairn/internal/analysis/health/check"
	"cairn/internal/analysis/health/jsonfile"
	"cairn/internal/project"
)

// sarif is a Result whose text is a SARIF 2.1.0 log.
type sarif struct {
	*Result
	// folder is the root's path in the work tree. Code hosts look for a finding's file from the top.
	folder string
}

func newSARIF(p *project.Project, result *Result) sarif {
	log := sarif{Result: result}
	if p.Repo != nil {
		folder, _ := filepath.Rel(p.Repo.Top, p.Root)
		log.folder = filepath.ToSlash(folder)
	}
	return log
}

// Text implements render.Result.
func (a sarif) Text() string {
	type object = map[string]any
	descriptions := map[string]string{
		check.Complexity:  "A function is past the complexity limit.",
		check.Duplication: "Code is a copy of other code.",
		check.Cycle:       "An import closes a cycle.", check.Layer: "A dependency breaks a rule of the architecture.",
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
		location := object{
			"artifactLocation": object{
				"uri": (&url.URL{Path: path.Join(a.folder, f.Path)}).String(), "uriBaseId": "%SRCROOT%",
			}, "region": object{"startLine": max(f.Line, 1)},
		}
		results = append(results, object{
			"ruleId": f.Rule, "ruleIndex": slices.Index(check.Rules, f.Rule),
			"level":   strings.Replace(f.Severity, check.Notice, "note", 1),
			"message": object{"text": plain.Replace(f.Message)}, "locations": []object{{"physicalLocation": location}},
		})
	}
	run := object{
		"tool":    object{"driver": object{"name": "cairn", "version": project.Version(), "rules": rules}},
		"results": results,
	}
	return string(jsonfile.Encode(object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": []object{run},
	}, 4))
}
