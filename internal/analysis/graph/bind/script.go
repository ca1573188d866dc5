package bind

import (
	"cairn/internal/analysis/graph/resolve"
	"cairn/internal/source/lang"
)

func scriptDialect() *dialect {
	return &dialect{
		nested: true, explicitExports: true,
		imported: func(b *Binder, u *unit, i *lang.Import) thing { return b.moduleAt(b.resolver.Script(u.path, i.Path)) },
		targets:  moduleTargets, classify: onlyImports, inModule: scriptInModule,
	}
}

// scriptInModule also finds the members of a CommonJS module's one exported value.
func scriptInModule(b *Binder, t thing, name string) thing {
	if exported := b.exportOf(t.unit, name); exported.found() || name == lang.Default {
		return exported
	}
	return b.once(search{t.unit, lang.Default, name}, func() thing {
		if m := b.member(t.unit, b.exportOf(t.unit, lang.Default), name); m.sort != foreign {
			return m
		}
		return thing{}
	})
}

func (b *Binder) exportOf(u *unit, name string) thing {
	b.resolver.Watch(resolve.NameKey(u.path, name))
	return b.once(search{u, reexported, name}, func() thing {
		if route, ok := u.exports[name]; ok {
			return b.follow(u, "", route, nil)
		}
		if a, ok := u.aliases[reexported+name]; ok {
			return b.aliased(u, a)
		}
		if name == lang.Default {
			return thing{}
		}
		return b.throughWildcards(u, u, name)
	})
}
