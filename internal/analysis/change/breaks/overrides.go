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
	"cairn/internal/source/manifest"
)

// overrideMark returns what binds a method to a base's: the word that says so, or the heading of Rust's impl of a
// trait. It is "" for any other method.
func overrideMark(version change.Version, method facts.Symbol) string {
	lines := version.Lines
	if method.Kind != facts.Method || method.Line > len(lines) {
		return ""
	}
	if lang.Has(version.Facts.Language, lang.InlineTests) {
		for _, line := range slices.Backward(lines[:method.Line]) {
			if line = strings.TrimPrefix(strings.TrimSpace(line), "unsafe "); strings.HasPrefix(line, "impl") {
				return regexp.MustCompile(`^impl.* for .*`).FindString(line)
			}
		}
		return ""
	}
	head := version.Between(method.DocLine, method.Line)
	if !strings.Contains(head, "verride") {
		return ""
	}
	return strings.TrimSpace(regexp.MustCompile(`(?m)^\s*@Override\b|^[\w\s]*\boverride `).FindString(head))
}

// changedOverrides reports a method that must match a base's, and changed while the base did not.
func (f *finder) changedOverrides() error {
	if slices.ContainsFunc(f.Paths(), manifest.IsManifest) {
		return nil // A library's new version may ask for the change.
	}
	for _, file := range f.Files {
		for _, s := range file.Symbols {
			if s.Change == change.Body || s.Definition().Kind != facts.Method || file.IsHidden() || isSample(s.Path) {
				continue
			}
			if err := f.changedOverride(file, s); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *finder) changedOverride(file *change.File, s change.Symbol) error {
	if s.Change == change.Added {
		return f.addedOverride(file, s)
	}
	mark := overrideMark(file.Before, s.Before[0])
	if !strings.HasPrefix(mark, "impl") || !strings.Contains(file.After.Text, mark) {
		return nil
	}
	// The same change in another type shows that their base has changed, in a way that Cairn did not see.
	isAlone := !slices.ContainsFunc(f.Symbols(), func(other change.Symbol) bool {
		return plainName(other.Name) == plainName(s.Name) && other.Change != change.Body && other.Target() != s.Target()
	})
	if !isAlone {
		return nil
	}
	switch {
	case s.Change == change.Removed:
		above, _, _ := strings.Cut(file.After.Text, mark)
		at := check.Place{Path: s.Path, Line: 1 + strings.Count(above, "\n")}
		// A trait's only method is one that it requires.
		isOnly := len(s.Before) == 1 && !slices.ContainsFunc(file.Before.Facts.Symbols, func(other facts.Symbol) bool {
			return other.Name != s.Name && overrideMark(file.Before, other) == mark
		})
		f.report(check.Arguments, isOnly && slices.Contains(requiredInRust, plainName(s.Name)), at, nil,
			"this lost %s, which its trait may require", plainName(s.Name))
	case len(s.Before) == len(s.After):
		for i, now := range s.After {
			if len(now.Params.List) != len(s.Before[i].Params.List) &&
				overrideMark(file.After, now) == overrideMark(file.Before, s.Before[i]) {
				f.report(check.Arguments, true, check.Place{Path: s.Path, Line: now.Line}, nil,
					"%s has other parameters now, and its trait has not", s.Name)
			}
		}
	}
	return nil
}

// requiredInRust are the methods that the standard library's common traits have no default for.
var requiredInRust = strings.Fields(`fmt drop default from try_from from_str from_iter into_iter clone eq cmp
	partial_cmp hash next deref deref_mut as_ref as_mut borrow index poll`)

// addedOverride reports a new method that says it overrides, where no base has its name.
func (f *finder) addedOverride(file *change.File, s change.Symbol) error {
	if mark := overrideMark(file.After, s.After[0]); mark == "" || strings.HasPrefix(mark, "impl") ||
		slices.Contains(memberOfAll, plainName(s.Name)) {
		return nil
	}
	owner := graph.Symbol{Path: s.Path, Name: ownerName(s.Name)}
	definers, err := f.Index.Defining(plainName(s.Name))
	isAlone := !slices.ContainsFunc(definers, func(id int) bool {
		return slices.ContainsFunc(f.definitionsIn(f.Index.Files()[id].Path), func(other facts.Symbol) bool {
			return other.Name != s.Name && plainName(other.Name) == plainName(s.Name)
		})
	})
	if err == nil && isAlone && !f.mayInherit(owner) && f.hadOverride(file, s) {
		f.report(check.Arguments, true, *placeOf(s), nil, "%s is marked as an override, and no base has it", s.Name)
	}
	return err
}

// hadOverride reports whether a new method took the place of one that overrode a base's, which is still there.
func (f *finder) hadOverride(file *change.File, added change.Symbol) bool {
	return slices.ContainsFunc(file.Symbols, func(s change.Symbol) bool {
		return len(s.After) < len(s.Before) && ownerName(s.Name) == ownerName(added.Name) &&
			slices.ContainsFunc(s.Before, func(old facts.Symbol) bool {
				renamed := strings.Replace(old.Signature, plainName(s.Name), plainName(added.Name), 1)
				return renamed == added.After[0].Signature && overrideMark(file.Before, old) != ""
			})
	})
}
