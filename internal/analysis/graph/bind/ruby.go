package bind

import (
	"path"
	"slices"
	"strings"

	"cairn/internal/analysis/graph/resolve"
	"cairn/internal/index"
	"cairn/internal/source/lang"
)

// Ruby's constants are global, and frameworks load their files without a require.
func rubyDialect() *dialect {
	return &dialect{
		family: "ruby", oneScope: true, nested: true, implicitThis: true, scattered: true,
		imported: func(b *Binder, u *unit, i *lang.Import) thing {
			return b.moduleAt(b.resolver.Ruby(u.path, i.Path, i.Kind == lang.Searched))
		},
		targets: moduleTargets, classify: rubyClassify, shared: rubyShared, inNamespace: atTop,
		inScope: func(b *Binder, viewer *unit, _ thing, qualified string) thing { return b.inRuby(viewer, qualified) },
	}
}

// rubyShared finds a constant anywhere, and a top-level method only in a required file.
func rubyShared(b *Binder, u *unit, name string) thing {
	if name[0] >= 'A' && name[0] <= 'Z' {
		return b.inRuby(u, name)
	}
	b.resolver.Watch(importsKey(u.path))
	for i := range u.imports {
		if t := b.defined(u.dialect.imported(b, u, &u.imports[i]).unit, name); t.found() {
			return t
		}
	}
	return thing{}
}

func (b *Binder) inRuby(viewer *unit, name string) thing {
	b.resolver.Watch(resolve.NameKey(viewer.home, name))
	files, known := b.reopened[name]
	if !known {
		files = paths(b.definers(viewer.home, name))
		if len(files) > 1 {
			files = namedAfter(name, files)
			b.reopened[name] = files
		}
	}
	if len(files) > 1 {
		t := b.definedIn(files[:1], name)
		t.uncertain = true
		return t
	}
	return b.definedIn(files, name)
}

// namedAfter prefers, of the files that open a class or module, those that are named after it.
func namedAfter(name string, files []string) []string {
	wanted := strings.ToLower(lastName(name)) + ".rb"
	named := slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		return strings.ReplaceAll(path.Base(file), "_", "") != wanted
	})
	if len(named) == 0 {
		return files
	}
	return named
}

func rubyClassify(_ *Binder, _ *unit, t thing, named bool) (index.EdgeType, *lang.Import) {
	if named && t.entry.kind != lang.Method {
		return index.Reference, nil
	}
	return index.Indirect, nil
}
