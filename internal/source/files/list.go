package files

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"cairn/internal/base/config"
	"cairn/internal/base/git"
	"cairn/internal/base/parallel"
)

// Entry is one file that counts.
type Entry struct {
	Path string
	Stat StatInfo
}

// ByPath orders entries.
func ByPath(a, b Entry) int { return strings.Compare(a.Path, b.Path) }

// Listing is the files that count, and what to watch to know that it still holds. Both are in path order.
type Listing struct {
	Files   []Entry
	Watches []Watch
	// Folders are those that Files covers. Watches always covers the whole tree.
	Folders []string
	// Notices are remarks for the user.
	Notices []string
}

// dependencyFolders are left out where there is no repository to say what belongs to the project.
var dependencyFolders = []string{
	"node_modules", "bower_components", "__pycache__", "site-packages", ".venv", ".tox", ".nox", ".mypy_cache",
	".pytest_cache", ".ruff_cache", ".gradle", ".next", ".hg", ".svn",
}

// lister gathers one listing.
type lister struct {
	*Tree
	Listing
	start time.Time
	// folders holds the real folders that are not ignored.
	folders map[string]bool
	// outside holds the absolute paths of the other files that decide what is ignored.
	outside []string
}

// area is a folder that one run of git lists: the root, a submodule, or a repository inside a plain folder.
type area struct {
	// dir is relative to the root.
	dir string
	// repo is nil in a plain folder, where args lend git an empty repository.
	repo *git.Repo
	args []string
	// only narrows the listing to some folders.
	only []string
}

func (t *Tree) newLister(folders ...string) *lister {
	return &lister{Tree: t, Listing: Listing{Folders: folders}, start: time.Now(), folders: map[string]bool{".": true}}
}

// ListAgain lists the folders that Moved gave for some watches, or everything where git cannot list those alone.
func (t *Tree) ListAgain(ctx context.Context, folders []string, watches []Watch) (Listing, error) {
	if t.Repo == nil || t.Repo.Top != t.Root || slices.Contains(folders, ".") ||
		slices.ContainsFunc(folders, t.inOtherRepository) {
		return t.List(ctx)
	}
	l := t.newLister(folders...)
	if err := l.list(ctx, area{dir: ".", repo: t.Repo, only: folders}); err != nil {
		return t.List(ctx) // It says what went wrong, and does without git if it must.
	}
	l.Files = slices.DeleteFunc(l.Files, func(e Entry) bool { return !t.Settings.Counts(e.Path) })
	slices.SortFunc(l.Files, ByPath)
	l.watch()
	l.keepWatches(watches)
	return l.Listing, nil
}

func (t *Tree) inOtherRepository(dir string) bool {
	return dir != "." && (Stat(t.abs(dir+"/.git")).Kind != Missing || t.inOtherRepository(Dir(dir)))
}

// List asks git which files count, so that its ignore rules hold to the letter.
func (t *Tree) List(ctx context.Context) (Listing, error) {
	l := t.newLister(".")
	err := l.listRoot(ctx)
	if errors.Is(err, git.ErrMissing) {
		l.Notices = append(l.Notices, "git is not on PATH, so ignore files are not read; install git")
		err = l.walk(".")
	}
	if err != nil {
		return Listing{}, err
	}
	listed := len(l.Files)
	l.Files = slices.DeleteFunc(l.Files, func(e Entry) bool { return !t.Settings.Counts(e.Path) })
	if listed > 0 && len(l.Files) == 0 {
		l.Notices = append(l.Notices, "index.include and index.exclude in "+config.FileName+" leave no file to index")
	}
	slices.SortFunc(l.Files, ByPath)
	l.watch()
	return l.Listing, nil
}

func (l *lister) listRoot(ctx context.Context) error {
	if l.Repo != nil {
		err := l.list(ctx, area{dir: ".", repo: l.Repo})
		if refused, ok := errors.AsType[*git.Error](err); ok {
			l.Notices = append(l.Notices, refused.Error()+"; reading the folder as if it were outside git")
			l.Files = nil
		} else if err != nil || len(l.Files) > 0 || l.Repo.Top == l.Root {
			return err
		}
		// A root that an enclosing repository ignores is a plain folder too.
	}
	empty, err := emptyRepository()
	if err != nil {
		return err
	}
	defer os.RemoveAll(empty)
	return l.list(ctx, area{dir: ".", args: []string{"--git-dir=" + empty, "--work-tree=."}})
}

func emptyRepository() (string, error) {
	dir, err := os.MkdirTemp("", "cairn-git-")
	if err != nil {
		return "", err
	}
	in := func(name string) string { return filepath.Join(dir, name) }
	return dir, errors.Join(
		os.Mkdir(in("objects"), 0o700), os.Mkdir(in("refs"), 0o700), os.Mkdir(in("info"), 0o700),
		os.WriteFile(in("HEAD"), []byte("ref: refs/heads/main\n"), 0o600),
		os.WriteFile(in("info/exclude"), []byte(strings.Join(dependencyFolders, "/\n")+"/\n"), 0o600),
	)
}

func (l *lister) git(ctx context.Context, a area, input []byte, args ...string) ([]string, error) {
	out, err := git.Pipe(ctx, l.abs(a.dir), input, slices.Concat(a.args, args)...)
	return git.Fields(out), err
}

func (t *Tree) abs(file string) string { return filepath.Join(t.Root, filepath.FromSlash(file)) }

func (l *lister) list(ctx context.Context, a area) error {
	var names, untracked, setting []string
	listFiles := func(option string) ([]string, error) {
		args := []string{"--literal-pathspecs", "ls-files", "-z", "--others", "--exclude-standard", option, "--"}
		return l.git(ctx, a, nil, append(args, a.only...)...)
	}
	var runs parallel.Group
	runs.Go(func() (err error) {
		names, err = listFiles("--cached")
		return err
	})
	runs.Go(func() (err error) {
		setting, _ = l.git(ctx, a, nil, "config", "-z", "--path", "--get", "core.excludesFile")
		untracked, err = listFiles("--directory")
		return err
	})
	if err := runs.Wait(); err != nil {
		return err
	}
	l.outside = append(l.outside, ignoreSources(l.abs(a.dir), a.repo, setting)...)
	var nested []area
	for _, dir := range l.add(a, names) {
		if repo := git.At(l.abs(dir)); repo != nil {
			nested = append(nested, area{dir: dir, repo: repo})
		} else { // Git does not call a folder untracked while it tracks a file of that name.
			untracked = append(untracked, strings.TrimPrefix(dir, a.dir+"/")+"/")
		}
	}
	if err := l.addEmptyFolders(ctx, a, untracked); err != nil {
		return err
	}
	for _, inner := range nested {
		err := l.list(ctx, inner)
		if refused, ok := errors.AsType[*git.Error](err); ok {
			l.Notices = append(l.Notices, inner.dir+" is left out: "+refused.Error())
		} else if err != nil {
			return err
		}
	}
	return nil
}

// add takes the names that git listed, and returns the folders among them: repositories, and files that were replaced.
func (l *lister) add(a area, names []string) (folders []string) {
	slices.Sort(names)
	names = slices.Compact(names) // A file in conflict is listed once for each side.
	if a.repo == nil {
		names = withoutVirtualEnvs(names)
	}
	entries := make([]Entry, 0, len(names))
	for _, name := range names {
		// Git ends the name of an untracked repository with a slash, and does not count its files.
		name, untracked := strings.CutSuffix(name, "/")
		if a.dir != "." {
			name = a.dir + "/" + name
		}
		if !filepath.IsLocal(name) || l.Owns(name) || !l.realFolder(Dir(name)) ||
			untracked && a.repo != nil && l.realFolder(name) {
			continue
		}
		entries = append(entries, Entry{Path: name})
	}
	l.Stat(
		len(entries),
		func(i int) string { return entries[i].Path },
		func(i int, info StatInfo) { entries[i].Stat = info },
	)
	for _, entry := range entries {
		switch entry.Stat.Kind {
		case Missing:
		case Folder:
			l.folders[entry.Path] = true
			if entry.Path != a.dir {
				folders = append(folders, entry.Path)
			}
		default:
			l.Files = append(l.Files, entry)
		}
	}
	return folders
}

// realFolder records dir and those above it. Git still lists tracked files whose folder has become a link.
func (l *lister) realFolder(dir string) bool {
	isReal, known := l.folders[dir]
	if !known {
		if l.realFolder(Dir(dir)) {
			info, err := os.Lstat(l.abs(dir))
			isReal = err == nil && info.IsDir()
		}
		l.folders[dir] = isReal
	}
	return isReal
}

const virtualEnvMark = "pyvenv.cfg"

func withoutVirtualEnvs(names []string) []string {
	var envs []string
	for _, name := range names {
		if dir, ok := strings.CutSuffix(name, "/"+virtualEnvMark); ok {
			envs = append(envs, dir)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool {
		return slices.ContainsFunc(envs, func(env string) bool { return Under(name, env) })
	})
}

// addEmptyFolders finds the folders that hold no counted file yet are not ignored, since one may
// appear there. Git names only the topmost untracked ones, so this descends a level at a time.
func (l *lister) addEmptyFolders(ctx context.Context, a area, untracked []string) error {
	var level []string
	for _, name := range untracked {
		if dir, ok := strings.CutSuffix(name, "/"); ok && !l.Owns(path.Join(a.dir, dir)) {
			level = append(level, path.Clean(dir))
		}
	}
	for len(level) > 0 {
		var next, unknown []string
		for _, dir := range level {
			for _, sub := range l.subfolders(a, dir) {
				if l.folders[path.Join(a.dir, sub)] {
					next = append(next, sub)
				} else {
					unknown = append(unknown, sub)
				}
			}
		}
		unknown, err := l.notIgnored(ctx, a, unknown)
		if err != nil {
			return err
		}
		level = slices.Concat(next, unknown)
	}
	return nil
}

// subfolders records a folder of an area and returns those in it, unless its contents never count.
func (l *lister) subfolders(a area, dir string) []string {
	full := path.Join(a.dir, dir)
	l.folders[full] = true
	entries, _ := os.ReadDir(l.abs(full))
	var subs []string
	for _, entry := range entries {
		if dir != "." && (entry.Name() == ".git" || entry.Name() == virtualEnvMark && a.repo == nil) {
			return nil
		}
		if entry.IsDir() && entry.Name() != ".git" && !l.Owns(path.Join(full, entry.Name())) {
			subs = append(subs, path.Join(dir, entry.Name()))
		}
	}
	return subs
}

func (l *lister) notIgnored(ctx context.Context, a area, dirs []string) ([]string, error) {
	if len(dirs) == 0 {
		return nil, nil
	}
	// The "./" keeps a name that starts with a colon from being read as pathspec magic.
	input := "./" + strings.Join(dirs, "\x00./") + "\x00"
	ignored, err := l.git(ctx, a, []byte(input), "check-ignore", "-z", "--stdin", "--no-index")
	if err != nil && !git.Exited(err, 1) {
		return nil, err
	}
	slices.Sort(ignored)
	return slices.DeleteFunc(dirs, func(dir string) bool {
		_, found := slices.BinarySearch(ignored, "./"+dir)
		return found
	}), nil
}

// walk lists a folder with no help from git.
func (l *lister) walk(dir string) error {
	entries, err := os.ReadDir(l.abs(dir))
	if err != nil && dir == "." {
		return err
	}
	l.folders[dir] = true
	if dir != "." && slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == virtualEnvMark }) {
		return nil
	}
	var names []string
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		switch {
		case entry.Name() == ".git" || l.Owns(name):
		case !entry.IsDir():
			names = append(names, name)
		case !slices.Contains(dependencyFolders, entry.Name()):
			if err := l.walk(name); err != nil {
				return err
			}
		}
	}
	l.add(area{dir: "."}, names)
	return nil
}
