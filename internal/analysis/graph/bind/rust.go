package bind

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"cairn/internal/analysis/graph/resolve"
	"cairn/internal/index"
	"cairn/internal/source/lang"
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
	if i.Kind != lang.Submodule {
		within := owner(i.Names[0].Alias)
		return b.once(search{u, "use " + within, i.Path}, func() thing { return b.rustUse(u, within, i.Path, visit) })
	}
	parent, _ := b.rustParent(u.path)
	t := b.moduleAt(b.resolver.RustModule(u.path, i.Path, parent == ""))
	visit(t)
	return t
}

func (b *Binder) rustUse(u *unit, within, route string, visit func(thing)) thing {
	first, rest, _ := strings.Cut(route, ".")
	// In "use name::name" and "extern crate name", the first is a crate and not the import itself.
	if a, ok := b.inlineAlias(u, within, first); ok && a.from.Kind != lang.Submodule && strings.HasPrefix(a.from.Path+".", first+".") && !b.defined(u, join(within, first)).found() {
		crate := rustOutermost(b, u, first)
		visit(crate)
		return b.walk(u, crate, rest, visit)
	}
	return b.follow(u, within, lang.Expr(route), visit)
}

func rustShared(b *Binder, u *unit, name string) thing {
	switch name {
	case "self":
		return b.moduleAt(resolve.Result{File: u.path})
	case "super":
		if parent, inline := b.rustParent(u.path); parent != "" {
			return b.rustModuleIn(parent, inline)
		}
	case "crate":
		root := u.path
		for range maxDepth {
			if parent, _ := b.rustParent(root); parent != "" {
				root = parent
			} else {
				break
			}
		}
		return b.moduleAt(resolve.Result{File: root})
	}
	return thing{}
}

// rustModuleIn gives an inline module of a file, or for "" the file's own.
func (b *Binder) rustModuleIn(file, inline string) thing {
	t := b.moduleAt(resolve.Result{File: file})
	if inline != "" {
		return b.defined(t.unit, inline)
	}
	return t
}

// rustParent finds the file that declares a file as its module, and the inline module in which it does.
func (b *Binder) rustParent(file string) (parent, inline string) {
	module := strings.TrimSuffix(strings.TrimSuffix(file, "/mod.rs"), ".rs")
	name := path.Base(module)
	if parents := b.resolver.RustParents(file); len(parents) == 1 {
		return parents[0], ""
	} else if len(parents) > 1 {
		return cmp.Or(b.rustDeclarer(parents, name), parents[0]), ""
	}
	// A folder without a file of its own may be an inline module of a file further up.
	for folder := path.Dir(module); folder != "." && !b.resolver.IsCrateRoot(file); folder = path.Dir(folder) {
		name = path.Base(folder) + "." + name
		if parents := b.resolver.RustParents(folder + ".rs"); len(parents) > 0 {
			return b.rustDeclarer(parents, name), owner(name)
		}
	}
	return "", ""
}

// rustDeclarer returns the first of some files, such as lib.rs and main.rs, that has "mod name;".
func (b *Binder) rustDeclarer(files []string, name string) string {
	for _, file := range files {
		b.resolver.Watch(resolve.NameKey(file, name))
		if u := b.unit(file); u != nil && u.aliases[name].from != nil && u.aliases[name].from.Kind == lang.Submodule {
			return file
		}
	}
	return ""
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
