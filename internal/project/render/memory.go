package render

import (
	"cmp"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"cairn/internal/analysis/memory"
	"cairn/internal/analysis/memory/cite"
	"cairn/internal/analysis/memory/document"
)

// entry prints a label and a remembered text, or nothing for an empty one. Further lines are
// indented, so that no text can pass for another entry.
func entry(label, text string) string {
	if text == "" {
		return ""
	}
	return label + strings.ReplaceAll(Visible(text), "\n", "\n    ") + "\n"
}

func entries(label string, texts []string) string {
	var out strings.Builder
	for _, text := range texts {
		out.WriteString(entry(label, text))
	}
	return out.String()
}

// shorten cuts text to about limit bytes, and marks the cut.
func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return strings.TrimSpace(text[:limit]) + "…"
}

func day(date string) string {
	if at, ok := document.ParseTime(date); ok {
		return at.Format(time.DateOnly)
	}
	return date
}

func citeText(state cite.State) string {
	text := Path(state.Ref().String())
	if state.MovedFrom != "" {
		text += " (was " + Path(state.MovedFrom) + ")"
	}
	if state.Freshness.Stale() {
		text += " [" + string(state.Freshness) + "]"
	}
	return text
}

func citesText(states []cite.State, separator string) string {
	texts := make([]string, len(states))
	for i, state := range states {
		texts[i] = citeText(state)
	}
	return strings.Join(texts, separator)
}

func decisionHead(d memory.Decision) string {
	marks := d.Status
	if d.SupersededBy != "" {
		marks += " by " + d.SupersededBy
	}
	if d.Freshness != cite.Uncited {
		marks += ", " + string(d.Freshness)
	}
	if d.Archived {
		marks += ", archived"
	}
	return entry("", strings.TrimSpace(fmt.Sprintf("%s #%d %s [%s] %s %s", d.ID, d.Number, d.Title, marks, day(d.Date), Writer(d.Agent))))
}

// Writer is a writer's name for people to read, and "" for one who gave none.
func Writer(name string) string {
	if name == document.Unknown {
		return ""
	}
	return name
}

// what is the decision's text, unless it only repeats the title.
func what(d memory.Decision) string {
	if d.Decision.Decision == d.Title {
		return ""
	}
	return d.Decision.Decision
}

func decisionText(d memory.Decision) string {
	return decisionHead(d) + entry("  decision: ", what(d)) + entry("  rationale: ", d.Rationale) + entry("  context: ", d.Context) +
		entry("  alternatives: ", d.Alternatives) + entry("  impact: ", d.Impact) + entry("  cites: ", citesText(d.Cites, ", "))
}

// Decided is the answer of decide.
type Decided memory.Decided

// Text implements Answer.
func (a Decided) Text() string {
	return fmt.Sprintf("decision %d is %s, in %s\n", a.Number, a.ID, Path(a.File)) + entry("it supersedes ", a.Supersedes)
}

// Decisions is a list of decisions, oldest first.
type Decisions struct {
	Decisions []memory.Decision `json:"decisions"`
	// Omitted counts the older ones beyond the limit.
	Omitted int `json:"omitted"`
}

// Text implements Answer.
func (a Decisions) Text() string {
	var out strings.Builder
	if a.Omitted > 0 {
		fmt.Fprintf(&out, "(%s left out)\n", Count(a.Omitted, "older decision"))
	}
	for _, d := range a.Decisions {
		out.WriteString(decisionText(d))
	}
	return cmp.Or(out.String(), "no decisions\n")
}

// Revised is a decision after it was confirmed or deprecated.
type Revised struct {
	Decision memory.Decision `json:"decision"`
}

// Text implements Answer.
func (a Revised) Text() string {
	return decisionHead(a.Decision) + entry("  cites: ", citesText(a.Decision.Cites, ", "))
}

// Noted is the shared context. After a write its text only sums it up.
type Noted memory.Noted

// Text implements Answer.
func (a Noted) Text() string {
	text := entry("focus: ", a.Focus) + entries("next: ", a.NextSteps)
	if a.Wrote {
		return text + "saved; " + Count(len(a.Notes), "note") + " in all\n"
	}
	return cmp.Or(text+entries("note: ", a.Notes), "no notes\n")
}

// Progress is the progress summary. After a write its text only counts the finished tasks.
type Progress memory.Progress

// Text implements Answer.
func (a Progress) Text() string {
	text := entry("story: ", a.Story) + entry("quality: ", a.QualityScore) + entries("blocked: ", a.Blockers) + entries("pending: ", a.Pending)
	if a.Wrote {
		return text + "saved; " + Count(len(a.Completed), "task") + " done\n"
	}
	return cmp.Or(text+entries("done: ", a.Completed), "no progress recorded\n")
}

// Quality is the history of assessments.
type Quality memory.Quality

// recentAssessments is how many assessments the text shows.
const recentAssessments = 10

// Text implements Answer.
func (a Quality) Text() string {
	if a.Latest == nil {
		return "no assessments\n"
	}
	text := entry("", fmt.Sprintf("latest: %s; trend: %s; %s", cmp.Or(a.Latest.Score(), "no score"), a.Trend, Count(len(a.History), "assessment")))
	for i := len(a.History) - 1; i >= max(0, len(a.History)-recentAssessments); i-- {
		one := a.History[i]
		line := strings.TrimSpace(day(one.Date) + " " + Writer(one.Agent))
		for _, part := range [][2]string{{"story", one.Story}, {"overall", one.Overall}, {"audit", one.AuditScore}, {"patterns", one.PatternCompliance}, {"debt", one.DebtScore}} {
			if part[1] != "" {
				line += "; " + part[0] + " " + part[1]
			}
		}
		text += entry("", line) + entry("  details: ", one.Details)
	}
	return text
}

// HandedOff is the answer of handoff.
type HandedOff memory.HandedOff

// Text implements Answer.
func (a HandedOff) Text() string { return "handoff written to " + Path(a.Path) + "\n" }

// Session is one session that was started or ended.
type Session struct {
	Session memory.Session `json:"session"`
}

// Text implements Answer.
func (a Session) Text() string {
	if a.Session.Active {
		return entry("session ", a.Session.ID+" started")
	}
	return entry("session ", a.Session.ID+" ended")
}

// Sessions lists the sessions that have not ended.
type Sessions struct {
	Sessions []memory.Session `json:"sessions"`
}

// Text implements Answer.
func (a Sessions) Text() (text string) {
	for _, s := range a.Sessions {
		state := "dead"
		if s.Active {
			state = "active"
		}
		text += entry("", fmt.Sprintf("%s %s [%s] last seen %s", s.ID, s.Agent, state, s.LastSeen))
	}
	return cmp.Or(text, "no sessions\n")
}

// Found is the answer of a search of the memory.
type Found memory.Found

// Text implements Answer.
func (a Found) Text() string {
	var out strings.Builder
	for _, d := range a.Decisions {
		out.WriteString(decisionText(d))
	}
	for _, e := range a.Edges {
		out.WriteString(edgeText(e))
	}
	for _, f := range a.Flows {
		out.WriteString(flowText(f))
	}
	for _, hit := range a.Entries {
		out.WriteString(entry(hit.Kind+": ", hit.Text))
	}
	return cmp.Or(out.String(), "nothing in the memory matches\n")
}
