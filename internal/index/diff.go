package index

import (
	"context"
	"slices"
	"sync"

	"cairn/internal/base/trace"
	"cairn/internal/source/files"
)

// diff is how the tree differs from the catalog. Taking one writes nothing.
type diff struct {
	// generation is that of the catalog that it was taken against.
	generation int
	// listing is set when the files had to be listed again.
	listing *files.Listing
	// maybeChanged are the files that are new or may have changed, in path order, with their stat data now.
	maybeChanged []files.Entry
	gone         []string
}

func (s *diff) empty() bool { return s.listing == nil && len(s.maybeChanged) == 0 }

func (x *Index) diff(ctx context.Context) (*diff, error) {
	defer trace.Step("compare the files with the index")()
	s := &diff{generation: x.generation}
	moved := []string{"."}
	if x.root == x.tree.Root {
		moved = x.tree.Moved(x.watches)
	}
	if !slices.Contains(moved, ".") && !x.restat(s, moved) {
		moved = []string{"."}
	}
	if len(moved) == 0 {
		return s, nil
	}
	listing, err := x.tree.ListAgain(ctx, moved, x.watches)
	if err != nil {
		return nil, err
	}
	s.listing = &listing
	s.maybeChanged = slices.DeleteFunc(s.maybeChanged, func(e files.Entry) bool {
		return files.UnderAny(e.Path, listing.Folders)
	})
	var stored []*File
	for i := range x.files {
		if files.UnderAny(x.files[i].Path, listing.Folders) {
			stored = append(stored, &x.files[i])
		}
	}
	for _, entry := range listing.Files {
		for len(stored) > 0 && stored[0].Path < entry.Path {
			s.gone = append(s.gone, stored[0].Path)
			stored = stored[1:]
		}
		known := len(stored) > 0 && stored[0].Path == entry.Path
		if !known || x.mustRead(stored[0], entry.Stat) {
			s.maybeChanged = append(s.maybeChanged, entry)
		}
		if known {
			stored = stored[1:]
		}
	}
	for i := range stored {
		s.gone = append(s.gone, stored[i].Path)
	}
	slices.SortFunc(s.maybeChanged, files.ByPath)
	return s, nil
}

// mustRead reports whether a file may have changed, or its parse timed out. A timeout may be due to a
// paused or busy machine, so every sync that can wait tries again.
func (x *Index) mustRead(f *File, now files.StatInfo) bool {
	return f.unread || f.Stat != now || f.Skip == files.SkipSlow && !x.NoWait
}

// restat compares the stat data of every known file. It reports false if one outside the moved folders is no
// longer a file.
func (x *Index) restat(s *diff, moved []string) bool {
	var guard sync.Mutex
	x.tree.Stat(len(x.files), func(i int) string { return x.files[i].Path }, func(i int, info files.StatInfo) {
		if file := &x.files[i]; x.mustRead(file, info) && !files.UnderAny(file.Path, moved) {
			guard.Lock()
			defer guard.Unlock()
			s.maybeChanged = append(s.maybeChanged, files.Entry{Path: file.Path, Stat: info})
		}
	})
	slices.SortFunc(s.maybeChanged, files.ByPath)
	return !slices.ContainsFunc(
		s.maybeChanged,
		func(e files.Entry) bool { return e.Stat.Kind == files.Missing || e.Stat.Kind == files.Folder },
	)
}
