package health

import (
	"path"
	"slices"
	"strings"

	"cairn/internal/analysis/graph"
	"cairn/internal/index"
)

// isBuildScript reports whether a file builds or maintains the project. Nobody expects a test to import it.
func isBuildScript(file string) bool {
	parts := strings.Split(file, "/")
	if len(parts) > 2 && slices.Contains(packageFolders, parts[0]) {
		parts = parts[2:]
	}
	toolFolders := []string{"script", "scripts", "hack", "ci", "buildSrc", "build-logic", "magefiles", "xtask"}
	if len(parts) > 1 && (parts[0][0] == '.' || slices.Contains(toolFolders, parts[0])) {
		return true
	}
	if folder := "/" + path.Dir(file); strings.HasSuffix(folder, "/migrations") ||
		strings.HasSuffix(folder, "/db/migrate") {
		return true
	}
	name := path.Base(file)
	switch stem := strings.ToLower(strings.TrimSuffix(name, path.Ext(name))); {
	case slices.Contains([]string{"noxfile", "fabfile", "gulpfile", "gruntfile", "magefile"}, stem),
		path.Ext(name) == ".rake", strings.HasSuffix(name, ".gradle.kts"):
		return true
	case name == "setup.py", name == "build.rs", name == "Package.swift", strings.HasSuffix(stem, ".config"):
		return len(parts) == 1
	}
	return false
}

// seemsUntested is the estimate for a file that is in no report.
func seemsUntested(file *index.File, isReached bool) bool {
	return !isReached && graph.ShowsTests(file) && !isBuildScript(file.Path)
}
