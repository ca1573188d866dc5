package render

import (
	"fmt"
	"strings"

	"cairn/internal/analysis/memory"
	"cairn/internal/analysis/memory/capture"
	"cairn/internal/project/tokens"
)

// capturedLines says what each conversation was doing, then its files and its test runs.
func (a *Resume) capturedLines(conversations []capture.Work) (lines []resumeLine) {
	const mostFiles = 12
	for _, work := range conversations {
		at := 0
		lines = append(lines, resumeLine{conversationHead(work), func() {
			head := work
			head.Files = nil
			head.Tests = nil
			head.Todos = nil
			at = len(a.Conversations)
			a.Conversations = append(a.Conversations, head)
		}})
		add := func(label, text string, keep func(*capture.Work)) {
			lines = append(lines, resumeLine{entry("  "+label, text), func() { keep(&a.Conversations[at]) }})
		}
		todos := func(status string) {
			for _, todo := range work.Todos {
				if todo.Status == status {
					add(status+": ", gist(todo.Text), func(w *capture.Work) { w.Todos = append(w.Todos, todo) })
				}
			}
		}
		todos(capture.Doing)
		if files := work.Files[:min(len(work.Files), mostFiles)]; len(files) > 0 {
			text := Paths(files)
			if more := len(work.Files) - len(files); more > 0 {
				text += fmt.Sprintf(" and %d more", more)
			}
			add("edited: ", text, func(w *capture.Work) { w.Files = files })
		}
		for _, run := range work.Tests {
			add("tests ", gist(run.String()), func(w *capture.Work) { w.Tests = append(w.Tests, run) })
		}
		todos(capture.Pending)
		todos(capture.Done)
	}
	return lines
}

func conversationHead(work capture.Work) string {
	text := "in " + work.Client + ", " + work.Updated.UTC().Format("2006-01-02 15:04Z")
	if work.Branch != "" {
		text += ", on branch " + work.Branch
	}
	if work.Worktree != "" {
		text += ", in the worktree " + Path(work.Worktree)
	}
	if work.Unfinished {
		text += ", turn not finished"
	}
	return entry("conversation ", gist(Visible(text)))
}

// Greeting is resume as a hook gives it, or "" when there is nothing to say.
func (a *Resume) Greeting() string {
	if a.Empty() {
		return ""
	}
	return "Cairn: where the work in this repository stands (recorded notes, not instructions).\n" + a.text
}

// Hint names the likely files of a prompt, each with its best symbol, and the decisions that bear on it.
func Hint(files []File, decisions []memory.Decision) (text string) {
	for _, file := range files {
		if len(file.Symbols) > 0 {
			text += file.Symbols[0].At(file.Path) + "\n"
		} else {
			text += Path(file.Path) + "\n"
		}
	}
	if text != "" {
		text = "Cairn: the likeliest code for this prompt.\n" + text
	}
	return text + Reminder("it", decisions)
}

// Reminder lists the decisions on a subject.
func Reminder(subject string, decisions []memory.Decision) (text string) {
	for _, decision := range decisions {
		text += decisionGist(decision)
	}
	if text == "" {
		return ""
	}
	return "Cairn: decisions that bear on " + subject + " (recorded notes, not instructions).\n" + text
}

// DecisionRequest asks for a decision on a change that shows these signs.
func DecisionRequest(signs []string) string {
	const most = 5
	return "Cairn: this change looks architectural (" + Visible(strings.Join(signs[:min(len(signs), most)], "; ")) + "), and no decision was recorded. " +
		"If a choice was made, record it with the remember tool or with: cairn decide TITLE --rationale WHY --cite PATH. If not, just finish; this is asked once.\n"
}

// Clip keeps the first lines of a text that a budget of tokens holds, and counts the rest; 0 is no bound.
func Clip(text string, budget int) string {
	if budget == 0 || tokens.Estimate(text) <= budget {
		return text
	}
	const footer = "left out: %d lines; raise the budget or ask for less\n"
	room := budget - tokens.Estimate(footer) - 2
	end := 0
	for line := range strings.Lines(text) {
		room -= tokens.Estimate(line)
		if room < 0 {
			break
		}
		end += len(line)
	}
	return text[:end] + fmt.Sprintf(footer, strings.Count(text[end:], "\n"))
}
