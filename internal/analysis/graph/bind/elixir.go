package bind

import (
	"slices"
	"strings"

	"cairn/internal/analysis/graph/resolve"
	"cairn/internal/source/lang/facts"
)

// Elixir's modules are global, and the parser has put their full names in the place of aliases.
func elixirDialect() *dialect {
	return &dialect{
		family: "elixir", oneScope: true, nested: true,
		imported: func(b *Binder, f *sourceFile, i *facts.Import) entity { return b.elixirModule(f, i.Path) },
		targets: func(b *Binder, f *sourceFile, i *facts.Import) reach {
			if t := b.elixirModule(f, i.Path); t.kind == definition {
				return reach{files: []string{t.file.path}}
			}
			return reach{}
		},
		classify: byName,
		shared: func(b *Binder, f *sourceFile, name string) entity {
			if !isConstant(name) {
				return entity{}
			}
			return b.elixirModule(f, strings.ReplaceAll(name, facts.ModuleJoint, "."))
		},
	}
}

func (b *Binder) elixirModule(f *sourceFile, name string) entity {
	files := slices.DeleteFunc(paths(b.definers(f.home, name)), func(file string) bool {
		return isBuiltApart(f.path, file)
	})
	if slices.Contains(files, f.path) {
		return b.defined(f, name)
	}
	if files = resolve.Closest(f.path, files); len(files) != 1 {
		return entity{kind: foreign}
	}
	return b.definedIn(files, name)
}
