package brief

import (
	"fmt"
	"strings"

	"cairn/internal/memory"
)

// Affected is a file that depends on what changed.
type Affected struct {
	Path  string `json:"path"`
	Depth int    `json:"depth"`
	// Via is the file through which it does, and Chain the whole way, from a changed file to this one.
	Via   string   `json:"via"`
	Chain []string `json:"chain"`
	// Risks are named for the nearest files.
	Risks []string `json:"risks,omitempty"`
}

// Cochange is a file that usually changes with another: it was in Shared of that file's Total commits.
type Cochange struct {
	Path   string `json:"path"`
	With   string `json:"with"`
	Shared int    `json:"shared"`
	Total  int    `json:"total"`
}

// Impact is the answer of impact.
type Impact struct {
	// Changed holds paths, and PATH#NAME for symbols.
	Changed  []string   `json:"changed"`
	Affected []Affected `json:"affected"`
	// Tests are nearest first.
	Tests     []string          `json:"tests"`
	Cochanged []Cochange        `json:"cochanged"`
	Decisions []memory.Decision `json:"decisions"`
	// Knowledge holds edges and flows.
	Knowledge []memory.Memo `json:"knowledge"`
	// Risks holds those of the changed files that have any.
	Risks []FileRisks `json:"risks"`
	// Limit bounds each list in the text; 0 is none.
	Limit int `json:"-"`
}

// Text implements Answer.
func (a *Impact) Text() string {
	if len(a.Changed) == 0 {
		return "nothing has changed\n"
	}
	var changed, affected, tests, cochanged, decisions, knowledge []string
	isTest := map[string]bool{}
	for _, path := range a.Changed {
		changed = append(changed, Path(path))
	}
	for _, path := range a.Tests {
		isTest[path], tests = true, append(tests, Path(path))
	}
	for _, file := range a.Affected {
		if !isTest[file.Path] {
			affected = append(affected, file.text(len(a.Changed) > 1))
		}
	}
	for _, c := range a.Cochanged {
		cochanged = append(cochanged, fmt.Sprintf("%s (in %d of %d commits to %s)", Path(c.Path), c.Shared, c.Total, Path(c.With)))
	}
	for _, d := range a.Decisions {
		decisions = append(decisions, strings.TrimSpace(decisionHead(d)))
	}
	for _, memo := range a.Knowledge {
		knowledge = append(knowledge, strings.TrimSpace(memoGist(memo)))
	}
	var out strings.Builder
	a.writeSection(&out, "changed", "", changed)
	a.writeSection(&out, "risks", "", riskLines(a.Risks))
	a.writeSection(&out, "affected", "no other code is known to depend on it\n", affected)
	a.writeSection(&out, "tests to run", "no test is known to reach it\n", tests)
	a.writeSection(&out, "usually changed with it", "", cochanged)
	a.writeSection(&out, "decisions", "", decisions)
	a.writeSection(&out, "knowledge", "", knowledge)
	return out.String()
}

func (a *Impact) writeSection(out *strings.Builder, title, empty string, lines []string) {
	if len(lines) == 0 {
		out.WriteString(empty)
		return
	}
	fmt.Fprintf(out, "%s (%d):\n", title, len(lines))
	writeIndented(out, "  ", lines, a.Limit)
}

// text shows the chain as the way that the dependencies point. Its end goes without saying unless several files changed.
func (f Affected) text(withEnd bool) string {
	text := Path(f.Path)
	for i := len(f.Chain) - 2; i > 0 || i == 0 && withEnd; i-- {
		text += " -> " + Path(f.Chain[i])
	}
	if len(f.Risks) > 0 {
		text += " [" + strings.Join(f.Risks, "; ") + "]"
	}
	return text
}
