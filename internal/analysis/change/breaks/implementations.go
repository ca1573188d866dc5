package breaks

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"cairn/internal/analysis/change"
	"cairn/internal/analysis/graph"
	"cairn/internal/analysis/health/check"
	"cairn/internal/source/lang"
	"cairn/internal/source/lang/facts"
)

// implementations reports the types that a changed interface or base left behind.
func (f *finder) implementations() (err error) {
	for _, file := range f.Files {
		for i := 0; err == nil && i < len(file.Symbols) && !file.IsHidden(); i++ {
			switch s := file.Symbols[i]; {
			case s.Definition().Kind != facts.Method || s.Change == change.Body || s.Change == change.Removed:
			case lang.Has(file.After.Facts.Language, lang.ImplicitInterfaces):
				err = f.implicitImplementations(file, s)
			case s.Change == change.Added && isAbstract(file.After, s.After[0]):
				err = f.lackingMethod(file, s)
			case s.Change == change.Signature:
				err = f.staleOverrides(file, s)
			}
		}
	}
	return err
}

func definitionOf(parsed *facts.Facts, name string) facts.Symbol {
	for _, s := range parsed.Symbols {
		if s.Name == name {
			return s
		}
	}
	return facts.Symbol{}
}

// isAbstract is true of a method that every subtype must supply.
func isAbstract(version change.Version, method facts.Symbol) bool {
	text := version.Between(method.DocLine, method.EndLine)
	if strings.Contains(text, "abstractmethod\n") || slices.Contains(strings.Fields(method.Signature), "abstract") {
		return true
	}
	last := strings.TrimSpace(text[strings.LastIndexByte(text, ')')+1:])
	hasBody := strings.HasSuffix(last, "}") ||
		regexp.MustCompile(`\)[^()]*(=|\{)`).MatchString(method.Signature+last) ||
		strings.Contains(text, ") =") ||
		strings.Contains(method.Signature, plainName(method.Name)+"?")
	return definitionOf(version.Facts, ownerName(method.Name)).Kind == facts.Interface && !hasBody &&
		!lang.Has(version.Facts.Language, lang.Decorators)
}

func (f *finder) lackingMethod(file *change.File, method change.Symbol) error {
	owner := graph.Symbol{Path: method.Path, Name: ownerName(method.Name)}
	if definitionOf(file.Before.Facts, owner.Name).Name == "" {
		return nil
	}
	subtypes, err := f.Graph.Implementations(owner)
	for _, subtype := range subtypes {
		definition := definitionOf(&facts.Facts{Symbols: f.definitionsIn(subtype.Path)}, subtype.Name)
		if subtype.Structural || definition.Kind == facts.Interface ||
			strings.Contains(definition.Signature, "abstract") ||
			f.Graph.Supplies(subtype.Symbol, method.Target()) {
			continue
		}
		// A Python class that lacks one is only abstract in turn, and an annotation may write a getter.
		certain := !lang.Has(file.After.Facts.Language, lang.Decorators) && definition.Kind.IsType() &&
			!f.mayInherit(subtype.Symbol) && !f.spells(subtype.Path, method.Name)
		f.report(check.Arguments, certain, check.Place{Path: subtype.Path, Line: subtype.Line}, placeOf(method),
			"%s lacks %s, which %s now requires", subtype.Name, plainName(method.Name), owner.Name)
	}
	return err
}

// spells reports whether a file has a method's name, or that of the property which it gets or sets, or delegates.
func (f *finder) spells(file, method string) bool {
	name := strings.ToLower(plainName(method))
	for _, verb := range []string{"get", "set", "is"} {
		name = strings.TrimPrefix(name, verb)
	}
	text := strings.ToLower(string(f.Index.Text(f.Index.File(file))))
	return regexp.MustCompile(`\b(get|set|is)?` + regexp.QuoteMeta(name) + `\b|> by |@delegate`).MatchString(text)
}

func sameCount(a []facts.Symbol, b facts.Symbol) bool {
	return slices.ContainsFunc(a, func(s facts.Symbol) bool { return len(s.Params.List) == len(b.Params.List) })
}

// staleOverrides reports the overrides that have the parameters which a method had before.
func (f *finder) staleOverrides(file *change.File, method change.Symbol) error {
	overrides, err := f.Graph.Implementations(method.Target())
	language := file.After.Facts.Language
	for _, override := range overrides {
		all := f.overloadsOf(override.Symbol)
		fitted := slices.ContainsFunc(all, func(s facts.Symbol) bool {
			return s.Params.Known && sameCount(method.Before, s) && !sameCount(method.After, s)
		})
		fits := slices.ContainsFunc(method.After, func(s facts.Symbol) bool {
			return !sameCount(method.Before, s) && accepts(all, facts.Args{Known: true, Count: len(s.Params.List)})
		})
		if !fitted || fits || override.Structural || lang.Has(language, lang.ScriptNames) {
			continue // A script's method may ignore the last arguments.
		}
		certain := isAbstract(file.After, method.After[0]) && len(method.After) == 1 &&
			!lang.Has(language, lang.Decorators) &&
			!f.mayInherit(graph.Symbol{Path: override.Path, Name: ownerName(override.Name)})
		f.report(check.Arguments, certain, check.Place{Path: override.Path, Line: override.Line}, placeOf(method),
			"%s no longer matches %s", override.Name, method.After[0].Signature)
	}
	return err
}

// implicitImplementations reports the Go types that had all the methods of an interface, and lack its new one.
// Only an assertion shows for certain that a type is meant to implement it.
func (f *finder) implicitImplementations(file *change.File, method change.Symbol) error {
	owner := ownerName(method.Name)
	if definitionOf(file.Before.Facts, owner).Kind != facts.Interface {
		return nil
	}
	var fitted map[string]check.Place
	for _, old := range file.Before.Facts.Symbols {
		if old.Kind != facts.Method || ownerName(old.Name) != owner {
			continue
		}
		having, err := f.typesWith(old)
		if err != nil {
			return err
		}
		if fitted == nil {
			fitted = having
		}
		maps.DeleteFunc(fitted, func(t string, _ check.Place) bool { return having[t].Path == "" })
	}
	fitting, err := f.typesWith(method.After[0])
	if err != nil {
		return err
	}
	usage, err := f.Graph.Usage(graph.Symbol{Path: method.Path, Name: owner})
	for _, t := range slices.Sorted(maps.Keys(fitted)) {
		name := path.Base(t)
		home := graph.Symbol{Path: fitted[t].Path, Name: name}
		if fitting[t].Path != "" || err != nil ||
			method.Change == change.Added && f.Graph.Supplies(home, method.Target()) {
			continue
		}
		asserts := regexp.MustCompile(`\b_ .*= *[(&*]*` + regexp.QuoteMeta(name) + `\b`)
		sites := usage.Sites[graph.Symbol{Path: method.Path, Name: owner}]
		certain := slices.ContainsFunc(sites, func(s graph.Site) bool {
			return path.Dir(s.Path) == path.Dir(t) && asserts.MatchString(s.Text)
		})
		f.report(check.Arguments, certain && !f.mayInherit(home), fitted[t], placeOf(method),
			"%s implemented %s, and lacks its %s", name, owner, method.After[0].Signature)
	}
	return err
}

// typesWith finds the Go types that have a method like one, as "folder/Type", each with that method's place.
func (f *finder) typesWith(method facts.Symbol) (map[string]check.Place, error) {
	types := map[string]check.Place{}
	ids, err := f.Index.Defining(plainName(method.Name))
	for _, id := range ids {
		file := &f.Index.Files()[id]
		if !lang.Has(file.Language, lang.ImplicitInterfaces) {
			continue
		}
		parsed := &facts.Facts{Symbols: f.definitionsIn(file.Path)}
		for _, s := range parsed.Symbols {
			if s.Kind == facts.Method && plainName(s.Name) == plainName(method.Name) &&
				len(s.Params.List) == len(method.Params.List) &&
				definitionOf(parsed, ownerName(s.Name)).Kind != facts.Interface {
				types[path.Join(path.Dir(file.Path), ownerName(s.Name))] = check.Place{Path: file.Path, Line: s.Line}
			}
		}
	}
	return types, err
}
