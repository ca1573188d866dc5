package bind

import (
	"path"
	"slices"
	"strings"

	"cairn/internal/graph/resolve"
	"cairn/internal/index"
	"cairn/internal/lang"
)

func rustDialect() *dialect {
	return &dialect{
		family: "rust", oneScope: true, nested: true, scattered: true, importsAreMembers: true, constructorCalls: true,
		imported: func(b *Binder, u *unit, i *lang.Import) thing { return b.rustPath(u, i, func(thing) {}) },
		targets:  rustTargets, classify: rustClassify, shared: rustShared, outermost: rustOutermost, inScope: rustInScope,
		inModule: func(b *Binder, t thing, name string) thing { return b.inFile(t.unit, name) },
	}
}

func (b *Binder) rustPath(u *unit, i *lang.Import, visit func(thing)) thing {
	if first, rest, _ := strings.Cut(i.Path, "."); i.Kind != lang.Submodule {
		// In "use name::name" and "extern crate name", the first is a crate and not the import itself.
		within := owner(i.Names[0].Alias)
		if a, ok := b.inlineAlias(u, within, first); ok && a.from.Kind != lang.Submodule && strings.HasPrefix(a.from.Path+".", first+".") && !b.defined(u, join(within, first)).found() {
			crate := rustOutermost(b, u, first)
			visit(crate)
			return b.walk(u, crate, rest, visit)
		}
		return b.once(search{u, "use " + within, i.Path}, func() thing { return b.follow(u, within, lang.Expr(i.Path), visit) })
	}
	t := b.moduleAt(b.resolver.RustModule(u.path, i.Path))
	visit(t)
	return t
}

func rustShared(b *Binder, u *unit, name string) thing {
	switch name {
	case "self":
		return b.moduleAt(resolve.Result{File: u.path})
	case "super":
		if parent := b.rustParent(u.path); parent != "" {
			return b.moduleAt(resolve.Result{File: parent})
		}
	case "crate":
		root := u.path
		for range maxDepth {
			if parent := b.rustParent(root); parent != "" {
				root = parent
			} else {
				break
			}
		}
		return b.moduleAt(resolve.Result{File: root})
	}
	return thing{}
}

// rustParent chooses, where lib.rs and main.rs lie together, the one that declares the module.
func (b *Binder) rustParent(file string) string {
	parents := b.resolver.RustParents(file)
	if len(parents) == 0 {
		return ""
	}
	name := path.Base(strings.TrimSuffix(strings.TrimSuffix(file, "/mod.rs"), ".rs"))
	for _, parent := range parents {
		b.resolver.Watch(resolve.NameKey(parent, name))
		if len(parents) == 1 {
			break
		}
		if u := b.unit(parent); u != nil && u.aliases[name].from != nil && u.aliases[name].from.Kind == lang.Submodule {
			return parent
		}
	}
	return parents[0]
}

func rustOutermost(b *Binder, u *unit, name string) thing {
	if name == "super" {
		return thing{}
	}
	return b.moduleAt(resolve.Result{File: b.resolver.RustCrate(u.path, name)})
}

// rustInScope finds an impl block in another file, if the type's name means the same type there.
func rustInScope(b *Binder, _ *unit, t thing, qualified string) thing {
	for _, m := range b.definers(t.unit.home, qualified) {
		if u := b.unit(m.Path); u != nil {
			if there := b.inFile(u, t.name); there.unit == t.unit && there.name == t.name {
				return b.defined(u, qualified)
			}
		}
	}
	return thing{}
}

// rustTargets leads a "use" to the last module that its path names.
func rustTargets(b *Binder, u *unit, i *lang.Import) (r reach) {
	end := b.rustPath(u, i, func(t thing) {
		if t.sort == module {
			r.files = []string{t.from}
		}
	})
	// An item that a macro defines is not found, but the module that should hold it is.
	r.internal = end.sort == definition
	r.missing = !end.found() && len(r.files) == 0
	if end.sort == foreign && slices.Contains(r.files, u.path) {
		r.files = nil
	}
	return r
}

// rustClassify counts a path in the code, such as "crate::a::f()", as the import that it is.
func rustClassify(_ *Binder, _ *unit, _ thing, named bool) (index.EdgeType, *lang.Import) {
	if named {
		return index.Reference, nil
	}
	return index.Indirect, nil
}
