package render

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"cairn/internal/analysis/memory"
	"cairn/internal/analysis/memory/capture"
	"cairn/internal/analysis/memory/document"
	"cairn/internal/analysis/runs"
	"cairn/internal/project/tokens"
)

// Resume is what a new conversation needs. Notes, decisions and finished tasks are newest first.
type Resume struct {
	Handoff   *document.Handoff    `json:"handoff"`
	Focus     string               `json:"focus"`
	Progress  document.Tasks       `json:"progress"`
	NextSteps []string             `json:"next_steps"`
	Slices    []memory.SliceStatus `json:"slices"`
	Decisions []memory.Decision    `json:"decisions"`
	Notes     []string             `json:"notes"`
	// Runs are the runs of cook that were interrupted.
	Runs []runs.State `json:"runs"`
	// Conversations is what hooks captured of the latest ones.
	Conversations []capture.Work `json:"conversations"`
	// Omitted counts the entries that did not fit, by kind.
	Omitted map[string]int `json:"omitted"`
	Tokens  int            `json:"tokens"`

	text string
}

// Empty reports whether the memory holds nothing to resume from.
func (a *Resume) Empty() bool { return a.text == "" && len(a.Omitted) == 0 }

// Text implements Answer.
func (a *Resume) Text() string {
	if a.Empty() {
		return "nothing to resume\n"
	}
	return a.text
}

// resumeLine is an entry's text, and what puts the entry into the JSON form.
type resumeLine struct {
	text string
	keep func()
}

// resumeGroup is the entries of one kind, of which a first part is taken.
type resumeGroup struct {
	kind  string
	count int
	next  func() resumeLine
	// waiting is the entry that did not fit at the last try.
	waiting *resumeLine
	taken   []string
}

func (g *resumeGroup) take(room int) (used int) {
	for len(g.taken) < g.count {
		if g.waiting == nil {
			g.waiting = new(g.next())
		}
		cost := tokens.Estimate(g.waiting.text)
		if cost > room-used {
			break
		}
		g.waiting.keep()
		g.taken = append(g.taken, g.waiting.text)
		g.waiting = nil
		used = used + cost
	}
	return used
}

func groupOf[T any](kind string, items []T, line func(T) resumeLine) *resumeGroup {
	g := &resumeGroup{kind: kind, count: len(items)}
	g.next = func() resumeLine { return line(items[len(g.taken)]) }
	return g
}

// NewResume fits where the work stands into a budget of tokens; 0 is none. Each kind of entry first
// gets a share, so that a thousand of one cannot crowd out the next; what is left goes by urgency.
func NewResume(s memory.Summary, interrupted []runs.State, budget int) *Resume {
	a := &Resume{Omitted: map[string]int{}}
	if budget == 0 {
		budget = math.MaxInt32
	}
	nextDecision, stop := iter.Pull(s.Decisions)
	defer stop()
	decisions := &resumeGroup{kind: "decisions", count: s.DecisionCount, next: func() resumeLine {
		d, _ := nextDecision()
		return resumeLine{decisionGist(d), func() { a.Decisions = append(a.Decisions, d) }}
	}}
	groups := slices.Insert(a.groups(s, decisions, budget), 2, groupOf("interrupted runs", interrupted, func(run runs.State) resumeLine {
		return resumeLine{entry("run ", RunLine(run)+"; go on with: cairn cook --resume "+run.SessionID), func() { a.Runs = append(a.Runs, run) }}
	}))

	room := budget - min(budget/5, tokens.Estimate(omittedLine(groups)))
	room -= groups[0].take(room)
	const share = 5
	for _, most := range []int{budget / share, budget} {
		for _, g := range groups[1:] {
			if g.kind != "handoff lines" || a.Handoff != nil {
				room -= g.take(min(room, most))
			}
		}
	}
	omitted := 0
	for _, g := range groups {
		a.text += strings.Join(g.taken, "")
		if left := g.count - len(g.taken); left > 0 {
			a.Omitted[strings.ReplaceAll(g.kind, " ", "_")] = left
			omitted = omitted + left
		}
	}
	for _, footer := range []string{omittedLine(groups), fmt.Sprintf("left out: %d\n", omitted)} {
		if omitted > 0 && tokens.Estimate(a.text+footer) <= budget {
			a.text += footer
			break
		}
	}
	a.Tokens = tokens.Estimate(a.text)
	return a
}

func omittedLine(groups []*resumeGroup) string {
	var parts []string
	for _, g := range groups {
		if left := g.count - len(g.taken); left > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", left, g.kind))
		}
	}
	return entry("left out: ", strings.Join(parts, ", "))
}

// groups lists the kinds of entry, most urgent first.
func (a *Resume) groups(s memory.Summary, decisions *resumeGroup, budget int) []*resumeGroup {
	// A token is some four bytes, so this holds one text to about an eighth of the budget.
	line := func(label, text string, keep func(string)) resumeLine {
		text = shorten(text, max(budget/2, gistSize/2))
		return resumeLine{entry(label, text), func() { keep(text) }}
	}
	list := func(kind, label string, texts []string, into *[]string) *resumeGroup {
		return groupOf(kind, texts, func(text string) resumeLine {
			return line(label, text, func(kept string) { *into = append(*into, kept) })
		})
	}
	one := func(kind, label, text string, into *string) *resumeGroup {
		return groupOf(kind, []string{text}[:min(1, len(text))], func(text string) resumeLine {
			return line(label, text, func(kept string) { *into = kept })
		})
	}
	newest := func(texts []string) []string {
		texts = slices.Clone(texts)
		slices.Reverse(texts)
		return texts
	}
	head, details := a.handoffLines(s, budget)
	same := func(l resumeLine) resumeLine { return l }
	latest := min(1, len(s.Conversations))
	score := s.Tasks.QualityScore
	if s.Quality.Latest != nil {
		score = cmp.Or(s.Quality.Latest.Score(), score)
	}
	return []*resumeGroup{
		groupOf("handoff", head, same), groupOf("handoff lines", details, same),
		list("blockers", "blocked: ", s.Tasks.Blockers, &a.Progress.Blockers),
		one("focus", "focus: ", s.Context.Focus, &a.Focus), one("story", "story: ", s.Tasks.Story, &a.Progress.Story),
		groupOf("captured lines", a.capturedLines(s.Conversations[:latest]), same),
		list("next steps", "next: ", s.Context.NextSteps, &a.NextSteps),
		list("pending", "pending: ", s.Tasks.Pending, &a.Progress.Pending),
		groupOf("slices", s.Slices, func(slice memory.SliceStatus) resumeLine {
			return resumeLine{entry("slice ", sliceText(slice)), func() { a.Slices = append(a.Slices, slice) }}
		}),
		decisions,
		list("notes", "note: ", newest(s.Context.Notes), &a.Notes),
		one("quality", "quality: ", score, &a.Progress.QualityScore),
		groupOf("earlier captured lines", a.capturedLines(s.Conversations[latest:]), same),
		list("done", "done: ", newest(s.Tasks.Completed), &a.Progress.Completed),
	}
}

// handoffLines returns the handoff with its notes, and then what else it says that the documents do not.
func (a *Resume) handoffLines(s memory.Summary, budget int) (head, details []resumeLine) {
	if s.Handoff == nil {
		return nil, nil
	}
	h := *s.Handoff
	kept := h
	kept.Summary = ""
	kept.NextActions = nil
	kept.Blockers = nil
	kept.Files = nil
	agents := "to " + gist(h.To)
	if Writer(h.From) != "" {
		agents = "from " + gist(h.From) + " " + agents
	}
	title := entry("handoff ", fmt.Sprintf("%s, %s", agents, h.Time.UTC().Format("2006-01-02 15:04Z")))
	for len(kept.Notes) > gistSize/4 && tokens.Estimate(title+entry("  notes: ", kept.Notes)) > budget/2 {
		kept.Notes = shorten(kept.Notes, len(kept.Notes)*3/4)
	}
	if kept.Notes != h.Notes {
		details = append(details, resumeLine{"  the rest is in " + Path(h.Path) + "\n", func() {}})
	}
	if h.Summary != "" && h.Summary != s.Context.Focus {
		details = append(details, resumeLine{entry("  was on: ", gist(h.Summary)), func() { kept.Summary = gist(h.Summary) }})
	}
	live := map[string]bool{}
	for _, text := range slices.Concat(s.Context.NextSteps, s.Tasks.Pending, s.Tasks.Completed, s.Tasks.Blockers) {
		live[text] = true
	}
	add := func(label string, texts []string, into *[]string) {
		for _, text := range texts {
			if !live[text] {
				details = append(details, resumeLine{entry(label, gist(text)), func() { *into = append(*into, gist(text)) }})
			}
		}
	}
	// A handoff that Cairn wrote here repeats the documents, and what they have dropped since is done.
	if !h.Derived || filepath.IsAbs(h.Path) {
		add("  blocked: ", h.Blockers, &kept.Blockers)
		add("  next: ", h.NextActions, &kept.NextActions)
	}
	add("  file: ", h.Files, &kept.Files)
	return []resumeLine{{title + entry("  notes: ", kept.Notes), func() { a.Handoff = &kept }}}, details
}
