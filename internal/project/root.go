package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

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
