package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"cairn/internal/base/config"
	"cairn/internal/base/git"
)

// findRoot takes the folder that was named, else the enclosing work tree, else the nearest folder
// with Cairn's files, else the current one.
func findRoot(named, current string) (string, error) {
	if named != "" {
		if !filepath.IsAbs(named) {
			named = filepath.Join(current, named)
		}
		return realFolder(named)
	}
	root, err := realFolder(current)
	if err != nil {
		return "", err
	}
	if repo := git.Find(root); repo != nil && !tooWide(repo.Top) {
		return repo.Top, nil
	}
	for dir := root; !tooWide(dir); dir = filepath.Dir(dir) {
		if hasCairnFiles(dir) {
			return dir, nil
		}
	}
	if tooWide(root) {
		return "", Usagef("%s is not a project; run Cairn inside one, or name it with --root DIR", root)
	}
	return root, nil
}

func realFolder(dir string) (string, error) {
	resolved, err := filepath.EvalSymlinks(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("the folder %s does not exist; give --root an existing one", dir)
	}
	if err != nil {
		return "", fmt.Errorf("cannot open the root: %w", err)
	}
	if info, err := os.Stat(resolved); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is not a folder; give --root the project's folder", dir)
	}
	return resolved, nil
}

// tooWide is true of the home folder and the top of a disk, which nobody means to index by default.
func tooWide(dir string) bool {
	if filepath.Dir(dir) == dir {
		return true
	}
	home, err := os.UserHomeDir()
	if err == nil {
		home, err = filepath.EvalSymlinks(home)
	}
	return err == nil && dir == home
}

func hasCairnFiles(dir string) bool {
	paths := config.Default().Paths
	for _, name := range []string{config.FileName, paths.Index, paths.Memory, paths.Health} {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return true
		}
	}
	return false
}

// Rel turns a path that the user typed into one relative to the root, with slashes; the root itself
// is ".". It starts from the current folder if that is inside the root. The path need not exist.
func (p *Project) Rel(typed string) (string, error) {
	file := typed
	if unquoted, err := strconv.Unquote(typed); err == nil && strings.HasPrefix(typed, `"`) {
		file = unquoted // Answers quote odd paths this way.
	}
	if filepath.IsAbs(file) {
		file = p.throughLinks(filepath.Clean(file))
	} else {
		file = p.fromCurrent(file)
	}
	rel, ok := p.inside(file)
	if !ok {
		return "", Usagef("%s is outside the project; give a path under %s", typed, p.Root)
	}
	return filepath.ToSlash(rel), nil
}

// fromCurrent falls back to the root for a path that exists only there, so that a path from an
// answer can be passed back from any folder.
func (p *Project) fromCurrent(file string) string {
	fromRoot := filepath.Join(p.Root, file)
	current := p.throughLinks(p.options.Dir)
	if _, ok := p.inside(current); !ok {
		return fromRoot
	}
	joined := filepath.Join(current, file)
	if _, err := os.Lstat(joined); err != nil {
		if _, err := os.Lstat(fromRoot); err == nil {
			return fromRoot
		}
	}
	return joined
}

// throughLinks respells a path that reaches the root by way of a link.
func (p *Project) throughLinks(file string) string {
	if _, ok := p.inside(file); ok {
		return file
	}
	for dir := file; filepath.Dir(dir) != dir; dir = filepath.Dir(dir) {
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			return resolved + file[len(dir):]
		}
	}
	return file
}

func (p *Project) inside(file string) (string, bool) {
	rel, err := filepath.Rel(p.Root, file)
	return rel, err == nil && filepath.IsLocal(rel)
}
