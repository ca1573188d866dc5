package store

import (
	"bytes"
	"path"

	"cairn/internal/analysis/memory/document"
)

// earlierTexts returns the texts that a document may be restored from, best first. Versions are not kept by branch, so
// they count only as far back as they lead to the checked-out commit's text. If they lead to another commit's, a
// switch of branch or a pull has come since, and they are a last resort.
func (s *Store) earlierTexts(kind document.Kind) [][]byte {
	name := s.Path(kind.Path)
	committed := s.History.Committed(name)
	var texts [][]byte
	versions, _ := s.versions(kind)
	for i := range versions {
		text, _ := s.load(&versions[i])
		if len(text) == 0 {
			continue
		}
		if bytes.Equal(text, committed) {
			break
		}
		texts = append(texts, text)
		if committed != nil && s.History.Holds(name, text) {
			return append([][]byte{committed}, texts...)
		}
	}
	if len(committed) > 0 {
		texts = append(texts, committed)
	}
	return texts
}

// deletion judges an absent document. One that git took away, with a branch or by a commit, is not damaged.
func (s *Store) deletion(kind document.Kind) damage {
	name := s.Path(kind.Path)
	texts := s.earlierTexts(kind)
	if len(texts) == 0 || len(s.History.Committed(name)) == 0 && s.History.EverHad(name) {
		return damage{}
	}
	return damage{Deleted, texts[0]}
}

// leftTraces spares readers a call of git for each document that was never written. A deleted one
// leaves versions, or an empty folder, which git never does.
func (s *Store) leftTraces(kind document.Kind) bool {
	if versions, _ := s.versions(kind); len(versions) > 0 {
		return true
	}
	folder := s.Path(path.Dir(kind.Path))
	if _, err := s.Root.Stat(folder); err != nil {
		return false
	}
	entries, _ := s.Root.List(folder)
	return len(entries) == 0
}
