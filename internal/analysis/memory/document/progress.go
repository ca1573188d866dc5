package document

import (
	"slices"
	"strings"

	"cairn/internal/analysis/memory/md"
)

const progressTemplate = `# Development Progress Summary

**Last Updated:**
**Current Story:** No active story
**Quality Score:** Not assessed

## Completed Tasks
- No tasks completed yet

## Pending Tasks
- No pending tasks

## Blockers
- No blockers identified
`

// CurrentStory is the label of the story that was started last.
const CurrentStory = "Current Story"

var (
	currentStory = field{label: CurrentStory, empty: "No active story"}
	qualityScore = field{label: "Quality Score", empty: "Not assessed"}
)

// Tasks is what progress-summary.md says.
type Tasks struct {
	Story        string   `json:"story"`
	QualityScore string   `json:"quality_score"`
	Completed    []string `json:"completed"`
	Pending      []string `json:"pending"`
	Blockers     []string `json:"blockers"`
}

// ReadTasks reads progress-summary.md. A pending task that was ticked where it stands is completed.
func ReadTasks(doc *md.Doc) Tasks {
	tasks := Tasks{currentStory.get(doc), qualityScore.get(doc), Completed.Texts(doc), []string{}, []string{}}
	for _, e := range Pending.Entries(doc) {
		if isTicked(e) {
			tasks.Completed = append(tasks.Completed, e.Text)
		} else {
			tasks.Pending = append(tasks.Pending, e.Text)
		}
	}
	for _, e := range Blockers.Entries(doc) {
		if !isTicked(e) {
			tasks.Blockers = append(tasks.Blockers, e.Text)
		}
	}
	return tasks
}

func isTicked(e md.Entry) bool {
	text := strings.TrimLeft(e.Raw, "-*+0123456789.) \t")
	return strings.HasPrefix(text, "[x]") || strings.HasPrefix(text, "[X]") || strings.HasPrefix(text, "✅")
}

// Reopen takes out the ticked entries that have one of the texts, so that they can be added again.
func (l *List) Reopen(doc *md.Doc, texts []string) {
	l.Remove(doc, func(e md.Entry) bool {
		return isTicked(e) && slices.ContainsFunc(texts, func(text string) bool { return Same(e.Text, text) })
	})
}

// SetStory names the current story. The tasks of other stories stay.
func SetStory(doc *md.Doc, story string) { currentStory.set(doc, story) }

// SetQualityScore records the latest assessment's score.
func SetQualityScore(doc *md.Doc, score string) { qualityScore.set(doc, score) }

// Complete moves a task to the completed list. Where two stories have the task, it takes the current one's.
func Complete(doc *md.Doc, text string) {
	same := slices.DeleteFunc(Pending.Entries(doc), func(e md.Entry) bool { return !Same(e.Text, text) })
	if len(same) == 0 {
		if !Completed.Has(doc, text) {
			Completed.Add(doc, text, "")
		}
		return
	}
	story := md.Tag(currentStory.get(doc))
	task := same[max(0, slices.IndexFunc(same, func(e md.Entry) bool { return parseTag(e.Tag).title == story }))]
	Pending.Remove(doc, func(e md.Entry) bool { return e == task })
	if !slices.ContainsFunc(Completed.Entries(doc), func(e md.Entry) bool {
		return e.Text == task.Text && e.Tag == task.Tag
	}) {
		Completed.Add(doc, task.Text, task.Tag)
	}
}
