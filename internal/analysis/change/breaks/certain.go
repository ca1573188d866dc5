package breaks

import (
	"regexp"
	"slices"
	"strings"

	"cairn/internal/analysis/change"
	"cairn/internal/analysis/graph"
	"cairn/internal/analysis/graph/bind"
	"cairn/internal/source/files"
	"cairn/internal/source/lang"
	"cairn/internal/source/lang/facts"
)

// isOutside reports whether a use that still binds is one that privacy forbids.
func (f *finder) isOutside(r bind.Bound, user string, l loss) bool {
	if user == l.Path {
		return false
	}
	if lang.Has(f.Index.File(user).Language, lang.InlineTests) { // A Rust module's children see its private items.
		module := strings.TrimSuffix(l.Path, ".rs")
		for _, root := range []string{"/mod", "/lib", "/main"} {
			module = strings.TrimSuffix(module, root)
		}
		return !strings.HasPrefix(l.After[0].Signature, "pub") && strings.HasPrefix(l.Before[0].Signature, "pub") &&
			!files.Under(user, module)
	}
	outermost, _, _ := strings.Cut(l.Name, ".")
	return saysPrivate(l.After[0]) && !strings.HasPrefix(r.From, outermost+".") // A partial class has many files.
}

// isOffered reports whether a changed file has begun to pass on a name, or all those of some module. What it
// passes on may come from outside the project, where Cairn cannot see.
func (f *finder) isOffered(name string) bool {
	return slices.ContainsFunc(f.Files, func(file *change.File) bool {
		return slices.ContainsFunc(file.After.Facts.Imports, func(i facts.Import) bool {
			isNew := !slices.ContainsFunc(file.Before.Facts.Imports, func(old facts.Import) bool {
				return old.Path == i.Path && slices.Equal(old.Names, i.Names)
			})
			return isNew && f.isForeign(file.Path, i) && slices.ContainsFunc(i.Names, func(b facts.Binding) bool {
				return b.Alias == name || b.Name == facts.Everything
			})
		})
	})
}

func (f *finder) isForeign(path string, i facts.Import) bool {
	edges, _ := f.Index.EdgesFrom(path) // Without them, every import counts as foreign, which is the careful side.
	return !slices.ContainsFunc(edges, func(e graph.Edge) bool { return e.Line == i.Line })
}

// builtIn are the names that a language supplies once the project's own definition is gone, and memberOfAll those
// that its root types do.
var (
	builtIn = strings.Fields(`any append clear max min new copy len print close hash id type next
		bytes str range open input zip map filter set list dict format super
		Promise Map Set URL Error Symbol Buffer fetch Request Response`)
	memberOfAll = strings.Fields(`toString equals hashCode compareTo clone finalize getMessage
		ToString Equals GetHashCode valueOf values name to_s to_a to_h inspect hash eql? dup freeze class call id type
		from into default fmt eq ne cmp partial_cmp to_string as_ref try_from next size_hint`)
)

func isGiven(name string) bool {
	if ownerName(name) == "" {
		return slices.Contains(builtIn, name)
	}
	return slices.Contains(memberOfAll, plainName(name))
}

// emptyBases give their subtypes no member but those of memberOfAll.
var emptyBases = strings.Fields(`object ABC Generic Serializable Cloneable Comparable
	Clone Copy Debug Default Display Drop Eq From FromIterator FromStr Hash PartialEq PartialOrd Send Sync TryFrom
	Serialize Deserialize`)

// isCertain rules out the ways in which a name can outlive its definition.
func (f *finder) isCertain(r bind.Bound, user string, l loss) bool {
	home := f.File(l.Path)
	name := plainName(l.Name)
	definition := l.Definition()
	language := home.Before.Facts.Language
	isDynamic := lang.Has(language, lang.OptionalTypes) && !lang.Has(language, lang.InferredResults)
	isRenamed := l.successor != nil && l.successor.Path == l.Path
	switch {
	case isSample(user), f.isOffered(name), home.After.Facts.Partial && !isRenamed:
		return false
	case l.Change != change.Removed:
		return true
	case isGiven(l.Name) && (!isRenamed || ownerName(l.Name) == ""):
		return false
	case definition.Kind == facts.Field && isDynamic, r.Kind == facts.Write && isDynamic:
		return false // It may be assigned anywhere.
	case f.stillSpelled(home, name), !isRenamed && answersToAnyName(home.After.Text, ownerName(l.Name) != ""):
		return false
	case definition.Kind == facts.Method || definition.Kind == facts.Field:
		// A Rust type has all the methods of the one that it derefs to, so even a renamed one may still be found.
		derefs := strings.Contains(home.After.Text, "Deref for "+ownerName(l.Name))
		return !derefs && (isRenamed || !f.mayInherit(graph.Symbol{Path: l.Path, Name: ownerName(l.Name)}))
	}
	return true
}

// stillSpelled reports whether a new line of a file may define a name in a way that Cairn does not follow: by an
// assignment, a macro, an annotation or a string.
func (f *finder) stillSpelled(home *change.File, name string) bool {
	old := map[string]bool{}
	for line := range strings.Lines(home.Before.Text) {
		old[strings.TrimSpace(line)] = true
	}
	word := regexp.QuoteMeta(name)
	defines := regexp.MustCompile(`(["':]|!\(\s*|#\s*define )` + word + `\b|\b` + word + `\b[\w\s,})]*=[^=>]|` +
		`^(@(Getter|Setter|Data|Value|Builder)|#\[derive|` +
		`def (__getattr__|method_missing)|(public )?record )|\b__call\(`)
	for line := range strings.Lines(home.After.Text) {
		if line = strings.TrimSpace(line); !old[line] && defines.MatchString(strings.ReplaceAll(line, "::", ".")) {
			return true
		}
	}
	return false
}

// answersToAnyName reports whether a file's classes, or else the module itself, make up what they are asked for.
func answersToAnyName(text string, ofClass bool) bool {
	if ofClass {
		return strings.Contains(text, " def __getattr__") || strings.Contains(text, "method_missing")
	}
	return strings.Contains(text, "\ndef __getattr__")
}

// mayInherit reports whether a type has a base, however far up, that is not the project's own.
func (f *finder) mayInherit(t graph.Symbol) bool {
	seen := map[graph.Symbol]bool{t: true}
	for queue := []graph.Symbol{t}; len(queue) > 0; queue = queue[1:] {
		written := 0
		for _, declared := range f.linksOf(queue[0].Path).Declared {
			if declared.Name == queue[0].Name {
				written += len(slices.DeleteFunc(declared.Bases, func(base facts.Expr) bool {
					return slices.Contains(emptyBases, plainName(string(base)))
				}))
			}
		}
		bound, err := f.Graph.References(queue[0].Path)
		for _, r := range bound {
			if r.From != queue[0].Name || !r.Kind.IsBase() || r.Targets == nil {
				continue
			}
			written--
			if !seen[r.Targets[0]] {
				seen[r.Targets[0]] = true
				queue = append(queue, r.Targets[0])
			}
		}
		if written > 0 || err != nil {
			return true
		}
	}
	return false
}
