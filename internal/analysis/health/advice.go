package health

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"cairn/internal/source/lang/facts"
)

// advise says what to do about a debt.
func (p *Project) advise(d Debt) string {
	switch {
	case d.Function != "":
		file := p.File(d.Path)
		advice := splitAdvice(strings.Split(string(p.Index.Text(file.File)), "\n"), d.measure)
		if !slices.Contains(file.Untested(), d.measure) {
			return advice
		} else if file.HasCoverage() {
			return "no test runs it, so write one; then " + advice
		}
		return "by an estimate no test reaches it, so make sure of one; then " + advice
	case d.Type == "Duplication":
		return "keep one copy, and call it from the other places"
	case d.Type == "TestCoverage":
		return "test those functions"
	case slices.Contains(d.Tags, "cycle"):
		return "move what these files share into one that imports none of them"
	case slices.Contains(d.Tags, "layer"):
		return "move the code that is used to where the rule allows it, or pass it in"
	case slices.Contains(d.Tags, "unused"):
		return "delete it"
	}
	return "do what it says, or delete the comment"
}

// blockKinds names the blocks that start with a word, in any language.
var blockKinds = map[string]string{
	"for": "loop", "foreach": "loop", "while": "loop", "loop": "loop", "until": "loop", "do": "loop",
	"if": "branch", "else": "branch", "elif": "branch", "elsif": "branch", "unless": "branch",
	"switch": "switch", "match": "switch", "select": "switch", "case": "case", "when": "case",
	"try": "try block", "catch": "handler", "except": "handler", "rescue": "handler",
}

// splitAdvice names the block whose move out of a function would take most of its branching along. It goes by
// indentation, and passes over a block that is most of the function, since moving that would only rename it.
func splitAdvice(text []string, m facts.Measure) string {
	const minLines, maxLines, largestShare = 6, 400, 0.6
	if m.EndLine > len(text) {
		return "split it into steps"
	}
	lines := text[m.Line-1 : m.EndLine]
	advice := "split it into steps, and return early where a branch ends the work"
	best := 0
	for start := 1; start < len(lines); start++ {
		kind := blockKind(lines[start])
		if kind == "" {
			continue
		}
		end, weight := measureBlock(lines[:min(len(lines), start+maxLines)], start)
		size := end - start + 1
		if size >= minLines && float64(size) <= largestShare*float64(len(lines)) && weight > best {
			best = weight
			advice = fmt.Sprintf("move the %s at lines %d-%d into a function of its own", kind, m.Line+start,
				m.Line+end)
		}
	}
	return advice
}

func blockKind(line string) string {
	line = strings.TrimLeft(line, " \t}")
	end := strings.IndexFunc(line, func(r rune) bool { return !unicode.IsLetter(r) && r != '_' && r != '.' })
	if end < 0 {
		return blockKinds[line]
	}
	return blockKinds[line[:end]]
}

// measureBlock finds a block's last line, and counts the branches in it.
func measureBlock(lines []string, start int) (end, branches int) {
	indent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
	end = start
	for i := start + 1; i < len(lines); i++ {
		switch line := strings.TrimSpace(lines[i]); {
		case line == "" || line == "{" || line[0] == '#':
		case indent(lines[i]) > indent(lines[start]):
			end = i
			if blockKind(line) != "" {
				branches++
			}
		case indent(lines[i]) == indent(lines[start]) && (line == "}" || line == "end"):
			return i, branches
		default:
			return end, branches
		}
	}
	return end, branches
}
