package bind

import (
	"slices"

	"cairn/internal/source/lang/facts"
)

// extension finds the Kotlin or C# function that adds a method to a receiver's type, among those that a file sees.
func (b *Binder) extension(f *sourceFile, within string, receiver entity, name string) entity {
	if !f.dialect.extensions || receiver.kind < definition || receiver.many > 0 {
		return entity{}
	}
	visible := name // Kotlin imports the function itself.
	if f.dialect.scattered {
		visible = facts.ExtensionPrefix + name
	}
	found := b.root(f, within, visible)
	if found.kind != definition {
		return entity{}
	}
	for _, target := range found.targets() {
		list := b.defined(b.load(target.Path), facts.ExtensionPrefix+name)
		if list.entry.declared == nil {
			continue
		}
		for pair := range slices.Chunk(list.entry.declared.Types, 2) {
			function := string(pair[len(pair)-1])
			if b.isA(receiver, b.follow(list.file, owner(function), pair[0], nil)) {
				return b.defined(list.file, function)
			}
		}
	}
	return entity{}
}

// isA reports whether a value is of a type or of one of its subtypes. Types from outside the project go by name.
func (b *Binder) isA(value, wanted entity) bool {
	for i := 0; i < maxDepth && value.kind == definition && !value.entry.kind.IsType(); i++ {
		value = b.typeOf(value, 0)
	}
	if wanted.kind == namespace {
		return value.kind == namespace && lastName(value.name) == lastName(wanted.name)
	}
	return wanted.kind == definition && slices.ContainsFunc(b.lineage(value), func(t entity) bool {
		return t.name == wanted.name && t.file.home == wanted.file.home
	})
}

// insideSubclass finds a bare name in an anonymous class: in its base, and else around it.
func (b *Binder) insideSubclass(f *sourceFile, within string, base entity, name string) entity {
	if m := b.member(f, base, name); m.kind == definition {
		return m
	} else if base.kind != definition || m.found() {
		return undecided()
	}
	return b.root(f, within, name)
}
