package cook

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// pythonPath puts a worktree's Python code first on the import path. An editable install points at
// the user's checkout, so the tests would otherwise pass on code that no step has touched.
func pythonPath(root string) []string {
	has := func(patterns ...string) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool {
			found, _ := fs.Glob(os.DirFS(root), pattern)
			return len(found) > 0
		})
	}
	if !has("pyproject.toml", "setup.py", "setup.cfg") {
		return nil
	}
	first := root
	if has("src/*.py", "src/*/*.py", "src/*/*/__init__.py") {
		first = filepath.Join(root, "src")
	}
	if rest := os.Getenv("PYTHONPATH"); rest != "" {
		first += string(os.PathListSeparator) + rest
	}
	return []string{"PYTHONPATH=" + first}
}
