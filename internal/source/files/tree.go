package files

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"cairn/internal/base/config"
	"cairn/internal/base/git"
	"cairn/internal/base/safefile"
	"cairn/internal/source/lang"
)

// Tree is a project's folder.
type Tree struct {
	// Root is absolute.
	Root string
	// Repo encloses Root, or is nil.
	Repo *git.Repo
	// Own says where Cairn keeps its own files, which never count.
	Own config.Paths
	// Settings narrow the files that count, and give extensions to languages.
	Settings config.Index
}

// ReadAs gives a file the extension of the language that the settings name for it. Package lang and Categorize go by
// the result as they do by any path.
func (t *Tree) ReadAs(file string) string {
	if name := t.Settings.Language(file); name != "" {
		return strings.TrimSuffix(file, path.Ext(file)) + lang.Extension(name)
	}
	return file
}

// CheckLanguages refuses settings that name a language without a parser.
func CheckLanguages(settings config.Index) error {
	for _, ending := range slices.Sorted(maps.Keys(settings.Languages)) {
		if name := settings.Languages[ending]; !slices.Contains(lang.Parsed(), name) {
			return fmt.Errorf("%s: index.languages gives %s the language %q; give one of %s",
				config.FileName, ending, name, strings.Join(lang.Parsed(), ", "))
		}
	}
	return nil
}

// Owns reports whether a path is one of Cairn's own files or folders, here or in a project nested inside.
func (t *Tree) Owns(file string) bool {
	if Under(file, t.Own.Memory) || Under(file, t.Own.Health) || strings.HasPrefix(file, t.Own.Index) ||
		path.Base(file) == ".gitignore" && path.Dir(file) == path.Dir(t.Own.Index) {
		return true
	}
	if file[0] != '.' && !strings.Contains(file, "/.") {
		return false
	}
	if strings.HasSuffix(file, safefile.TempSuffix) {
		return true
	}
	usual, file := config.Default().Paths, "/"+file+"/"
	return strings.Contains(file, "/"+usual.Memory+"/") || strings.Contains(file, "/"+usual.Health+"/") ||
		strings.Contains(file, "/"+usual.Index)
}

// Under reports whether file is dir or lies below it. Everything is under ".".
func Under(file, dir string) bool {
	return dir == "." || strings.HasPrefix(file, dir) && (len(file) == len(dir) || file[len(dir)] == '/')
}

// Dir is path.Dir for the clean paths of a listing, at a fraction of its cost.
func Dir(file string) string {
	if cut := strings.LastIndexByte(file, '/'); cut > 0 {
		return file[:cut]
	}
	return "."
}
