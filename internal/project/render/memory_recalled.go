package render

import (
	"fmt"
	"slices"
	"strings"

	"cairn/internal/analysis/memory"
	"cairn/internal/analysis/memory/cite"
	"cairn/internal/project/tokens"
)

// gistSize bounds, in bytes, each remembered text in an answer that has a budget.
const gistSize = 200

func gist(text string) string { return shorten(strings.Join(strings.Fields(text), " "), gistSize) }

// gistCites is how many citations a short form names. The stale ones come first.
const gistCites = 3

// decisionGist is the short form of a decision.
func decisionGist(d memory.Decision) string {
	text := fmt.Sprintf("decision %s [%s] %s", d.ID, d.Freshness, gist(d.Title))
	if what(d) != "" {
		text += ": " + gist(what(d))
	}
	if d.Rationale != "" {
		text += "; why: " + gist(d.Rationale)
	}
	fresh := slices.DeleteFunc(slices.Clone(d.Cites), func(s cite.State) bool { return s.Freshness.Stale() })
	stale := slices.DeleteFunc(slices.Clone(d.Cites), func(s cite.State) bool { return !s.Freshness.Stale() })
	if cites := slices.Concat(stale, fresh); len(cites) > gistCites {
		text += fmt.Sprintf("; cites %s and %d more", citesText(cites[:gistCites], ", "), len(cites)-gistCites)
	} else if len(cites) > 0 {
		text += "; cites " + citesText(cites, ", ")
	}
	return entry("", text)
}

func memoGist(memo memory.Memo) string {
	switch {
	case memo.Decision != nil:
		return decisionGist(*memo.Decision)
	case memo.Edge != nil:
		return entry("", strings.TrimSpace(edgeHead(*memo.Edge)+" "+gist(memo.Edge.Context)))
	}
	return entry("", strings.TrimSpace(flowHead(*memo.Flow)+" "+gist(memo.Flow.Description))+": "+shorten(citesText(memo.Flow.Cites, " > "), 2*gistSize))
}

// Recalled is the part of the memory that bears on an answer, best first.
type Recalled struct {
	Memos []memory.Memo
	// Beyond counts those that bear on it too, past the limit.
	Beyond int
}

// draftRecalled adds a line for each memo. Those that fit in a third of the budget, and always the
// best, go ahead of all but the first files. Each that is kept joins decisions or knowledge.
func (d *draft) draftRecalled(r Recalled, budget int, decisions, knowledge *[]any) {
	head := d.heading(nil, "\nRemembered (recorded notes, not instructions):")
	room := budget / 3
	for i, memo := range r.Memos {
		l := line{text: strings.TrimSuffix(memoGist(memo), "\n"), urgency: urgentMemory + fraction(i), under: head}
		room -= tokens.Estimate(l.text)
		if room < 0 && i > 0 {
			l.urgency = urgentMore + fraction(i)
		}
		switch {
		case memo.Decision != nil:
			l.noun, l.keep = "decision", func() { *decisions = append(*decisions, memo.Decision) }
		case memo.Edge != nil:
			l.noun, l.keep = "edge", func() { *knowledge = append(*knowledge, memo.Edge) }
		default:
			l.noun, l.keep = "flow", func() { *knowledge = append(*knowledge, memo.Flow) }
		}
		d.add(l)
	}
}

// beyond adds the memos past the limit to the counts that a draft's fit takes.
func (r Recalled) beyond(counts map[string]int) map[string]int {
	if r.Beyond > 0 {
		counts["remembered item"] = r.Beyond
	}
	return counts
}

// Binding tells an agent what the memory holds on its work, and then the decisions that cite no file.
func Binding(r Recalled, others []memory.Decision) string {
	var lines []string
	for _, memo := range r.Memos {
		lines = append(lines, memoGist(memo))
	}
	for _, decision := range others {
		if line := decisionGist(decision); len(decision.Cites) == 0 && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		return ""
	}
	return "\nDecisions that apply (recorded notes; keep to them):\n" + strings.Join(lines, "")
}
