package render

import (
	"cairn/internal/project/tokens"
)

// The modes of context.
const (
	PointTrace  = "point-trace"
	FocusedScan = "focused-scan"
	BroadScan   = "broad-scan"
	FullScan    = "full-scan"
)

// DefaultBudget is the size of an answer, in tokens, when none is asked for.
const DefaultBudget = 2000

// Findings is all that a context answer could say, before the budget.
type Findings struct {
	Mode string
	// HasTask is unset for a map of the project or of a module.
	HasTask    bool
	Confidence string
	// Files are best first; Beyond counts those past the limit.
	Files  []File
	Beyond int
	// Recalled is what the memory holds on the files or the task.
	Recalled Recalled
	// Outlines are the files that a module or a map shows, whatever the task.
	Outlines []File
	Focus
	Overview
	HealthSummary
}

// Context is the answer of context: the part of the Findings that fits the budget.
type Context struct {
	Mode       string `json:"mode"`
	Budget     int    `json:"budget"`
	Tokens     int    `json:"tokens"`
	Confidence string `json:"confidence"`
	Files      []File `json:"files"`
	Decisions  []any  `json:"decisions"`
	Knowledge  []any  `json:"knowledge"`
	// Omitted counts what was left out, by sort.
	Omitted map[string]int `json:"omitted"`
	Focus
	Overview
	HealthSummary

	text string
}

// Text implements Answer.
func (a *Context) Text() string { return a.text }

// The urgency of each sort of line. An item's place in its list adds a fraction.
const (
	urgentLead = iota
	urgentFirstFiles
	urgentMemory
	urgentFiles
	urgentDetails
	urgentMore
)

// FitContext keeps the most useful findings that the budget holds.
func FitContext(found *Findings, budget int) *Context {
	a := &Context{Mode: found.Mode, Budget: budget, Confidence: found.Confidence}
	d := &draft{}
	if found.HasTask {
		a.draftMatches(d, found)
	}
	switch {
	case found.Module != "":
		a.draftFocus(d, found)
	case found.Stack != nil:
		a.draftOverview(d, &found.Overview, found.Mode == FullScan)
		a.draftOutlines(d, d.heading(nil, "\nKey files:"), found.Outlines, urgentFiles+0.3)
	}
	a.draftStanding(d, found.HealthSummary)
	d.draftRecalled(found.Recalled, budget, &a.Decisions, &a.Knowledge)
	a.text, a.Omitted = d.fit(budget, found.Recalled.beyond(map[string]int{"file": found.Beyond}))
	a.Tokens = tokens.Estimate(a.text)
	return a
}
