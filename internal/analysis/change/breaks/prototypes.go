package breaks

import (
	"regexp"
	"slices"
	"strings"

	"cairn/internal/analysis/change"
	"cairn/internal/analysis/graph"
	"cairn/internal/analysis/health/check"
	"cairn/internal/source/lang"
	"cairn/internal/source/lang/facts"
)

// In C and C++ a call binds to a header's prototype, which outlives a change to the function itself.

// prototype is a function's declaration in a header.
type prototype struct {
	path string
	facts.Symbol
}

func hasBody(text string, s facts.Symbol) bool {
	lines := strings.Split(text, "\n")
	own := strings.Join(lines[min(s.Line-1, len(lines)):min(s.EndLine, len(lines))], "\n")
	return strings.Contains(own, "{") || strings.Contains(own, "= default") || strings.Contains(own, "= delete")
}

// eachLeftPrototype visits the prototypes of the functions that changed in some way, where no definition fits them now.
func (f *finder) eachLeftPrototype(kind string, visit func(*change.File, change.Symbol, prototype) error) error {
	for _, file := range f.Files {
		for _, s := range file.Symbols {
			if s.Change != kind || !lang.Has(file.Before.Facts.Language, lang.Preprocessed) || file.IsHidden() ||
				!s.Before[0].Kind.IsCallable() || !hasBody(file.Before.Text, s.Before[0]) {
				continue
			}
			left, err := f.leftPrototypes(s)
			for i := 0; err == nil && i < len(left); i++ {
				err = visit(file, s, left[i])
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *finder) leftPrototypes(s change.Symbol) (left []prototype, _ error) {
	ids, err := f.Index.Defining(plainName(s.Name))
	var definitions []facts.Symbol
	for _, id := range ids {
		file := &f.Index.Files()[id]
		text := string(f.Index.Text(file))
		for _, other := range f.definitionsIn(file.Path) {
			switch {
			case plainName(other.Name) != plainName(s.Name):
			case !other.Kind.IsCallable() || hasBody(text, other): // A macro may have taken its place.
				definitions = append(definitions, other)
			case other.Name == s.Name:
				left = append(left, prototype{file.Path, other})
			}
		}
	}
	return slices.DeleteFunc(left, func(p prototype) bool {
		fits := func(d facts.Symbol) bool { return !d.Params.Known || len(d.Params.List) == len(p.Params.List) }
		return !p.Params.Known || !slices.ContainsFunc(s.Before, fits) || slices.ContainsFunc(definitions, fits)
	}), err
}

// undefinedPrototypes reports the uses of a function that is still declared, and no longer defined.
func (f *finder) undefinedPrototypes() error {
	return f.eachLeftPrototype(change.Removed, func(file *change.File, s change.Symbol, p prototype) error {
		sites, err := f.Graph.Sites(graph.Symbol{Path: p.path, Name: p.Name})
		// Macros may define it, and a library may have replaced a whole file.
		certain := file.After.Exists && !f.isWrittenAnew(plainName(s.Name))
		for _, site := range sites {
			f.report(check.Reference, certain && !isSample(site.Path), check.Place{Path: site.Path, Line: site.Line},
				placeOf(s), "%s is still declared in %s, but is gone from %s", s.Name, p.path, s.Path)
		}
		if sites == nil {
			f.report(check.Reference, false, check.Place{Path: p.path, Line: p.Line}, placeOf(s),
				"%s is still declared here, but is gone from %s", s.Name, s.Path)
		}
		return err
	})
}

// isWrittenAnew reports whether some changed file holds a name more often than it did.
func (f *finder) isWrittenAnew(name string) bool {
	word := regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + `\b`)
	return slices.ContainsFunc(f.Files, func(file *change.File) bool {
		return len(word.FindAllStringIndex(file.After.Text, -1)) > len(word.FindAllStringIndex(file.Before.Text, -1))
	})
}

// misfitPrototypes reports a prototype whose function now has another number of parameters.
func (f *finder) misfitPrototypes() error {
	return f.eachLeftPrototype(change.Signature, func(_ *change.File, s change.Symbol, p prototype) error {
		f.report(check.Arguments, !isSample(p.path), check.Place{Path: p.path, Line: p.Line}, placeOf(s),
			"this no longer matches its definition, %s", s.After[0].Signature)
		return nil
	})
}
