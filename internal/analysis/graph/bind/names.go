package bind

import (
	"cairn/internal/analysis/graph/resolve"
	"cairn/internal/source/lang"
)

// root finds the first name of a route: in the symbols around it, in the file, then further out.
// A name that is nowhere in the project is a built-in or a library's.
func (b *Binder) root(u *unit, within, name string) thing {
	if name == lang.StepGlobal {
		return thing{sort: namespace}
	}
	for ; within != "" && u.dialect.nested; within = owner(within) {
		if a, ok := b.inlineAlias(u, within, name); ok {
			return b.aliased(u, a)
		}
		if t := b.enclosed(u, within, name); t.sort == definition {
			return t
		} else if t.sort == foreign && u.dialect.basesHide {
			return b.pastForeignBase(u, within, name)
		}
	}
	if t := b.inFile(u, name); t.found() {
		return t
	}
	if u.dialect.outermost != nil {
		return u.dialect.outermost(b, u, name)
	}
	return thing{sort: foreign}
}

// pastForeignBase looks outside a class whose inherited methods are not all known.
func (b *Binder) pastForeignBase(u *unit, class, name string) thing {
	t := b.root(u, owner(class), name)
	if t.sort == definition && t.entry.kind.IsCallable() {
		return undecided()
	}
	return t
}

// inlineAlias finds a name that an inline module imports.
func (b *Binder) inlineAlias(u *unit, module, name string) (a alias, ok bool) {
	if u.dialect.importsAreMembers {
		b.resolver.Watch(resolve.NameKey(u.path, join(module, name)))
		a, ok = u.aliases[join(module, name)]
	}
	return a, ok
}

// atTop is the inNamespace of languages whose only namespace is the outermost one.
func atTop(b *Binder, viewer *unit, _ thing, name string) thing { return b.root(viewer, "", name) }

// enclosed finds a bare name among the members of a symbol around it, if the language allows that.
func (b *Binder) enclosed(u *unit, within, name string) thing {
	around := b.defined(u, within)
	if u.dialect.implicitThis && !around.found() && owner(within) == "" {
		around = b.inFile(u, within) // a member defined outside its class
	}
	switch {
	case around.sort != definition || name == lastName(within): // The latter would be a constructor.
	case around.entry.kind == lang.Module && !u.dialect.implicitThis:
		return b.defined(u, within+"."+name)
	case u.dialect.implicitThis && (around.entry.kind.IsType() || around.entry.kind == lang.Module):
		// A property may have the name of its own type.
		if t := b.member(u, around, name); !b.pending[search{t.unit, "type", t.name}] {
			return t
		}
	}
	return thing{}
}

// inFile finds a name that a file defines, imports, or shares with its scope.
func (b *Binder) inFile(u *unit, name string) thing {
	if t := b.defined(u, name); t.found() {
		return t
	}
	return b.once(search{u, "", name}, func() thing {
		b.resolver.Watch(resolve.NameKey(u.path, name))
		if a, ok := u.aliases[name]; ok {
			return b.aliased(u, a)
		}
		if u.dialect.shared != nil {
			if t := u.dialect.shared(b, u, name); t.found() {
				return t
			}
		}
		if u.dialect.explicitExports {
			return thing{}
		}
		return b.throughWildcards(u, u, name)
	})
}

func (b *Binder) aliased(u *unit, a alias) thing {
	if a.contested {
		return undecided()
	}
	t := u.dialect.imported(b, u, a.from)
	if a.name == lang.Whole {
		return t
	}
	m := b.member(u, t, a.name)
	if !m.found() && a.name == lang.Default && t.sort == module {
		return t // A CommonJS module is its own default.
	}
	return m
}

// throughWildcards finds a name in what a file imports whole.
func (b *Binder) throughWildcards(viewer, u *unit, name string) thing {
	b.resolver.Watch(importsKey(u.path))
	for i := range u.imports {
		from := &u.imports[i]
		if u.dialect.lastWildcardWins {
			from = &u.imports[len(u.imports)-1-i]
		}
		if len(from.Names) == 0 || from.Names[0].Name != lang.Everything || viewer != u && from.Kind != lang.Reexport || u.dialect.textual {
			continue
		}
		t := b.member(viewer, u.dialect.imported(b, u, from), name)
		hidden := u.dialect.wildcardsSkipPrivate && t.sort == definition && !t.entry.exported
		if (t.sort == definition || t.sort == module) && !hidden {
			return t
		}
	}
	return thing{}
}

// moduleAt turns a resolved import into a thing.
func (b *Binder) moduleAt(result resolve.Result) thing {
	switch {
	case result.File != "":
		b.resolver.Watch(parsedKey(result.File))
		return thing{sort: module, unit: b.unit(result.File), from: result.File}
	case result.Missing:
		return thing{}
	}
	return thing{sort: foreign}
}

func (b *Binder) memberOfModule(t thing, name string) thing {
	if t.unit != nil && t.unit.dialect.inModule != nil {
		return t.unit.dialect.inModule(b, t, name)
	}
	return thing{}
}
