package bind

import (
	"slices"

	"cairn/internal/source/lang/facts"
)

// A shell script sees the names of the scripts that it sources, and not of those that it runs.
func shellDialect() *dialect {
	return &dialect{
		family: "shell", oneScope: true, textual: true, classify: onlyImports,
		imported: func(b *Binder, f *sourceFile, i *facts.Import) entity {
			if i.Kind == facts.Deferred {
				return entity{kind: foreign}
			}
			return b.moduleAt(b.resolver.Shell(f.path, i.Path))
		},
		targets: func(b *Binder, f *sourceFile, i *facts.Import) reach {
			if file := b.resolver.Shell(f.path, i.Path).File; file != "" {
				return reach{files: []string{file}}
			}
			return reach{}
		},
		shared: func(b *Binder, f *sourceFile, name string) entity {
			return b.definedIn(b.includedDefiners(f, name), name)
		},
	}
}

// includedDefiners lists the files that define a name, among those whose text a file brings in.
func (b *Binder) includedDefiners(f *sourceFile, name string) []string {
	return slices.DeleteFunc(paths(b.definers(f.home, name)), func(file string) bool { return !b.includedBy(f)[file] })
}
