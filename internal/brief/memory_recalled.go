package brief

import (
	"fmt"
	"slices"
	"strings"

	"cairn/internal/memory"
	"cairn/internal/memory/cite"
	"cairn/internal/tokens"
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
	if cites := append(stale, fresh...); len(cites) > gistCites {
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
	// Omitted counts those that bear on it too, and were left out.
	Omitted int
}

// Fit keeps the best memos whose text fits in a number of tokens.
func (r Recalled) Fit(budget int) Recalled {
	fitted := Recalled{Omitted: r.Omitted}
	for _, memo := range r.Memos {
		if cost := tokens.Estimate(memoGist(memo)); cost <= budget {
			fitted.Memos, budget = append(fitted.Memos, memo), budget-cost
		} else {
			fitted.Omitted++
		}
	}
	return fitted
}

// Text is one line for each memo.
func (r Recalled) Text() (text string) {
	for _, memo := range r.Memos {
		text += memoGist(memo)
	}
	return text
}

// Decisions returns the memos that are decisions.
func (r Recalled) Decisions() (decisions []memory.Decision) {
	for _, memo := range r.Memos {
		if memo.Decision != nil {
			decisions = append(decisions, *memo.Decision)
		}
	}
	return decisions
}

// Knowledge returns the other memos. Each is a *memory.Edge or a *memory.Flow.
func (r Recalled) Knowledge() (knowledge []any) {
	for _, memo := range r.Memos {
		if memo.Edge != nil {
			knowledge = append(knowledge, memo.Edge)
		} else if memo.Flow != nil {
			knowledge = append(knowledge, memo.Flow)
		}
	}
	return knowledge
}
