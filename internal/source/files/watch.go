package files

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"cairn/internal/base/config"
	"cairn/internal/base/git"
)

// Watch is a folder or file whose change can change which files count.
type Watch struct {
	// Path is relative to the root, or absolute for git's own files and settings.
	Path string
	Stat StatInfo
	// Names hashes a folder's entries. Editors save by renaming, which moves the stat data but not this.
	Names uint64
	// Unsure is set when it changed too near the listing to know which came first.
	Unsure bool
}

// ignoreSources names the files outside dir that decide what git counts in it.
func ignoreSources(dir string, repo *git.Repo, excludesFile []string) []string {
	home, _ := os.UserHomeDir()
	settings := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git")
	files := []string{
		filepath.Join(home, ".gitconfig"),
		os.Getenv("GIT_CONFIG_GLOBAL"),
		filepath.Join(settings, "config"),
		filepath.Join(settings, "ignore"),
	}
	for _, file := range excludesFile {
		if !filepath.IsAbs(file) {
			file = filepath.Join(dir, file)
		}
		files = append(files, file)
	}
	if repo != nil {
		files = append(
			files,
			filepath.Join(repo.Dir, "index"),
			filepath.Join(repo.Common, "config"),
			filepath.Join(repo.Common, "info", "exclude"),
		)
		for len(dir) > len(repo.Top) {
			dir = filepath.Dir(dir)
			files = append(files, filepath.Join(dir, ".gitignore"))
		}
	}
	return slices.DeleteFunc(files, func(file string) bool { return !filepath.IsAbs(file) })
}

// watch records the state of every folder and ignore file that the listing rests on.
func (l *lister) watch() {
	watches := []Watch{{Path: config.FileName}}
	for dir, isReal := range l.folders {
		if isReal {
			watches = append(watches, Watch{Path: dir}, Watch{Path: path.Join(dir, ".gitignore")})
		}
	}
	l.Stat(len(watches), func(i int) string { return watches[i].Path }, func(i int, info StatInfo) {
		w := &watches[i]
		if info.Kind == Folder {
			// Stat it again after the read, so that an entry made meanwhile leaves it unsure.
			w.Names = l.hashNames(w.Path)
			info = Stat(l.abs(w.Path))
		}
		w.Stat = info
	})
	watches = slices.DeleteFunc(watches, func(w Watch) bool { return w.Stat.Kind == Missing })
	for _, file := range l.outside {
		watches = append(watches, Watch{Path: file, Stat: Stat(file)})
	}
	for i := range watches {
		// Cairn's own writes keep the index's folder in motion; its entries still show a change.
		watches[i].Unsure = !watches[i].Stat.Settled(l.start) && !Under(watches[i].Path, path.Dir(l.Own.Index))
	}
	slices.SortFunc(watches, func(a, b Watch) int { return strings.Compare(a.Path, b.Path) })
	l.Watches = slices.Compact(watches)
}

func (t *Tree) hashNames(dir string) uint64 {
	folder, err := os.OpenFile(t.abs(dir), os.O_RDONLY|openFlags, 0)
	if err != nil {
		return 0
	}
	defer folder.Close()
	entries, _ := folder.ReadDir(-1)
	sum := uint64(1)
	for _, entry := range entries {
		if name := entry.Name(); name[0] != '.' && dir != path.Dir(t.Own.Index) || !t.Owns(path.Join(dir, name)) {
			sum += xxh3.HashStringSeed(name, uint64(entry.Type()))
		}
	}
	return sum
}

// Moved returns the folders that must be listed again for a listing with these watches to be right: none, those whose
// entries changed, or the root. It renews in place the stat data of each folder that changed but kept its entries.
func (t *Tree) Moved(watches []Watch) (folders []string) {
	if len(watches) == 0 {
		return []string{"."}
	}
	var inside []*Watch
	for i := range watches {
		w := &watches[i]
		if !filepath.IsAbs(w.Path) {
			inside = append(inside, w)
		} else if w.Unsure || Stat(w.Path) != w.Stat {
			return []string{"."}
		}
	}
	moved := make([]bool, len(inside))
	start := time.Now()
	t.Stat(len(inside), func(i int) string { return inside[i].Path }, func(i int, info StatInfo) {
		switch w := inside[i]; {
		case info == w.Stat && !w.Unsure:
		case w.Unsure || info.Kind != Folder || t.hashNames(w.Path) != w.Names:
			moved[i] = true
		case info.Settled(start):
			w.Stat = info
		}
	})
	for i, w := range inside {
		if !moved[i] {
			continue
		}
		folder := w.Path
		if w.Stat.Kind != Folder { // An ignore file, or the settings, rule the folder that they are in.
			folder = Dir(folder)
		}
		if folder == "." || len(folders) == maxMoved {
			return []string{"."}
		}
		if !UnderAny(folder, folders) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// maxMoved is the most folders that git is asked about by name.
const maxMoved = 32

// UnderAny reports whether a path is one of some folders, or lies in one.
func UnderAny(file string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return Under(file, folder) })
}

// keepWatches adds the earlier watches of all that was not listed again. Where both have one, the earlier stays: it has
// seen every change since.
func (l *lister) keepWatches(earlier []Watch) {
	kept := slices.DeleteFunc(slices.Clone(earlier), func(w Watch) bool { return UnderAny(w.Path, l.Folders) })
	kept = append(kept, l.Watches...)
	slices.SortStableFunc(kept, func(a, b Watch) int { return strings.Compare(a.Path, b.Path) })
	l.Watches = slices.CompactFunc(kept, func(a, b Watch) bool { return a.Path == b.Path })
}
