package document

import (
	"strings"

	"cairn/internal/analysis/memory/md"
)

// Story is a story file's title and checkboxes.
type Story struct {
	Title string
	// File is from the root. The reader of the file fills it in.
	File       string
	Done, Open []string
}

// ReadStory reads the checkboxes under a story's Task headings, or all of them if none are there.
func ReadStory(data []byte) Story {
	var story, all Story
	taskLevel := 0 // Of the Task heading that the section is under.
	for _, s := range md.Parse(data).Sections {
		if all.Title == "" && s.Level == 1 {
			all.Title = md.Printable(s.Title)
		}
		if s.Level <= taskLevel {
			taskLevel = 0
		}
		name := md.Name(s.Title)
		if taskLevel == 0 && (strings.HasPrefix(name, "task") || strings.HasPrefix(name, "subtask")) {
			taskLevel = s.Level
		}
		all.scan(s)
		if taskLevel > 0 {
			story.scan(s)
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

// storyTag says which story a task came from. Early versions of Cairn stored no file.
type storyTag struct{ title, file string }

const fileMark = " | from "

func parseTag(tag string) storyTag {
	title, file, _ := strings.Cut(tag, fileMark)
	return storyTag{title, file}
}

// Follow makes the lists agree with the story's checkboxes. Its tasks are tagged, so that another story's task of
// the same name is left alone. exists tells a story that was moved from another one with the same title.
func Follow(doc *md.Doc, story Story, exists func(file string) bool) {
	tag := md.Tag(story.Title + fileMark + story.File)
	wanted := map[*List]map[string]bool{Completed: setOf(story.Done), Pending: setOf(story.Open)}
	listed := func(text string) bool { return wanted[Completed][text] || wanted[Pending][text] }
	earlier := earlierTags(doc, parseTag(tag), listed, exists)
	follow := func(l *List, texts []string) {
		l.Remove(doc, func(e md.Entry) bool {
			if e.Tag == tag {
				return !wanted[l][e.Text]
			}
			return earlier[e.Tag] || e.Tag == "" && l == Pending && listed(e.Text)
		})
		have := map[string]bool{}
		for _, e := range l.Entries(doc) {
			have[e.Text] = have[e.Text] || e.Tag == tag
		}
		var added strings.Builder
		for _, text := range texts {
			if !have[text] {
				added.WriteString(md.ItemText(l.marker+text, tag))
			}
			have[text] = true
		}
		if added.Len() > 0 {
			l.addRaw(doc, added.String())
		}
	}
	follow(Completed, story.Done)
	follow(Pending, story.Open)
}

// earlierTags finds the tags that a story had before it was retitled or moved. A file that shares no task with what
// it held before is a new story.
func earlierTags(doc *md.Doc, now storyTag, listed, exists func(string) bool) map[string]bool {
	earlier := map[string]bool{}
	for _, e := range append(Completed.Entries(doc), Pending.Entries(doc)...) {
		old := parseTag(e.Tag)
		switch {
		case earlier[e.Tag]:
		case old.file == now.file:
			earlier[e.Tag] = listed(e.Text)
		case old.title == now.title:
			earlier[e.Tag] = old.file == "" || !exists(old.file)
		}
	}
	return earlier
}

func setOf(texts []string) map[string]bool {
	set := make(map[string]bool, len(texts))
	for _, text := range texts {
		set[text] = true
	}
	return set
}
