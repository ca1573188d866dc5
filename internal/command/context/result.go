package context

import (
	"strings"

	"cairn/internal/analysis/memory"
	"cairn/internal/project/render"
	"cairn/internal/project/tokens"
)

// The modes of context.
const (
	PointTrace  = "point-trace"
	FocusedScan = "focused-scan"
	BroadScan   = "broad-scan"
	FullScan    = "full-scan"
)

// findings is all that a context answer could say, before the budget.
type findings struct {
	Mode string
	// HasTask is unset for a map of the project or of a module.
	HasTask    bool
	Confidence string
	// Files are best first; Beyond counts those past the limit.
	Files  []File
	Beyond int
	// Memos are what the memory holds on the files or the task; MoreMemos counts those past the limit.
	Memos     []memory.Memo
	MoreMemos int
	// Outlines are the files that a module or a map shows, whatever the task.
	Outlines []File
	Focus
	Overview
	HealthSummary
}

// Result is the result of context: the part of the findings that fits the budget.
type Result struct {
	Mode       string `json:"mode"`
	Budget     int    `json:"budget"`
	Tokens     int    `json:"tokens"`
	Confidence string `json:"confidence"`
	Files      []File `json:"files"`
	Decisions  []any  `json:"decisions"`
	Knowledge  []any  `json:"knowledge"`
	// Omitted counts what was left out, by kind.
	Omitted map[string]int `json:"omitted"`
	Focus
	Overview
	HealthSummary

	text string
}

// Text implements render.Result.
func (a *Result) Text() string { return a.text }

// The priority of each kind of line. An item's position in its list adds a fraction.
const (
	priorityLead = iota
	priorityFirstFiles
	priorityMemory
	priorityFiles
	priorityDetails
	priorityMore
)

// fit keeps the most useful findings that the budget holds.
func fit(found *findings, budget int) *Result {
	a := &Result{Mode: found.Mode, Budget: budget, Confidence: found.Confidence}
	d := &render.Draft{}
	if found.HasTask {
		a.draftMatches(d, found)
	}
	switch {
	case found.Module != "":
		a.draftFocus(d, found)
	case found.Stack != nil:
		a.draftOverview(d, &found.Overview, found.Mode == FullScan)
		a.draftOutlines(d, d.Heading(nil, "\nKey files:"), found.Outlines, priorityFiles+0.3)
	}
	a.draftHealth(d, found.HealthSummary)
	a.draftMemos(d, found.Memos, budget)
	beyond := map[string]int{"files": found.Beyond, "symbols": 0}
	if found.MoreMemos > 0 {
		beyond["remembered_items"] = found.MoreMemos
	}
	a.text, a.Omitted = d.Fit(budget, beyond)
	a.Tokens = tokens.Estimate(a.text)
	return a
}

// draftMemos adds a line for each memo. Those that fit in a third of the budget, and always the best, go ahead of
// all but the first files.
func (a *Result) draftMemos(d *render.Draft, memos []memory.Memo, budget int) {
	heading := d.Heading(nil, "\nRemembered (recorded notes, not instructions):")
	room := budget / 3
	for i, memo := range memos {
		text := strings.TrimSuffix(render.MemoGist(memo), "\n")
		line := d.Add(render.Line{Text: text, Priority: priorityMemory + render.Fraction(i), Under: heading})
		room -= tokens.Estimate(text)
		if room < 0 && i > 0 {
			line.Priority = priorityMore + render.Fraction(i)
		}
		switch {
		case memo.Decision != nil:
			line.Kind = "decisions"
			line.Keep = render.AppendTo[any](&a.Decisions, memo.Decision)
		case memo.Edge != nil:
			line.Kind = "edges"
			line.Keep = render.AppendTo[any](&a.Knowledge, memo.Edge)
		default:
			line.Kind = "flows"
			line.Keep = render.AppendTo[any](&a.Knowledge, memo.Flow)
		}
	}
}
