package bind

import (
	"cmp"
	"strings"

	"cairn/internal/source/lang"
)

func pythonDialect() *dialect {
	return &dialect{
		wildcardsSkipPrivate: true, lastWildcardWins: true, importsRebind: true, constructorCalls: true,
		imported: func(b *Binder, u *unit, i *lang.Import) thing { return b.pythonModule(u.path, i.Path) },
		targets:  pythonTargets, classify: onlyImports, shared: pythonShared, inModule: pythonInModule,
		inNamespace: func(b *Binder, _ *unit, t thing, name string) thing {
			return b.pythonModule(t.from, submodule(t.name, name))
		},
	}
}

// pythonModule gives a package without __init__.py as a namespace: name as the file from wrote it.
func (b *Binder) pythonModule(from, name string) thing {
	result := b.resolver.Python(from, name)
	if result.Folder != "" {
		return thing{sort: namespace, from: from, name: name}
	}
	return b.moduleAt(result)
}

func submodule(parent, name string) string {
	if strings.HasSuffix(parent, ".") {
		return parent + name
	}
	return parent + "." + name
}

// pythonShared finds the a of "import a.b".
func pythonShared(b *Binder, u *unit, name string) thing {
	b.resolver.Watch(importsKey(u.path))
	for _, i := range u.imports {
		if top, _, _ := strings.Cut(i.Path, "."); top == name && len(i.Names) == 1 && i.Names[0] == (lang.Binding{}) {
			return b.pythonModule(u.path, name)
		}
	}
	return thing{}
}

func pythonInModule(b *Binder, t thing, name string) thing {
	if own := b.inFile(t.unit, name); own.found() || !strings.Contains(t.from, "__init__.py") {
		return own
	}
	return b.pythonModule(t.from, "."+name)
}

// pythonTargets leads "from p import m" to m if that is a module, and to p for any other name.
func pythonTargets(b *Binder, u *unit, i *lang.Import) (r reach) {
	parent := b.resolver.Python(u.path, i.Path)
	if parent.File == "" && parent.Folder == "" {
		return reach{missing: parent.Missing}
	}
	for _, binding := range i.Names {
		file := parent.File
		if binding.Name != lang.Whole && binding.Name != lang.Everything {
			file = cmp.Or(b.resolver.Python(u.path, submodule(i.Path, binding.Name)).File, file)
		}
		if file != "" {
			r.files = append(r.files, file)
		}
	}
	// A folder that only shares its name with a library has nothing to offer.
	r.missing = len(r.files) == 0 && strings.HasPrefix(i.Path, ".")
	return r
}
