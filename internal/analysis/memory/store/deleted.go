package store

import (
	"path"

	"cairn/internal/analysis/memory/document"
)

// deletion judges an absent document. One that git took away, with a branch or by a commit, is not damaged.
func (s *Store) deletion(kind document.Kind) damage {
	name := s.Path(kind.Path)
	committed := s.History.Committed(name)
	var latest []byte
	versions, _ := s.versions(kind)
	for i := 0; i < len(versions) && latest == nil; i++ {
		latest, _ = s.load(&versions[i])
	}
	switch {
	// A version that git holds too is no newer than the commit, which a pull or a checkout may have brought.
	case len(committed) > 0 && (len(latest) == 0 || s.History.Holds(name, latest)):
		return damage{Deleted, committed}
	case len(latest) > 0 && (len(committed) > 0 || !s.History.EverHad(name)):
		return damage{Deleted, latest}
	}
	return damage{}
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
