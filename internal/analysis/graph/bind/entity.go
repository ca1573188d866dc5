package bind

import (
	"strconv"
	"strings"

	"cairn/internal/analysis/graph/resolve"
	"cairn/internal/source/lang/facts"
)

// entity is what an access path has led to.
type entity struct {
	kind entityKind
	// file holds a definition or is a module. For a Python module, from is the file that named it.
	file *sourceFile
	from string
	// name is a definition's qualified name, a namespace's, or a Python module's as it was written.
	name  string
	entry entry
	// alternates are other files that define the same, such as those for other platforms.
	alternates []string
	// many counts the collections around it. inherited skips a type's own members.
	many      int
	inherited bool
	// uncertain is set when several files could be the one: its members can be found, but it gets no edge.
	uncertain bool
	// view is set for a method, such as Rust's "iter", whose result holds what its receiver does.
	view bool
	// function is the one that goes by the same name as a Rust module, which the file importer imports.
	function *alias
	importer *sourceFile
}

type entityKind uint8

const (
	// unknown may be anything. foreign is known to be none of the project's.
	unknown entityKind = iota
	foreign
	definition
	module
	namespace
)

// undecided is a name with several possible meanings. It ends the search, and a call of it is counted as open.
func undecided() entity { return entity{kind: foreign, uncertain: true} }

func (t entity) found() bool { return t.kind != unknown }

// search names one look-up: of a name in a file, or of a definition's type or member.
type search struct {
	file       *sourceFile
	what, name string
}

// maxDepth bounds a chain of look-ups, and maxLookUps all those of one reference, whatever knots
// a project's imports and types are tied in.
const (
	maxDepth   = 48
	maxLookUps = 5000
)

// once runs a look-up unless it is under way, or has failed for the reference in hand.
func (b *Binder) once(s search, lookUp func() entity) entity {
	if b.pending[s] || b.depth >= maxDepth || b.lookUps >= maxLookUps {
		return entity{}
	}
	b.pending[s] = true
	b.depth++
	b.lookUps++
	t := lookUp()
	b.depth--
	if t.found() {
		delete(b.pending, s)
	}
	return t
}

// follow evaluates an access path that was written in a file, inside the named symbol. If visit is not
// nil, it sees what each name on the way led to.
func (b *Binder) follow(f *sourceFile, within string, expr facts.Expr, visit func(entity)) entity {
	first, rest, _ := strings.Cut(string(expr), ".")
	if first == facts.StepUnknown {
		return entity{}
	}
	t := b.root(f, within, first)
	if visit != nil {
		visit(t)
	}
	return b.walk(f, t, rest, visit)
}

func (b *Binder) walk(viewer *sourceFile, t entity, steps string, visit func(entity)) entity {
	for steps != "" && t.kind > foreign {
		var step string
		step, steps, _ = strings.Cut(steps, ".")
		switch {
		case step == facts.StepMany:
			t.many++
		case step == facts.StepSuper:
			t.inherited = true
		case step == facts.StepElement:
			t = b.element(t)
		case step == "" || step == facts.StepInside:
		case step[0] == '(':
			n, _ := strconv.Atoi(strings.Trim(step, "()"))
			t = b.result(t, n)
		default:
			t = b.member(viewer, t, step)
			if visit != nil {
				visit(t)
			}
		}
	}
	if t.kind == foreign && steps != "" && strings.Contains(steps, facts.StepElement) {
		return entity{} // A foreign collection may well hold the project's values.
	}
	return t
}

// typeOf follows a definition's nth declared type.
func (b *Binder) typeOf(t entity, n int) entity {
	if t.kind != definition || t.entry.declared == nil || n >= len(t.entry.declared.Types) {
		return entity{}
	}
	return b.once(search{t.file, "type", t.name}, func() entity {
		declared := t.entry.declared.Types[n]
		found := b.follow(t.file, owner(t.name), declared, nil)
		if found.kind == foreign && t.file.dialect.openResults && strings.Contains(string(declared), facts.StepCall) {
			return entity{}
		}
		return found
	})
}

// callee is what runs when t is called: a script's module stands for its default export.
func (b *Binder) callee(t entity) entity {
	if t.kind == module && t.file != nil && t.file.dialect.explicitExports {
		return b.exportOf(t.file, facts.Default)
	}
	if t.function != nil {
		return b.aliased(t.importer, *t.function)
	}
	return t
}

func (b *Binder) result(t entity, n int) entity {
	switch t = b.callee(t); {
	case t.view:
		t.view, t.uncertain = false, false
		return t
	case t.kind != definition || t.many > 0:
		return entity{}
	case t.entry.kind.IsType():
		return t
	case t.entry.kind.IsCallable() || t.entry.kind == "" && t.file.dialect.accessors:
		return b.typeOf(t, n)
	}
	return entity{}
}

func (b *Binder) element(t entity) entity {
	for range maxDepth {
		switch {
		case t.many > 0:
			t.many--
			return t
		case t.kind != definition:
			return entity{}
		case t.file.dialect.bracketGenerics &&
			(t.entry.kind.IsCallable() || t.entry.kind.IsType() && !b.typeOf(t, 0).found()):
			return t
		case t.entry.kind.IsCallable():
			return entity{}
		}
		t = b.typeOf(t, 0)
	}
	return entity{}
}

// member finds a name in an entity, as a file sees it.
func (b *Binder) member(viewer *sourceFile, t entity, name string) entity {
	switch {
	case t.many > 0 && hasWord(viewer.dialect.views, name):
		t.view, t.uncertain = true, true
		return t
	case t.many > 0 || t.kind == foreign:
		return entity{kind: foreign}
	case t.kind == definition:
		return b.memberOfDefinition(viewer, t, name)
	case t.kind == module:
		return b.memberOfModule(t, name)
	case t.kind == namespace:
		return viewer.dialect.inNamespace(b, viewer, t, name)
	}
	return entity{}
}

func (b *Binder) memberOfDefinition(viewer *sourceFile, t entity, name string) entity {
	if !t.inherited {
		if own := b.ownMember(viewer, t, name); own.found() {
			return own
		}
	}
	if t.entry.kind == facts.Module && t.file.dialect.importsAreMembers {
		if name == "super" {
			return b.rustModuleIn(t.file.path, owner(t.name))
		}
		if declared, ok := b.inlineAlias(t.file, t.name, name); ok {
			return b.aliased(t.file, declared)
		}
		return b.inFile(t.file, name) // The wildcards of an inline module are kept with the file's.
	}
	if t.entry.declared == nil {
		return entity{}
	}
	return b.once(search{t.file, t.name, name}, func() entity {
		if !t.entry.kind.IsCallable() || viewer.dialect.bareCalls {
			if m := b.member(viewer, b.typeOf(t, 0), name); m.found() {
				return m
			}
		}
		return b.inheritedMember(viewer, t, name)
	})
}

// inheritedMember looks through the bases in order. What only a foreign base could hold is foreign.
func (b *Binder) inheritedMember(viewer *sourceFile, t entity, name string) (fallback entity) {
	for _, expr := range t.entry.declared.Bases {
		base := b.once(
			search{t.file, "base", string(expr)},
			func() entity { return b.follow(t.file, owner(t.name), expr, nil) },
		)
		switch m := b.member(viewer, b.callee(base), name); m.kind {
		case definition:
			return m
		case foreign, namespace:
			fallback.kind = foreign
		default:
		}
	}
	return fallback
}

// ownMember also looks in the other files of the scope, in languages that let a type's members lie apart.
func (b *Binder) ownMember(viewer *sourceFile, t entity, name string) entity {
	qualified := t.name + "." + name
	own := b.defined(t.file, qualified)
	if own.found() && len(t.alternates) == 0 && !t.file.dialect.textual || !t.file.dialect.scattered {
		return own
	}
	if elsewhere := t.file.dialect.inScope(b, viewer, t, qualified); elsewhere.found() {
		return elsewhere
	}
	return own
}

// defined finds a symbol or field of a file by its qualified name.
func (b *Binder) defined(f *sourceFile, name string) entity {
	if f == nil {
		return entity{}
	}
	b.resolver.Watch(resolve.NameKey(f.home, name))
	e, ok := f.entries[name]
	// A bare name without a kind only lists the traits of a type from elsewhere.
	if !ok || e.kind == "" && !strings.Contains(name, ".") {
		return entity{}
	}
	return entity{kind: definition, file: f, name: name, entry: e}
}

// definedIn takes a definition from the first of some files, and notes the others as its alternates.
func (b *Binder) definedIn(files []string, name string) entity {
	if len(files) == 0 {
		return entity{}
	}
	t := b.defined(b.load(files[0]), name)
	if t.found() {
		t.alternates = files[1:]
	}
	return t
}
