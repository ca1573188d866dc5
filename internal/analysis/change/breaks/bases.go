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

// partedFromBases reports the overrides that no longer match a method of the project which stayed as it was.
func (f *finder) partedFromBases() error {
	var losses map[graph.Symbol]loss
	for _, file := range f.Files {
		if file.IsHidden() || isSample(file.Path) || lang.Has(file.After.Facts.Language, lang.ImplicitInterfaces) {
			continue
		}
		for _, s := range file.Symbols {
			switch {
			case s.Definition().Kind != facts.Method:
			case s.Change == change.Removed:
				if losses == nil {
					losses = f.losses()
				}
				if l, isLost := losses[s.Target()]; isLost {
					f.lostOverride(file, l)
				}
			case s.Change == change.Signature:
				if err := f.misfitOverride(file, s); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// keepsSignature reports whether a symbol was there before the change, and is called as it was.
func (f *finder) keepsSignature(symbol graph.Symbol) bool {
	file := f.File(symbol.Path)
	return file == nil || !slices.ContainsFunc(file.Symbols, func(s change.Symbol) bool {
		return s.Name == symbol.Name && s.Change != change.Body
	})
}

// overloadsOf returns all the definitions that a symbol has now.
func (f *finder) overloadsOf(symbol graph.Symbol) []facts.Symbol {
	isOther := func(s facts.Symbol) bool { return s.Name != symbol.Name }
	return slices.DeleteFunc(slices.Clone(f.definitionsIn(symbol.Path)), isOther)
}

// isRequired reports whether a base leaves a method to its subtypes.
func (f *finder) isRequired(method graph.Symbol) bool {
	file := f.Index.File(method.Path)
	version := change.Version{
		Lines: strings.Split(string(f.Index.Text(file)), "\n"),
		Facts: &facts.Facts{Language: file.Language, Symbols: f.definitionsIn(method.Path)},
	}
	return !slices.ContainsFunc(f.overloadsOf(method), func(s facts.Symbol) bool {
		last := strings.TrimSpace(version.Between(s.EndLine, s.EndLine))
		return !isAbstract(version, s) && !strings.HasPrefix(last, "raise NotImplementedError")
	})
}

// lostOverride reports a method whose calls now go to the base's. To delete one is a choice, unless the base has
// none to offer. To rename one is seldom meant.
func (f *finder) lostOverride(file *change.File, l loss) {
	owner := graph.Symbol{Path: l.Path, Name: ownerName(l.Name)}
	name := plainName(l.Name)
	base, isInherited := f.Graph.MemberOf(owner, name)
	if !isInherited || ownerName(base.Name) == owner.Name || !f.keepsSignature(base) || f.stillSpelled(file, name) {
		return
	}
	isRenamed := l.successor != nil && l.successor.Path == l.Path && ownerName(l.successor.Name) == owner.Name
	definition := definitionOf(file.After.Facts, owner.Name)
	inherited := f.overloadsOf(base)
	if len(inherited) == 0 {
		return
	}
	cause := &check.Place{Path: base.Path, Line: inherited[0].Line}
	switch {
	case f.isRequired(base) && isConcrete(definition) && !f.Graph.Supplies(owner, base):
		certain := isRenamed || !f.mayInherit(owner) && !f.spells(l.Path, name)
		if lang.Has(file.After.Facts.Language, lang.Decorators) {
			// Nothing marks a Python class as abstract, and one that never needs the method may do without it.
			subtypes, _ := f.Graph.Implementations(owner)
			certain = isRenamed && len(subtypes) == 0
		}
		f.report(check.Arguments, certain, check.Place{Path: l.Path, Line: definition.Line}, cause,
			"%s lost %s, which %s requires", owner.Name, name, ownerName(base.Name))
	case isRenamed:
		f.report(check.Arguments, false, *placeOf(*l.successor), cause,
			"%s overrode %s before it was renamed", l.successor.Name, base.Name)
	}
}

func isConcrete(t facts.Symbol) bool {
	return t.Kind.IsType() && t.Kind != facts.Interface && !strings.Contains(t.Signature, "abstract")
}

// misfitOverride reports an override whose parameters changed, so that it cannot stand in for the base's method.
func (f *finder) misfitOverride(file *change.File, s change.Symbol) error {
	bases, err := f.Graph.Overridden(s.Target())
	if err != nil || slices.ContainsFunc(bases, func(base graph.Symbol) bool { return !f.keepsSignature(base) }) {
		return err
	}
	if lang.Has(file.After.Facts.Language, lang.Overloads) {
		f.misfitMarkedOverride(file, s, bases)
		return nil
	}
	for _, base := range bases {
		sites, err := f.Graph.Sites(base)
		if err != nil {
			return err
		}
		for _, site := range sites {
			if stopsFitting(s, site) && f.mayReach(site, base) {
				f.report(check.Arguments, isEnforced(file, s, site.Args), *placeOf(s),
					&check.Place{Path: site.Path, Line: site.Line},
					"%s overrides %s, and no longer fits its call at %s:%d", s.Name, base.Name, site.Path, site.Line)
				return nil
			}
		}
	}
	return nil
}

// mayReach reports whether a call of a base's method may run any of its overrides. One through super, by the base's
// own name, or on another subtype itself, cannot.
func (f *finder) mayReach(site graph.Site, base graph.Symbol) bool {
	line := f.lineAt(site.Path, site.Line)
	isOnItself := slices.ContainsFunc([]string{"self.", "cls.", "this.", "this->"}, func(receiver string) bool {
		return strings.Contains(line, receiver+plainName(base.Name))
	})
	if isOnItself {
		return strings.HasPrefix(site.Name, ownerName(base.Name)+".")
	}
	return !isSample(site.Path) && !strings.Contains(line, "super") && !strings.Contains(line, "parent::") &&
		!strings.Contains(line, base.Name)
}

// misfitMarkedOverride reports an overload that says it overrides, and has a number of parameters that no base has.
func (f *finder) misfitMarkedOverride(file *change.File, s change.Symbol, bases []graph.Symbol) {
	owner := graph.Symbol{Path: s.Path, Name: ownerName(s.Name)}
	var inherited []facts.Symbol
	for _, base := range bases {
		inherited = append(inherited, f.overloadsOf(base)...)
	}
	for _, now := range s.After {
		if inherited != nil && overrideMark(file.After, now) != "" && now.Params.Known &&
			!sameCount(s.Before, now) && !sameCount(inherited, now) {
			certain := len(s.Before) == len(s.After) || !f.mayInherit(owner)
			f.report(check.Arguments, certain, check.Place{Path: s.Path, Line: now.Line}, nil,
				"%s has other parameters now, and %s has not", s.Name, bases[0].Name)
		}
	}
}
