package bind

import (
	"slices"

	"cairn/internal/source/lang/facts"
)

// Overridden returns the methods of the same name in all that a method's type extends or implements.
func (b *Binder) Overridden(method Target) (found []Target, err error) {
	f := b.load(method.Path)
	name := lastName(method.Name)
	if f == nil {
		return nil, b.err
	}
	// A Rust file lists the traits that it implements for a type from elsewhere.
	here := entity{kind: definition, file: f, name: owner(method.Name), entry: f.entries[owner(method.Name)]}
	for _, t := range b.lineage(here, b.typeAround(f, method.Name)) {
		b.reset()
		if m := b.ownMember(f, t, name); m.kind == definition && m.entry.kind.IsCallable() {
			found = append(found, m.targets()...)
		}
	}
	return slices.DeleteFunc(found, func(t Target) bool { return t == method }), b.err
}

// Counterparts pairs each method of a Go interface with the one of that name in the type of a method.
// It returns nil if the type lacks one. What a type from outside the project may supply has no pair.
func (b *Binder) Counterparts(method, ofInterface Target) (pairs [][2]Target, err error) {
	f := b.load(method.Path)
	other := b.load(ofInterface.Path)
	if f == nil || other == nil {
		return nil, b.err
	}
	candidate := b.typeAround(f, method.Name)
	for _, t := range b.lineage(b.typeAround(other, ofInterface.Name)) {
		for name, e := range t.file.entries {
			if e.kind != facts.Method || owner(name) != t.name {
				continue
			}
			b.reset()
			switch m := b.member(f, candidate, lastName(name)); {
			case m.kind == foreign:
			case m.kind == definition && m.entry.kind == facts.Method && (e.exported || m.file.home == t.file.home):
				pairs = append(pairs, [2]Target{{t.file.path, name}, {m.file.path, m.name}})
			default:
				return nil, b.err
			}
		}
	}
	return pairs, b.err
}

// typeAround finds the type that a file's member belongs to, which another file may define.
func (b *Binder) typeAround(f *sourceFile, member string) entity {
	b.reset()
	return b.inFile(f, owner(member))
}

// lineage returns some types and all their bases in the project, each once.
func (b *Binder) lineage(types ...entity) (all []entity) {
	seen := map[Target]bool{}
	for ; len(types) > 0; types = types[1:] {
		t := types[0]
		if t.kind != definition || seen[Target{t.file.path, t.name}] {
			continue
		}
		seen[Target{t.file.path, t.name}] = true
		all = append(all, t)
		if t.entry.declared == nil {
			continue
		}
		for _, expr := range t.entry.declared.Bases {
			b.reset()
			types = append(types, b.callee(b.follow(t.file, owner(t.name), expr, nil)))
		}
	}
	return all
}
