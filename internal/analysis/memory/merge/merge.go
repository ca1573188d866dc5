// Package merge joins two versions of a memory document entry by entry, given the version that both
// came from. It touches no disk.
package merge

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"cairn/internal/analysis/memory/document"
	"cairn/internal/analysis/memory/md"
)

// Policy says what becomes of an entry that each side changed in its own way.
type Policy int

const (
	// Strict reports every such entry. The merged text is then of no use.
	Strict Policy = iota
	// Mark puts git's conflict markers around the two texts. Branches work on different things as a
	// rule, so a different focus or story is no conflict: both foci stay, and the later story.
	Mark
	// KeepBoth is Mark with no markers: the other side's value stays under a label that says so.
	KeepBoth
)

// Conflict is an entry that the two sides changed differently. A side that deleted it has "".
type Conflict struct {
	Section string `json:"section"`
	Field   string `json:"field,omitempty"`
	Ours    string `json:"ours"`
	Theirs  string `json:"theirs"`
}

// Merge returns the merged text, encoded as ours is.
func Merge(base, ours, theirs []byte, policy Policy) ([]byte, []Conflict) {
	result := md.Parse(ours)
	other := md.Parse(theirs)
	if len(result.Sections) == 0 && len(base) == 0 {
		return theirs, nil
	}
	// Where each side made the file, a value that is still the template's is no change.
	if template := document.TemplateOf(result); len(base) == 0 && bytes.Equal(template, document.TemplateOf(other)) {
		base = template
	}
	ourTime, _ := document.ParseTime(document.Updated(result))
	theirTime, _ := document.ParseTime(document.Updated(other))
	m := merger{policy: policy, theirsLater: theirTime.After(ourTime), own: map[*md.Section]int{}}
	for i, s := range result.Sections {
		m.own[s] = i + 1
	}
	start := md.Parse(base)
	finished := finishedTasks(start, result, other)
	sections := m.nodes(tree(start.Sections), tree(result.Sections), tree(other.Sections))

	result.Sections = nil
	for i, s := range sections {
		if i > 0 && m.own[s] > 1 && m.own[s] == m.own[sections[i-1]]+1 && strings.HasSuffix(sections[i-1].Body, "\n") {
			result.Sections = append(result.Sections, s) // Neighbours as before: the spacing stays too.
		} else {
			result.Adopt(s)
		}
	}
	if !slices.ContainsFunc(sections, func(s *md.Section) bool { return strings.Contains(s.Body, markOurs) }) {
		document.Pending.Remove(result, func(e md.Entry) bool { return finished[[2]string{e.Text, e.Tag}] })
		document.Tidy(result)
	}
	return result.Bytes(), m.conflicts
}

type merger struct {
	policy      Policy
	theirsLater bool
	// own gives the place of each of our sections, from 1.
	own       map[*md.Section]int
	conflicts []Conflict
}

// node is a section with the deeper ones below it.
type node struct {
	// sections starts with the node's own.
	sections []*md.Section
	key      string
	// isRecord is set for an entry of a log, and byID if it has an id field.
	isRecord, byID bool
}

func tree(sections []*md.Section) []node {
	var nodes []node
	start := 0
	level := 0
	for i, s := range sections {
		key, byID := document.Record(s)
		if key == "" && level > 0 && s.Level > level {
			nodes[len(nodes)-1].sections = sections[start : i+1]
			continue
		}
		n := node{sections: sections[i : i+1], key: "record " + key, isRecord: key != "", byID: byID}
		start = i
		level = s.Level
		switch {
		case n.isRecord:
		case s.Level == 0:
			n.key = "preamble"
		case s.Level == 1 && (i == 0 || sections[i-1].Level == 0):
			n.key = "title"
			level = 0
		default:
			n.key = "section " + cmp.Or(md.Name(s.Title), s.Title)
		}
		nodes = append(nodes, n)
	}
	return nodes
}

// plain drops the differences that are no change: line ends, and space at the end.
func plain(raw string) string {
	return strings.TrimRight(strings.ReplaceAll(raw, "\r\n", "\n"), " \t\n")
}

func (n *node) text() string {
	if n == nil {
		return ""
	}
	return plain(md.Join(n.sections))
}

func (n *node) all() []*md.Section {
	if n == nil {
		return nil
	}
	return n.sections
}

func (m *merger) nodes(base, ours, theirs []node) (merged []*md.Section) {
	for _, t := range align(base, ours, theirs, func(n *node) string { return n.key }) {
		switch choice := t.choose((*node).text); {
		case choice == takeOurs:
			merged = append(merged, t.ours.all()...)
		case choice == takeTheirs:
			merged = append(merged, t.theirs.all()...)
		case t.ours == nil || t.theirs == nil:
			merged = append(merged, m.deletedAndChanged(t)...)
		case t.base == nil && t.ours.isRecord && !t.ours.byID:
			merged = append(append(merged, t.ours.sections...), t.theirs.sections...) // Two entries with one title.
		default:
			merged = append(merged, m.node(t)...)
		}
	}
	return merged
}

// deletedAndChanged keeps the changed entry under every policy: the choice is then the user's.
func (m *merger) deletedAndChanged(t trio[node]) []*md.Section {
	kept := cmp.Or(t.ours, t.theirs).sections
	if document.Archived.Is(kept[0]) {
		return kept
	}
	m.conflicts = append(m.conflicts, Conflict{Section: kept[0].Title, Ours: t.ours.text(), Theirs: t.theirs.text()})
	if m.policy == Mark {
		return []*md.Section{{Body: marked(t.ours.text(), t.theirs.text())}}
	}
	if document.IsDecision(kept[0]) {
		kept[0].SetLine("Status"+otherSide, "deleted, or retired and archived; see `cairn decisions --archived`")
	}
	return kept
}

func (m *merger) node(t trio[node]) []*md.Section {
	base := &md.Section{}
	below := []*md.Section(nil)
	if t.base != nil {
		base = t.base.sections[0]
		below = t.base.sections[1:]
	}
	ours := t.ours.sections[0]
	theirs := t.theirs.sections[0]
	m.body(base, ours, theirs, t.ours.isRecord)
	heads := trio[md.Section]{base, ours, theirs}
	switch heads.choose(func(s *md.Section) string { return s.Title }) {
	case takeTheirs:
		ours.Head = ours.Local(plain(theirs.Head) + "\n")
		ours.Title = theirs.Title
	case differ:
		if t.base != nil && t.ours.isRecord {
			m.conflicts = append(m.conflicts, Conflict{ours.Title, "title", ours.Title, theirs.Title})
			ours.SetLine("Title"+otherSide, theirs.Title)
		}
	}
	return append([]*md.Section{ours}, m.nodes(tree(below), tree(t.ours.sections[1:]), tree(t.theirs.sections[1:]))...)
}
