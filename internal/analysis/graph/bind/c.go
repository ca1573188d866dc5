package bind

import (
	"path"
	"slices"
	"strings"

	"cairn/internal/source/lang"
)

func cDialect() *dialect {
	return &dialect{
		family: "c", oneScope: true, nested: true, implicitThis: true, scattered: true, textual: true, constructorCalls: true,
		imported: func(b *Binder, u *unit, i *lang.Import) thing {
			return b.moduleAt(b.resolver.Include(u.path, i.Path, i.Kind == lang.Searched))
		},
		targets: moduleTargets, classify: onlyImports, inNamespace: atTop,
		shared:  func(b *Binder, u *unit, name string) thing { return b.inHeaders(u, name) },
		inScope: func(b *Binder, viewer *unit, _ thing, qualified string) thing { return b.inHeaders(viewer, qualified) },
	}
}

// inHeaders finds a name in the headers that a file reaches. The twin of a prototype is the
// source file that implements it: the one named like the header, or the only one.
func (b *Binder) inHeaders(u *unit, name string) thing {
	files := paths(b.definers(u.home, name))
	if len(files) == 0 {
		return thing{}
	}
	included := b.includedBy(u)
	at := slices.IndexFunc(files, func(file string) bool { return included[file] })
	if at < 0 {
		return thing{}
	}
	t := b.definedIn(files[at:at+1], name)
	if !t.entry.kind.IsCallable() {
		return t
	}
	sources := slices.DeleteFunc(files, func(file string) bool { return included[file] || !strings.HasPrefix(path.Ext(file), ".c") })
	if len(sources) > 1 {
		sources = slices.DeleteFunc(sources, func(file string) bool { return bareName(file) != bareName(t.unit.path) })
	}
	t.twins = sources
	return t
}

func bareName(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

func (b *Binder) includedBy(u *unit) map[string]bool {
	included, ok := b.included[u]
	if ok {
		return included
	}
	included = map[string]bool{}
	for queue := []*unit{u}; len(queue) > 0; queue = queue[1:] {
		b.resolver.Watch(importsKey(queue[0].path))
		for i := range queue[0].imports {
			header := u.dialect.imported(b, queue[0], &queue[0].imports[i])
			if header.unit != nil && header.unit.dialect == u.dialect && !included[header.from] {
				included[header.from] = true
				queue = append(queue, header.unit)
			}
		}
	}
	b.included[u] = included
	return included
}
