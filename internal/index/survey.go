package index

import (
	"context"
	"slices"
	"sync"

	"cairn/internal/scan"
)

// survey is how the tree differs from the catalog. Taking one writes nothing.
type survey struct {
	// generation is that of the catalog that it was taken against.
	generation int
	// listing is set when the files had to be listed again.
	listing *scan.Listing
	// suspects are the files that are new or may have changed, in path order, with their stamps now.
	suspects []scan.Entry
	gone     []string
}

func (s *survey) empty() bool { return s.listing == nil && len(s.suspects) == 0 }

func (x *Index) survey(ctx context.Context) (*survey, error) {
	s := &survey{generation: x.generation}
	if x.root == x.tree.Root && x.tree.Holds(x.watches) && x.restat(s) {
		return s, nil
	}
	listing, err := x.tree.List(ctx)
	if err != nil {
		return nil, err
	}
	s.listing, s.suspects = &listing, nil
	stored := x.files
	for _, entry := range listing.Files {
		for len(stored) > 0 && stored[0].Path < entry.Path {
			s.gone, stored = append(s.gone, stored[0].Path), stored[1:]
		}
		known := len(stored) > 0 && stored[0].Path == entry.Path
		if !known || stored[0].suspect(entry.Stamp) {
			s.suspects = append(s.suspects, entry)
		}
		if known {
			stored = stored[1:]
		}
	}
	for i := range stored {
		s.gone = append(s.gone, stored[i].Path)
	}
	return s, nil
}

func (f *File) suspect(now scan.Stamp) bool { return f.unread || f.Stamp != now }

// restat compares the stamp of every known file. It reports false if one is no longer a file.
func (x *Index) restat(s *survey) bool {
	var guard sync.Mutex
	x.tree.Stat(len(x.files), func(i int) string { return x.files[i].Path }, func(i int, stamp scan.Stamp) {
		if file := &x.files[i]; file.suspect(stamp) {
			guard.Lock()
			defer guard.Unlock()
			s.suspects = append(s.suspects, scan.Entry{Path: file.Path, Stamp: stamp})
		}
	})
	slices.SortFunc(s.suspects, scan.ByPath)
	return !slices.ContainsFunc(s.suspects, func(e scan.Entry) bool { return e.Stamp.Kind == scan.Missing || e.Stamp.Kind == scan.Folder })
}
