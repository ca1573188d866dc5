package bind

import (
	"path"
	"slices"
	"strings"

	"cairn/internal/index"
	"cairn/internal/source/lang"
)

func goDialect() *dialect {
	return &dialect{
		family: "go", perFolder: true, scattered: true, bracketGenerics: true,
		imported: goImported, targets: goTargets, classify: goClassify, shared: goShared,
		inNamespace: func(b *Binder, viewer *unit, t thing, name string) thing {
			return b.inGoPackage(viewer, t.from, t.name, name)
		},
		inScope: func(b *Binder, viewer *unit, t thing, qualified string) thing {
			return b.inGoPackage(viewer, t.unit.home, t.unit.pkg, qualified)
		},
	}
}

// goImported gives a package as a namespace: from is its scope, and name what it calls itself.
func goImported(b *Binder, u *unit, i *lang.Import) thing {
	result := b.resolver.Go(u.path, i.Path)
	if result.Folder == "" {
		return b.moduleAt(result)
	}
	scope := "go:" + result.Folder
	b.resolver.Watch(rosterKey(scope))
	for _, m := range b.scope(scope).members {
		// The others are programs and notes that build constraints keep out of the package.
		if m.Package != "main" && m.Package != "documentation" && m.Package != "ignore" && !isGoTest(m.Path) {
			return thing{sort: namespace, from: scope, name: m.Package}
		}
	}
	return thing{}
}

func isGoTest(file string) bool { return strings.HasSuffix(file, "_test.go") }

// goShared finds a name in the file's package, or the import whose package has that name.
func goShared(b *Binder, u *unit, name string) thing {
	if t := b.inGoPackage(u, u.home, u.pkg, name); t.found() {
		return t
	}
	b.resolver.Watch(importsKey(u.path))
	// A package is nearly always named after its folder, so the others are loaded only if none is.
	for _, likely := range [...]bool{true, false} {
		for i := range u.imports {
			from := &u.imports[i]
			if from.Names[0] != (lang.Binding{}) || (path.Base(from.Path) == name) != likely {
				continue
			}
			if t := goImported(b, u, from); t.name == name || likely && t.sort == foreign {
				return t
			}
		}
	}
	return thing{}
}

// inGoPackage finds a name in those files of a package that can be built together with the viewer.
func (b *Binder) inGoPackage(viewer *unit, scope, pkg, name string) thing {
	seesTests := isGoTest(viewer.path) && viewer.home == scope
	definers := slices.DeleteFunc(b.definers(scope, name), func(m *Member) bool {
		return m.Package != pkg || isGoTest(m.Path) && !seesTests
	})
	if len(definers) > 1 {
		definers = samePlatform(viewer.path, definers)
	}
	files := paths(definers)
	if slices.Contains(files, viewer.path) {
		files = []string{viewer.path}
	}
	return b.definedIn(files, name)
}

func samePlatform(file string, members []*Member) []*Member {
	system, processor := goPlatform(file)
	if system == "" && processor == "" {
		return members
	}
	return slices.DeleteFunc(members, func(m *Member) bool {
		s, p := goPlatform(m.Path)
		return s != "" && system != "" && s != system || p != "" && processor != "" && p != processor
	})
}

const (
	goSystems    = " aix android darwin dragonfly freebsd illumos ios js linux netbsd openbsd plan9 solaris wasip1 windows zos "
	goProcessors = " 386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x wasm "
)

// goPlatform reads the constraint in a file's name, such as "file_linux_arm64.go".
func goPlatform(file string) (system, processor string) {
	name := strings.TrimSuffix(strings.TrimSuffix(path.Base(file), ".go"), "_test")
	if cut := strings.LastIndexByte(name, '_'); cut >= 0 && hasWord(goProcessors, name[cut+1:]) {
		name, processor = name[:cut], name[cut+1:]
	}
	if cut := strings.LastIndexByte(name, '_'); cut >= 0 && hasWord(goSystems, name[cut+1:]) {
		system = name[cut+1:]
	}
	return system, processor
}

func hasWord(list, word string) bool { return strings.Contains(list, " "+word+" ") }

// goTargets gives a blank import the package's init functions, or else its first file.
func goTargets(b *Binder, u *unit, i *lang.Import) reach {
	t := goImported(b, u, i)
	if t.sort != namespace || i.Names[0].Alias != "_" {
		return reach{internal: t.sort == namespace, missing: !t.found()}
	}
	if init := b.inGoPackage(u, t.from, t.name, "init"); init.found() {
		return reach{files: append([]string{init.unit.path}, init.twins...)}
	}
	members := b.scope(t.from).members
	first := slices.IndexFunc(members, func(m Member) bool { return m.Package == t.name && !isGoTest(m.Path) })
	return reach{files: []string{members[first].Path}}
}

func goClassify(b *Binder, u *unit, t thing, _ bool) (index.EdgeType, *lang.Import) {
	if t.unit.home == u.home && t.unit.pkg == u.pkg {
		return index.Reference, nil
	}
	for i := range u.imports {
		if goImported(b, u, &u.imports[i]).from == t.unit.home {
			return index.Import, &u.imports[i]
		}
	}
	return index.Indirect, nil
}
