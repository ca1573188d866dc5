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
	task := same[max(0, slices.IndexFunc(same, func(e md.Entry) bool { return e.Tag == story }))]
	Pending.Remove(doc, func(e md.Entry) bool { return e == task })
	if !slices.ContainsFunc(Completed.Entries(doc), func(e md.Entry) bool { return e.Text == task.Text && e.Tag == task.Tag }) {
		Completed.Add(doc, task.Text, task.Tag)
	}
}

// Story is a story file's title and checkboxes.
type Story struct {
	Title      string
	Done, Open []string
}

// ReadStory reads the checkboxes under a story's Tasks heading, or all of them if none are there.
func ReadStory(data []byte) Story {
	doc := md.Parse(data)
	var story, all Story
	for i, s := range doc.Sections {
		name := md.Name(s.Title)
		if all.Title == "" && s.Level == 1 {
			all.Title = md.Printable(s.Title)
		}
		all.scan(s)
		if len(story.Done)+len(story.Open) == 0 && strings.HasPrefix(name, "task") {
			for _, part := range doc.Group(i, func(*md.Section) bool { return false }) {
				story.scan(part)
			}
		}
	}
	if len(story.Done)+len(story.Open) == 0 {
		return all
	}
	story.Title = all.Title
	return story
}

func (s *Story) scan(section *md.Section) {
	for text, checked := range section.Checkboxes() {
		if checked {
			s.Done = append(s.Done, text)
		} else {
			s.Open = append(s.Open, text)
		}
	}
}

// Follow makes the lists agree with the story's checkboxes. Its tasks are tagged with its title,
// so that another story's task of the same name is left alone.
func Follow(doc *md.Doc, story Story) {
	tag := md.Tag(story.Title)
	for l, texts := range map[*List][]string{Completed: story.Done, Pending: story.Open} {
		l.Remove(doc, func(e md.Entry) bool {
			if e.Tag == "" && l == Pending {
				return slices.Contains(story.Open, e.Text) || slices.Contains(story.Done, e.Text)
			}
			return e.Tag == tag && !slices.Contains(texts, e.Text)
		})
	}
	follow := func(l *List, texts []string) {
		have := map[string]int{}
		for _, e := range l.Entries(doc) {
			if e.Tag == tag {
				have[e.Text]++
			}
		}
		for _, text := range texts {
			if have[text] == 0 {
				l.Add(doc, text, tag)
			}
			have[text]++
		}
	}
	follow(Completed, story.Done)
	follow(Pending, story.Open)
}
