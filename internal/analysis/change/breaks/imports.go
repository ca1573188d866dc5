package breaks

import (
	"slices"
	"strings"

	"cairn/internal/analysis/change"
	"cairn/internal/analysis/graph"
	"cairn/internal/analysis/health/check"
	"cairn/internal/index"
	"cairn/internal/source/files"
	"cairn/internal/source/lang/facts"
	"cairn/internal/source/manifest"
)

// imports reports those that would resolve had the other files not changed, and new ones that lead nowhere.
func (f *finder) imports() error {
	var importers []string
	if slices.ContainsFunc(f.Files, func(file *change.File) bool { return !file.After.Exists }) {
		users, err := f.Graph.FormerUsers(f.Earlier)
		if err != nil {
			return err
		}
		for _, paths := range users {
			importers = append(importers, paths...)
		}
	}
	importers = append(importers, f.Paths()...)
	slices.Sort(importers)
	for _, path := range slices.Compact(importers) {
		if file := f.Index.File(path); file != nil && graph.HasEdges(file) {
			if err := f.importsOf(path); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *finder) importsOf(path string) error {
	now, err := f.Index.Resolution(path)
	if err != nil {
		return err
	}
	lostAFile := slices.ContainsFunc(f.Files, func(file *change.File) bool { return !file.After.Exists })
	if now.Unresolved == nil && !lostAFile {
		return nil
	}
	earlier, err := f.Rebinder.Links(path)
	if err != nil {
		return err
	}
	// An import of a deleted file may now pass for one of a package from outside the project.
	for _, edge := range earlier.Edges {
		gone := f.File(edge.To)
		if gone == nil || gone.After.Exists || edge.Type == index.Indirect {
			continue
		}
		isUnresolved := slices.ContainsFunc(
			now.Unresolved,
			func(u index.Unresolved) bool { return u.Line == edge.Line },
		)
		if isUnresolved || now.External > earlier.External && f.hasImportAt(path, edge.Line) {
			certain := f.isNeeded(path, edge.Line) && (isUnresolved || !f.mayBeADependency(edge.To))
			f.report(
				check.Import,
				certain,
				check.Place{Path: path, Line: edge.Line},
				&check.Place{Path: edge.To, Line: 1},
				"this imports %s, which was %s",
				edge.To,
				f.fateOf(gone),
			)
		}
	}
	for _, u := range now.Unresolved {
		at := check.Place{Path: path, Line: u.Line}
		switch {
		case !slices.Contains(earlier.Unresolved, u):
			f.report(check.Import, f.isNeeded(path, u.Line), at, nil, "the import %q no longer resolves", u.Import)
		case f.isNewImport(path, u.Import) && !isSample(path):
			f.report(
				check.Import,
				false,
				at,
				nil,
				"the new import %q leads to no file, unless a build makes one",
				u.Import,
			)
		}
	}
	return nil
}

// isNeeded is false of an import in a test's data, and of one that is only tried.
func (f *finder) isNeeded(path string, line int) bool {
	for above := line; above > max(line-4, 0); above-- {
		if text := strings.TrimSpace(f.lineAt(path, above)); strings.HasPrefix(text, "try") || text == "begin" {
			return false
		}
	}
	return !isSample(path)
}

// hasImportAt reports whether a line has an import statement that leads to no file of the project.
func (f *finder) hasImportAt(path string, line int) bool {
	edges, _ := f.Index.EdgesFrom(path) // The caller has just read the same table.
	return !slices.ContainsFunc(edges, func(e graph.Edge) bool { return e.Line == line }) &&
		slices.ContainsFunc(f.linksOf(path).Imports, func(i facts.Import) bool { return i.Line == line })
}

func hasBinding(imports []facts.Import, matches func(facts.Binding) bool) bool {
	return slices.ContainsFunc(imports, func(i facts.Import) bool { return slices.ContainsFunc(i.Names, matches) })
}

// linksOf returns a file's imports and declared types as they are now. One that cannot be read has none.
func (f *finder) linksOf(path string) facts.Links {
	if file := f.Index.File(path); file != nil {
		if data, err := f.Index.EncodedFacts(file); data != nil && err == nil {
			if parsed, err := facts.DecodeSections(data, facts.LinkSection); err == nil {
				return parsed.Links
			}
		}
	}
	return facts.Links{}
}

// mayBeADependency is true of a deleted file that a package may have replaced.
func (f *finder) mayBeADependency(path string) bool {
	return files.PathFlags(path).Foreign() || slices.ContainsFunc(f.Paths(), manifest.IsManifest)
}

func (f *finder) isNewImport(path, imported string) bool {
	file := f.File(path)
	return file != nil &&
		!slices.ContainsFunc(file.Before.Facts.Imports, func(i facts.Import) bool { return i.Path == imported })
}

// fateOf says whether a file that is gone was deleted, or moved to a new file with most of its symbols.
func (f *finder) fateOf(gone *change.File) string {
	had := map[string]bool{}
	for _, s := range gone.Symbols {
		had[s.Name] = true
	}
	for _, file := range f.Files {
		shared := 0
		for _, s := range file.Symbols {
			if had[s.Name] {
				shared++
			}
		}
		if !file.Before.Exists && (2*shared > len(had) || file.After.Text == gone.Before.Text) {
			return "moved to " + file.Path
		}
	}
	return "deleted"
}
