package document

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cairn/internal/analysis/memory/md"
)

const (
	// recentKept is how many of a list's last entries stay, if they fit.
	recentKept = 5
	// smallSection is the size up to which an unknown section stays, whatever the threshold.
	smallSection = 4 << 10
	highestMark  = ", numbers up to "
)

// Taken is what a compaction took out of a document.
type Taken struct {
	// Doc has the layout of the document that it came from.
	Doc     *md.Doc
	Entries int
	highest int
}

// Compact takes from doc all that is not current: active decisions, blockers, open tasks, the focus,
// the next steps and the latest assessment stay.
func Compact(kind Kind, doc *md.Doc, threshold int) Taken {
	title, _, _ := strings.Cut(kind.Template, "\n")
	taken := Taken{Doc: md.Parse([]byte(title + "\n"))}
	space := threshold / 4
	going := map[*md.Section]bool{}
	known := map[*md.Section]bool{}
	mark := func(group []*md.Section, goes bool) {
		for _, s := range group {
			going[s] = goes
			known[s] = true
		}
		if goes {
			taken.Entries++
		}
	}
	switch kind.Name {
	case Decisions.Name:
		for _, d := range ReadDecisions(doc) {
			// An ADR is never written, so its successor is the only record that it was superseded.
			mark(d.Sections, d.Retired() && !strings.HasPrefix(d.Supersedes, ADRPrefix))
			taken.highest = max(taken.highest, d.Number)
		}
	case Quality.Name:
		all := ReadAssessments(doc)
		// Two always stay, since the trend needs them.
		kept := max(2, recent(all, space, func(a Assessment) int { return len(md.Join(a.sections)) }))
		for i, a := range all {
			mark(a.sections, i < len(all)-kept)
		}
	default:
		for _, l := range []*List{KeyDecisions, Notes, Completed} {
			taken.takeOld(l, doc, space)
		}
	}
	for _, l := range lists() {
		for _, s := range l.sections(doc) {
			known[s] = true
		}
	}
	for _, s := range doc.Sections {
		if !known[s] && s.Level > 1 && len(s.Body) > max(space, smallSection) {
			mark([]*md.Section{s}, true)
		}
	}
	for _, s := range doc.Take(going) {
		taken.Doc.Adopt(s)
	}
	return taken
}

// recent counts the last entries that fit in space.
func recent[T any](all []T, space int, size func(T) int) (count int) {
	for _, entry := range slices.Backward(all) {
		space -= size(entry)
		if space < 0 || count == recentKept {
			break
		}
		count++
	}
	return count
}

func (t *Taken) takeOld(l *List, doc *md.Doc, space int) {
	entries := l.Entries(doc)
	old := len(entries) - recent(entries, space, func(e md.Entry) int { return len(e.Raw) })
	if removed := l.Remove(doc, func(md.Entry) bool { old--; return old >= 0 }); len(removed) > 0 {
		t.Doc.Add(2, l.title, md.JoinEntries(removed))
		t.Entries += len(removed)
	}
}

// Summarize leaves a line in doc that says what went to which archive.
func (t Taken) Summarize(doc *md.Doc, archive string) {
	line := fmt.Sprintf("`%s` holds %d older %s", archive, t.Entries,
		map[bool]string{true: "entry", false: "entries"}[t.Entries == 1])
	if t.highest > 0 {
		line += highestMark + strconv.Itoa(t.highest)
	}
	Archived.Add(doc, line, "")
}

// HighestArchived returns the highest number that was in use at any compaction, so that none is given twice.
func HighestArchived(doc *md.Doc) (highest int) {
	for _, line := range Archived.Texts(doc) {
		_, text, _ := strings.Cut(line, highestMark)
		number, _ := strconv.Atoi(text)
		highest = max(highest, number)
	}
	return highest
}

// Restore puts back into doc each entry of the archive that it lacks, and counts them.
func Restore(doc, archive *md.Doc, name string) (restored int) {
	Archived.Remove(doc, func(e md.Entry) bool { return strings.HasPrefix(e.Text, "`"+name+"`") })
	done := map[*md.Section]bool{}
	isRecord := func(s *md.Section) bool { key, _ := Record(s); return key != "" }
	for _, l := range lists() {
		if slices.ContainsFunc(archive.Sections, isRecord) {
			break // In a log, a section such as "Notes" is part of an entry.
		}
		for _, s := range l.sections(archive) {
			done[s] = true
		}
		if l != Focus && l != Archived {
			restored += l.restore(doc, archive)
		}
	}
	have := map[string]int{}
	for _, s := range doc.Sections {
		have[identity(s)]++
	}
	for i, s := range archive.Sections {
		if done[s] || s.Level <= 1 && !isRecord(s) {
			continue
		}
		have[identity(s)]--
		missing := have[identity(s)] < 0
		for _, part := range archive.Group(i, isRecord) {
			done[part] = true
			if missing {
				doc.Adopt(part)
			}
		}
		if missing {
			restored++
		}
	}
	return restored
}

func identity(s *md.Section) string {
	if key, _ := Record(s); key != "" {
		return key
	}
	return s.Title + "\n" + md.Unescape(s.Body)
}

// restore puts the archive's entries ahead of the live ones, which are newer.
func (l *List) restore(doc, archive *md.Doc) int {
	have := map[[2]string]int{}
	for _, e := range l.Entries(doc) {
		have[[2]string{e.Text, e.Tag}]++
	}
	missing := slices.DeleteFunc(l.Entries(archive), func(e md.Entry) bool {
		have[[2]string{e.Text, e.Tag}]--
		return have[[2]string{e.Text, e.Tag}] >= 0
	})
	if len(missing) == 0 {
		return 0
	}
	at := slices.IndexFunc(doc.Sections, l.Is)
	if at < 0 || len(l.Entries(doc)) == 0 {
		l.addRaw(doc, md.JoinEntries(missing))
		return len(missing)
	}
	s := doc.Sections[at]
	first := s.Entries()
	gap := "\n"
	if len(first) > 0 && first[0].IsItem && missing[len(missing)-1].IsItem {
		gap = ""
	}
	s.SetBody(md.JoinEntries(missing) + gap + s.Body)
	return len(missing)
}
