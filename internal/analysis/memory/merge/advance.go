package merge

import (
	"slices"

	"cairn/internal/analysis/memory/document"
	"cairn/internal/analysis/memory/md"
)

// Advance returns the base to merge from, given each side's versions since git's own, oldest first and ending in the
// present one. A squash or a cherry-pick copies entries to another branch and leaves the merge base behind, so an
// entry that one side has since finished would look like the other's addition. Where one side's entry is in a state
// that the other has passed through, that state is the true base.
func Advance(base []byte, ours, theirs [][]byte) []byte {
	if len(ours) == 0 || len(theirs) == 0 || len(ours)+len(theirs) == 2 {
		return base
	}
	start := base
	if len(start) == 0 {
		start = document.TemplateOf(md.Parse(ours[0]))
	}
	doc := md.Parse(start)
	first := document.Parts(doc)
	ourStates := statesOf(first, ours)
	theirStates := statesOf(first, theirs)
	shared := map[document.PartKey]string{}
	for key, ahead := range ourStates {
		behind := theirStates[key]
		if len(ahead) < len(behind) {
			ahead, behind = behind, ahead
		}
		if len(behind) > 1 && len(behind) < len(ahead) && slices.Contains(ahead, behind[len(behind)-1]) {
			shared[key] = behind[len(behind)-1]
		}
	}
	if len(shared) == 0 {
		return base
	}
	document.SetParts(doc, shared)
	return doc.Bytes()
}

// statesOf lists the texts that each changed entry has had, from the base on. "" is its absence.
func statesOf(base map[document.PartKey]string, versions [][]byte) map[document.PartKey][]string {
	states := map[document.PartKey][]string{}
	last := base
	for _, version := range versions {
		next := document.Parts(md.Parse(version))
		for _, parts := range []map[document.PartKey]string{last, next} {
			for key := range parts {
				seen := states[key]
				if seen == nil {
					seen = []string{lineOf(base[key])}
				}
				if now := lineOf(next[key]); now != seen[len(seen)-1] {
					states[key] = append(seen, now)
				}
			}
		}
		last = next
	}
	return states
}

// lineOf gives raw text one way of ending.
func lineOf(raw string) string {
	if raw == "" {
		return ""
	}
	return plain(raw) + "\n"
}

// finishedTasks returns the tasks that one side completed and the other merely added. Even with no history to go by,
// they are not pending.
func finishedTasks(base *md.Doc, sides ...*md.Doc) map[[2]string]bool {
	finished := map[[2]string]bool{}
	for _, side := range sides {
		done := tasksOf(document.Completed, side)
		for task := range tasksOf(document.Pending, side) {
			delete(done, task) // It was added again after it was done.
		}
		for task := range done {
			finished[task] = true
		}
	}
	for task := range tasksOf(document.Completed, base) {
		delete(finished, task)
	}
	return finished
}

func tasksOf(list *document.List, doc *md.Doc) map[[2]string]bool {
	tasks := map[[2]string]bool{}
	for _, e := range list.Entries(doc) {
		tasks[[2]string{e.Text, e.Tag}] = true
	}
	return tasks
}
