package breaks

import (
	"maps"
	"slices"

	"cairn/internal/analysis/change"
	"cairn/internal/analysis/graph"
	"cairn/internal/analysis/graph/bind"
	"cairn/internal/analysis/health/check"
	"cairn/internal/source/lang/facts"
)

// references reports the uses of what was removed, renamed, moved or made private.
func (f *finder) references() error {
	losses := f.losses()
	names := f.lostAliases()
	for symbol := range losses {
		names[plainName(symbol.Name)] = true
	}
	users := map[string]bool{}
	for name := range names {
		ids, err := f.Index.Mentioning(name)
		if err != nil {
			return err
		}
		for _, id := range ids {
			users[f.Index.Files()[id].Path] = true
		}
	}
	near, err := f.mayHaveUsed()
	if err != nil {
		return err
	}
	if names[facts.Default] { // An importer calls a default export what it likes.
		maps.Copy(users, near)
	}
	for _, user := range slices.Sorted(maps.Keys(users)) {
		if file := f.Index.File(user); near[user] && file != nil && graph.HasEdges(file) {
			if err := f.referencesIn(user, losses, names); err != nil {
				return err
			}
		}
	}
	return f.leftovers(losses)
}

// mayHaveUsed returns the changed files, and those that depend on one or did before.
func (f *finder) mayHaveUsed() (map[string]bool, error) {
	near := map[string]bool{}
	former, err := f.Graph.FormerUsers(f.Earlier)
	for _, paths := range former {
		for _, path := range paths {
			near[path] = true
		}
	}
	for i := 0; err == nil && i < len(f.Files); i++ {
		var edges []graph.Edge
		edges, err = f.Index.EdgesTo(f.Files[i].Path)
		near[f.Files[i].Path] = true
		for _, edge := range edges {
			near[edge.From] = true
		}
	}
	return near, err
}

// hasBrokenImport reports whether a file has a finding for importing another, which explains all its uses of that one.
func (f *finder) hasBrokenImport(user, imported string) bool {
	return slices.ContainsFunc(f.findings, func(found check.Finding) bool {
		return found.Rule == check.Import && found.Path == user &&
			found.Cause != nil && found.Cause.Path == imported
	})
}

// referencesIn compares what a file's references would mean without the change with what they mean now.
func (f *finder) referencesIn(user string, losses map[graph.Symbol]loss, names map[string]bool) error {
	earlier, err := f.Rebinder.References(user)
	if err != nil {
		return err
	}
	now, err := f.Graph.References(user)
	type spot struct {
		line int
		name string
	}
	bound := map[spot]bind.Bound{}
	for _, r := range now {
		// Without its constructor, the call of a class is still bound to the class.
		if r.Targets != nil {
			bound[spot{r.Line, r.Name}] = r
		}
	}
	for _, r := range earlier {
		if r.Targets == nil {
			continue
		}
		at := check.Place{Path: user, Line: r.Line}
		l, isLost := losses[r.Targets[0]]
		still, isBound := bound[spot{r.Line, r.Name}]
		switch {
		case f.reported[check.Finding{Rule: check.Import, Path: user, Line: r.Line}]:
		case isLost && f.hasBrokenImport(user, l.Path):
		case !isBound && f.stillImports(r, at, earlier, now):
		case isLost && isBound:
			if l.Change != change.Removed && slices.Contains(still.Targets, l.Target()) && f.isOutside(r, user, l) {
				f.report(check.Reference, true, at, l.cause(), "%s", l)
			}
		case isLost:
			f.report(check.Reference, f.isCertain(r, user, l), at, l.cause(), "%s", l)
		case !isBound && r.Kind == facts.Imported && names[r.Name] && f.Index.File(r.Targets[0].Path) != nil:
			f.report(check.Reference, !f.isOffered(r.Name), at, nil, "%s can no longer be imported from there", r.Name)
		}
	}
	return err
}

// stillImports is true of an import that now leads to a definition of another name, as one of a default export may. A
// line that was edited may have gained one name and lost another, so there it must not ask for the old one.
func (f *finder) stillImports(r bind.Bound, at check.Place, earlier, now []bind.Bound) bool {
	return r.Kind == facts.Imported && importedAt(now, r.Line) >= importedAt(earlier, r.Line) &&
		(r.Name == facts.Default || !f.isEditedAt(at) || !f.asksFor(at.Path, r.Name))
}

// importedAt counts the names that a line imports with success.
func importedAt(references []bind.Bound, line int) (count int) {
	for _, r := range references {
		if r.Line == line && r.Kind == facts.Imported && r.Targets != nil {
			count++
		}
	}
	return count
}

// asksFor reports whether a file imports or passes on something by the name that its module gives it.
func (f *finder) asksFor(user, name string) bool {
	return hasBinding(f.linksOf(user).Imports, func(b facts.Binding) bool { return b.Name == name })
}
