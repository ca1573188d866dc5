package check

import (
	"context"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cairn/internal/analysis/health/check"
	"cairn/internal/analysis/health/jsonfile"
	"cairn/internal/base/git"
	"cairn/internal/base/safefile"
	"cairn/internal/project"
	"cairn/internal/source/files"
)

// sarif is a Result whose text is a SARIF 2.1.0 log.
type sarif struct {
	*Result
	// folder is the root's path in the work tree. Code hosts look for a finding's file from the top.
	folder string
	// lines holds, by a finding's position, the line to show it at.
	lines []int
}

func newSARIF(ctx context.Context, p *project.Project, result *Result) sarif {
	log := sarif{Result: result}
	if p.Repo != nil {
		folder, _ := filepath.Rel(p.Repo.Top, p.Root)
		log.folder = filepath.ToSlash(folder)
	}
	for _, f := range result.Findings {
		line := max(f.Line, 1)
		if f.Rule == check.Complexity && result.Base != "" {
			line = firstNewLine(ctx, p, result.Base, f.Path, line)
		}
		log.lines = append(log.lines, line)
	}
	return log
}

// firstNewLine is the first line from a function's start that the base lacks. A pull request shows only the findings
// on lines that it changed.
func firstNewLine(ctx context.Context, p *project.Project, base, file string, start int) int {
	// Where either text cannot be read, the start will do.
	before, _ := git.Contents(ctx, p.Root, base, []string{file}, files.MaxFileSize)
	now, _ := safefile.At(p.Root).Read(file)
	old := map[string]int{}
	for line := range strings.Lines(string(before[file])) {
		old[strings.TrimSpace(line)]++
	}
	for i, line := range strings.Split(string(now), "\n") {
		line = strings.TrimSpace(line)
		if i+1 >= start && old[line] <= 0 && line != "" {
			return i + 1
		}
		old[line]--
	}
	return start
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
		text := object{"text": descriptions[rule]}
		rules = append(rules, object{"id": rule, "shortDescription": text, "fullDescription": text, "help": text})
	}
	// SARIF reads brackets as links and braces as placeholders.
	plain := strings.NewReplacer("[", `\[`, "]", `\]`, "{", "{{", "}", "}}")
	for i, f := range a.Findings {
		location := object{
			"artifactLocation": object{
				"uri": (&url.URL{Path: path.Join(a.folder, f.Path)}).String(), "uriBaseId": "%SRCROOT%",
			}, "region": object{"startLine": a.lines[i], "endLine": a.lines[i], "startColumn": 1},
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
