package breaks

import (
	"slices"
	"strings"

	"cairn/internal/analysis/change"
	"cairn/internal/analysis/graph"
	"cairn/internal/analysis/graph/bind"
	"cairn/internal/analysis/health/check"
	"cairn/internal/source/files"
	"cairn/internal/source/lang/facts"
)

// maxLeftovers bounds the notices for one symbol, and maxSearched the symbols whose names are searched for.
const maxLeftovers, maxSearched = 5, 200

// leftovers gives a notice where a removed name still stands: in a call on a value of unknown type, or in a template.
func (f *finder) leftovers(losses map[graph.Symbol]loss) error {
	var searched []loss
	for _, s := range f.Symbols() {
		if l, ok := losses[s.Target()]; ok && s.Change == change.Removed && files.Categorize(s.Path) == files.Source &&
			(l.successor == nil || plainName(l.successor.Name) != plainName(s.Name)) && len(searched) < maxSearched {
			searched = append(searched, l)
		}
	}
	for _, l := range searched {
		if err := f.leftoversOf(l); err != nil {
			return err
		}
	}
	return nil
}

func (f *finder) dependsOn(user, path string) bool {
	edges, _ := f.Index.EdgesFrom(user) // Without them, there is one notice fewer.
	return user == path || slices.ContainsFunc(edges, func(e graph.Edge) bool { return e.To == path })
}

func (f *finder) leftoversOf(l loss) error {
	name := plainName(l.Name)
	hasNamesake, err := f.Graph.IsDefined(name)
	isDistinct := len(name) >= 10 || strings.Contains(strings.Trim(name, "_"), "_") ||
		name[1:] != strings.ToLower(name[1:])
	if err != nil || isGiven(l.Name) && l.successor == nil || l.Definition().Kind == facts.Field && !isDistinct {
		return err
	}
	usage, err := f.Graph.Usage(l.Target())
	if err != nil {
		return err
	}
	slices.SortStableFunc(usage.Unbound, func(a, b graph.Mention) int { return int(a.Sort - b.Sort) })
	count := 0
	for _, m := range usage.Unbound {
		file := f.Index.File(m.Path)
		at := check.Place{Path: m.Path, Line: m.Line}
		isRelated := bind.Related(file.Language, files.Language(l.Path))
		isUsed := strings.Contains(m.Text, "."+name) || strings.Contains(m.Text, name+"(")
		switch {
		case count == maxLeftovers || file.Category == files.Doc || file.Flags.Foreign():
		case f.reported[check.Finding{Rule: check.Reference, Path: m.Path, Line: m.Line}]:
		case f.reported[check.Finding{Rule: check.Import, Path: m.Path, Line: m.Line}]:
		case hasNamesake && l.successor == nil && !f.dependsOn(m.Path, l.Path):
		case m.Sort == graph.PossibleCall && isRelated && (!hasNamesake || l.Before[0].Params.Accept(m.Args)):
			f.report(check.Reference, false, at, l.cause(), "%s, and this call may mean it", l)
			count++
		case m.Sort <= graph.InText && !hasNamesake && (isDistinct || isUsed && (isRelated || m.Sort == graph.InText)):
			f.report(check.Reference, false, at, l.cause(), "%s, and this line still has its name", l)
			count++
		}
	}
	return nil
}
