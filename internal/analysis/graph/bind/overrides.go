package bind

import (
	"slices"

	"cairn/internal/source/lang"
)

// Overridden returns the methods of the same name in all that a method's type extends or implements.
func (b *Binder) Overridden(method Target) (found []Target, err error) {
	u := b.unit(method.Path)
	name := lastName(method.Name)
	if u == nil {
		return nil, b.err
	}
	// A Rust file lists the traits that it implements for a type from elsewhere.
	here := thing{sort: definition, unit: u, name: owner(method.Name), entry: u.entries[owner(method.Name)]}
	for _, t := range b.lineage(here, b.typeAround(u, method.Name)) {
		b.reset()
		if m := b.ownMember(u, t, name); m.sort == definition && m.entry.kind.IsCallable() {
			found = append(found, m.targets()...)
		}
	}
	return slices.DeleteFunc(found, func(t Target) bool { return t == method }), b.err
}

// Counterparts pairs each method of a Go interface with the one of that name in the type of a method.
// It returns nil if the type lacks one. What a type from outside the project may supply has no pair.
func (b *Binder) Counterparts(method, ofInterface Target) (pairs [][2]Target, err error) {
	u := b.unit(method.Path)
	other := b.unit(ofInterface.Path)
	if u == nil || other == nil {
		return nil, b.err
	}
	candidate := b.typeAround(u, method.Name)
	for _, t := range b.lineage(b.typeAround(other, ofInterface.Name)) {
		for name, e := range t.unit.entries {
			if e.kind != lang.Method || owner(name) != t.name {
				continue
			}
			b.reset()
			switch m := b.member(u, candidate, lastName(name)); {
			case m.sort == foreign:
			case m.sort == definition && m.entry.kind == lang.Method && (e.exported || m.unit.home == t.unit.home):
				pairs = append(pairs, [2]Target{{t.unit.path, name}, {m.unit.path, m.name}})
			default:
				return nil, b.err
			}
		}
	}
	return pairs, b.err
}

// typeAround finds the type that a file's member belongs to, which another file may define.
func (b *Binder) typeAround(u *unit, member string) thing {
	b.reset()
	return b.inFile(u, owner(member))
}

// lineage returns some types and all their bases in the project, each once.
func (b *Binder) lineage(types ...thing) (all []thing) {
	seen := map[Target]bool{}
	for ; len(types) > 0; types = types[1:] {
		t := types[0]
		if t.sort != definition || seen[Target{t.unit.path, t.name}] {
			continue
		}
		seen[Target{t.unit.path, t.name}] = true
		all = append(all, t)
		if t.entry.declared == nil {
			continue
		}
		for _, route := range t.entry.declared.Bases {
			b.reset()
			types = append(types, b.callee(b.follow(t.unit, owner(t.name), route, nil)))
		}
	}
	return all
}
