package breaks

import (
	"slices"
	"strings"

	"cairn/internal/analysis/change"
	"cairn/internal/analysis/graph"
	"cairn/internal/analysis/health/check"
	"cairn/internal/source/lang"
	"cairn/internal/source/lang/facts"
)

func accepts(definitions []facts.Symbol, args facts.Args) bool {
	return slices.ContainsFunc(definitions, func(s facts.Symbol) bool { return s.Params.Accept(args) })
}

// arguments reports the calls that fitted a function's parameters, and fit none of its overloads now.
func (f *finder) arguments() error {
	for _, file := range f.Files {
		for _, s := range file.Symbols {
			if s.Change != change.Signature || !s.After[0].Kind.IsCallable() || file.IsHidden() {
				continue
			}
			if err := f.callsOf(file, s); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *finder) callsOf(file *change.File, s change.Symbol) error {
	sites, err := f.Graph.Sites(s.Target())
	if err != nil {
		return err
	}
	possible, err := f.Graph.PossibleCallers(s.Target())
	if err != nil {
		return err
	}
	breaks := func(site graph.Site) bool {
		return site.Kind.Runs() && accepts(s.Before, site.Args) && !accepts(s.After, site.Args)
	}
	others, err := f.otherOverloads(s)
	signature := s.After[0].Signature
	for _, site := range sites {
		if breaks(site) && !accepts(others, site.Args) {
			f.report(check.Arguments, isEnforced(file, s, site.Args) && !isSample(site.Path),
				check.Place{Path: site.Path, Line: site.Line}, placeOf(s), "this call no longer fits %s", signature)
		}
	}
	possible = slices.DeleteFunc(possible, func(site graph.Site) bool { return !breaks(site) })
	for _, site := range possible[:min(len(possible), mostLeftovers)] {
		f.report(check.Arguments, false, check.Place{Path: site.Path, Line: site.Line}, placeOf(s),
			"if this calls %s, it no longer fits %s", s.Name, signature)
	}
	return err
}

// otherOverloads returns the definitions in other places that a call bound to a function may mean: a base's, a
// header's with default arguments, or those in another file of the same package.
func (f *finder) otherOverloads(s change.Symbol) (others []facts.Symbol, _ error) {
	if !lang.Has(f.Index.File(s.Path).Language, lang.Overloads) {
		return nil, nil
	}
	bases, err := f.Graph.Overridden(s.Target())
	if err != nil {
		return nil, err
	}
	ids, err := f.Index.Defining(plainName(s.Name))
	for _, id := range ids {
		file := &f.Index.Files()[id]
		for _, other := range f.definitionsIn(file.Path) {
			symbol := graph.Symbol{Path: file.Path, Name: other.Name}
			if other.Kind.IsCallable() && file.Path != s.Path && (other.Name == s.Name || slices.Contains(bases, symbol)) {
				others = append(others, other)
			}
		}
	}
	return others, err
}

// definitionsIn returns a file's symbols with their parameters. One that cannot be read has none.
func (f *finder) definitionsIn(path string) []facts.Symbol {
	details, _ := f.Index.Details(f.Index.File(path))
	return details.Symbols
}

// isEnforced reports whether a call that does not fit fails for certain.
func isEnforced(file *change.File, s change.Symbol, args facts.Args) bool {
	language := file.After.Facts.Language
	switch {
	case lang.Has(language, lang.AnyArguments), file.After.Facts.Partial && s.After[0].Kind == facts.Method:
		return false
	case lang.Has(language, lang.ExtraArguments):
		return args.Count < len(s.After[0].Params.List)
	case lang.Has(language, lang.Decorators):
		return !isDecorated(file.After.Text, s.After[0])
	}
	return true
}

// isDecorated is true of a function that a decorator may have given other parameters.
func isDecorated(text string, s facts.Symbol) bool {
	harmless := []string{"staticmethod", "classmethod", "abstractmethod", "override", "overload", "final", "cache",
		"lru_cache", "contextmanager", "asynccontextmanager"}
	lines := strings.Split(text, "\n")
	for _, line := range lines[min(s.DocLine-1, len(lines)):min(s.Line, len(lines))] {
		decorator, isOne := strings.CutPrefix(strings.TrimSpace(line), "@")
		decorator, _, _ = strings.Cut(decorator, "(")
		if isOne && !slices.Contains(harmless, plainName(decorator)) {
			return true
		}
	}
	return false
}
