package merge

import (
	"slices"
	"strings"

	"cairn/internal/analysis/memory/cite"
	"cairn/internal/analysis/memory/document"
	"cairn/internal/analysis/memory/md"
)

const otherSide = " (other side)"

func blockKey(b *md.Block) string {
	if b.Kind == md.Labelled {
		return "\x00" + strings.ToLower(b.Label)
	}
	return blockText(b)
}

func blockText(b *md.Block) string {
	if b == nil {
		return ""
	}
	return plain(b.Raw)
}

// blocks cuts a section for merging. Among notes a bold label is just text, which may well repeat.
func blocks(s *md.Section, isRecord bool) ([]md.Block, string) {
	if isRecord {
		return s.FieldBlocks()
	}
	all, tail := s.Blocks()
	if document.Notes.Is(s) {
		for i := range all {
			if all[i].Kind == md.Labelled {
				all[i].Kind = md.Prose
			}
		}
	}
	return all, tail
}

// body merges the text of a section into ours.
func (m *merger) body(base, ours, theirs *md.Section, isRecord bool) {
	baseBlocks, _ := blocks(base, isRecord)
	ourBlocks, tail := blocks(ours, isRecord)
	theirBlocks, _ := blocks(theirs, isRecord)
	aligned := align(baseBlocks, ourBlocks, theirBlocks, blockKey)
	if m.policy == Strict {
		m.checkRewritten(ours, baseBlocks, aligned)
	}
	var merged []md.Block
	for _, t := range aligned {
		block := t.ours
		switch t.choose(blockText) {
		case takeTheirs:
			block = t.theirs
		case differ:
			block = m.field(ours, t, isRecord)
		}
		if block == nil {
			continue
		}
		next := *block
		if block != t.ours {
			next.Lead = ours.Local(block.Lead)
			next.Raw = ours.Local(block.Raw)
			if t.ours == nil && next.Kind == md.Prose && next.Lead == "" && block == &theirBlocks[0] &&
				len(merged) > 0 {
				next.Lead = ours.Local("\n") // Two paragraphs must not run into one.
			}
		}
		merged = append(merged, next)
	}
	ours.SetBlocks(merged, tail)
}

// field settles a field that the sides changed differently.
func (m *merger) field(section *md.Section, t trio[md.Block], isRecord bool) *md.Block {
	kept := t.ours
	if kept == nil {
		kept = t.theirs
	}
	if document.Volatile(kept.Label) || m.policy != Strict && strings.EqualFold(kept.Label, document.CurrentStory) {
		later := m.theirsLater
		if isRecord {
			later = blockText(t.theirs) > blockText(t.ours)
		}
		if later && t.theirs != nil {
			return t.theirs
		}
		return kept
	}
	ours := blockText(t.ours)
	theirs := blockText(t.theirs)
	if kept.Label == document.LabelCites && sameRefs(ours, theirs) {
		return kept // Only the fingerprints differ, and the next read tells whether ours still hold.
	}
	m.conflicts = append(m.conflicts, Conflict{section.Title, kept.Label, ours, theirs})
	both := *kept
	if m.policy == Mark {
		both.Raw = marked(ours, theirs)
	} else if t.ours != nil && t.theirs != nil {
		both.Raw = ours + "\n" + strings.Replace(theirs, t.theirs.Label, t.theirs.Label+otherSide, 1) + "\n"
	}
	return &both
}

func sameRefs(ours, theirs string) bool {
	citations := func(field string) []cite.Citation {
		return cite.Parse(strings.TrimPrefix(field, "**"+document.LabelCites+":**"))
	}
	return slices.EqualFunc(citations(ours), citations(theirs), func(a, b cite.Citation) bool { return a.Ref == b.Ref })
}

// checkRewritten reports free text that both sides replaced, each with its own. Keeping both would
// lose nothing, but neither writer meant the result.
func (m *merger) checkRewritten(section *md.Section, base []md.Block, aligned []trio[md.Block]) {
	kept := map[*md.Block]bool{}
	var ours, theirs []string
	for _, t := range aligned {
		kept[t.base] = true
		switch {
		case t.base != nil:
		case t.theirs == nil && t.ours.Kind == md.Prose:
			ours = append(ours, blockText(t.ours))
		case t.ours == nil && t.theirs.Kind == md.Prose:
			theirs = append(theirs, blockText(t.theirs))
		}
	}
	rewritten := document.Focus.Is(section)
	for i := range base {
		rewritten = rewritten || !kept[&base[i]] && base[i].Kind == md.Prose && !document.IsPlaceholder(base[i].Raw)
	}
	if rewritten && len(ours) > 0 && len(theirs) > 0 {
		m.conflicts = append(m.conflicts, Conflict{
			Section: section.Title, Ours: strings.Join(ours, "\n"), Theirs: strings.Join(theirs, "\n"),
		})
	}
}
