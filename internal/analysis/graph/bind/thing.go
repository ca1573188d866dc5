package bind

import (
	"strconv"
	"strings"

	"cairn/internal/analysis/graph/resolve"
	"cairn/internal/source/lang"
)

// thing is what a route has led to.
type thing struct {
	sort sort
	// unit holds a definition or is a module. For a Python module, from is the file that named it.
	unit *unit
	from string
	// name is a definition's qualified name, a namespace's, or a Python module's as it was written.
	name  string
	entry entry
	// twins are other files that define the same, such as those for other platforms.
	twins []string
	// many counts the collections around it. inherited skips a type's own members.
	many      int
	inherited bool
	// uncertain is set when several files could be the one: its members can be found, but it gets no edge.
	uncertain bool
}

type sort uint8

const (
	// unknown may be anything. foreign is known to be none of the project's.
	unknown sort = iota
	foreign
	definition
	module
	namespace
)

// undecided is a name with several possible meanings. It ends the search, and a call of it is counted as open.
func undecided() thing { return thing{sort: foreign, uncertain: true} }

func (t thing) found() bool { return t.sort != unknown }

// search names one look-up: of a name in a file, or of a definition's type or member.
type search struct {
	unit       *unit
	what, name string
}

// maxDepth bounds a chain of look-ups, and maxLookUps all those of one reference, whatever knots
// a project's imports and types are tied in.
const (
	maxDepth   = 48
	maxLookUps = 5000
)

// once runs a look-up unless it is under way, or has failed for the reference in hand.
func (b *Binder) once(s search, lookUp func() thing) thing {
	if b.pending[s] || b.depth >= maxDepth || b.lookUps >= maxLookUps {
		return thing{}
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

// follow evaluates a route that was written in a file, inside the named symbol. If visit is not
// nil, it sees what each name on the way led to.
func (b *Binder) follow(u *unit, within string, route lang.Expr, visit func(thing)) thing {
	first, rest, _ := strings.Cut(string(route), ".")
	if first == lang.StepUnknown {
		return thing{}
	}
	t := b.root(u, within, first)
	if visit != nil {
		visit(t)
	}
	return b.walk(u, t, rest, visit)
}

func (b *Binder) walk(viewer *unit, t thing, steps string, visit func(thing)) thing {
	for steps != "" && t.sort > foreign {
		var step string
		step, steps, _ = strings.Cut(steps, ".")
		switch {
		case step == lang.StepMany:
			t.many++
		case step == lang.StepSuper:
			t.inherited = true
		case step == lang.StepElement:
			t = b.element(t)
		case step == "":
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
	if t.sort == foreign && steps != "" && strings.Contains(steps, lang.StepElement) {
		return thing{} // A foreign collection may well hold the project's values.
	}
	return t
}

// typeOf follows a definition's nth declared type.
func (b *Binder) typeOf(t thing, n int) thing {
	if t.sort != definition || t.entry.declared == nil || n >= len(t.entry.declared.Types) {
		return thing{}
	}
	return b.once(search{t.unit, "type", t.name}, func() thing {
		return b.follow(t.unit, owner(t.name), t.entry.declared.Types[n], nil)
	})
}

// callee is what runs when t is called: a script's module stands for its default export.
func (b *Binder) callee(t thing) thing {
	if t.sort == module && t.unit != nil && t.unit.dialect.explicitExports {
		return b.exportOf(t.unit, lang.Default)
	}
	return t
}

func (b *Binder) result(t thing, n int) thing {
	switch t = b.callee(t); {
	case t.sort != definition || t.many > 0:
		return thing{}
	case t.entry.kind.IsType():
		return t
	case t.entry.kind.IsCallable():
		return b.typeOf(t, n)
	}
	return thing{}
}

func (b *Binder) element(t thing) thing {
	for range maxDepth {
		switch {
		case t.many > 0:
			t.many--
			return t
		case t.sort != definition:
			return thing{}
		case t.unit.dialect.bracketGenerics && (t.entry.kind.IsCallable() || t.entry.kind.IsType() && !b.typeOf(t, 0).found()):
			return t
		case t.entry.kind.IsCallable():
			return thing{}
		}
		t = b.typeOf(t, 0)
	}
	return thing{}
}

// member finds a name in a thing, as a file sees it.
func (b *Binder) member(viewer *unit, t thing, name string) thing {
	switch {
	case t.many > 0 || t.sort == foreign:
		return thing{sort: foreign}
	case t.sort == definition:
		return b.memberOfDefinition(viewer, t, name)
	case t.sort == module:
		return b.memberOfModule(t, name)
	case t.sort == namespace:
		return viewer.dialect.inNamespace(b, viewer, t, name)
	}
	return thing{}
}

func (b *Binder) memberOfDefinition(viewer *unit, t thing, name string) thing {
	if !t.inherited {
		if own := b.ownMember(viewer, t, name); own.found() {
			return own
		}
	}
	if t.entry.kind == lang.Module && t.unit.dialect.importsAreMembers {
		if name == "super" {
			return b.rustModuleIn(t.unit.path, owner(t.name))
		}
		if declared, ok := b.inlineAlias(t.unit, t.name, name); ok {
			return b.aliased(t.unit, declared)
		}
		return b.inFile(t.unit, name) // The wildcards of an inline module are kept with the file's.
	}
	if t.entry.declared == nil {
		return thing{}
	}
	return b.once(search{t.unit, t.name, name}, func() thing {
		if !t.entry.kind.IsCallable() {
			if m := b.member(viewer, b.typeOf(t, 0), name); m.found() {
				return m
			}
		}
		return b.inheritedMember(viewer, t, name)
	})
}

// inheritedMember looks through the bases in order. What only a foreign base could hold is foreign.
func (b *Binder) inheritedMember(viewer *unit, t thing, name string) (fallback thing) {
	for _, route := range t.entry.declared.Bases {
		base := b.once(search{t.unit, "base", string(route)}, func() thing { return b.follow(t.unit, owner(t.name), route, nil) })
		switch m := b.member(viewer, b.callee(base), name); m.sort {
		case definition:
			return m
		case foreign, namespace:
			fallback.sort = foreign
		default:
		}
	}
	return fallback
}

// ownMember also looks in the other files of the scope, in languages that let a type's members lie apart.
func (b *Binder) ownMember(viewer *unit, t thing, name string) thing {
	qualified := t.name + "." + name
	own := b.defined(t.unit, qualified)
	if own.found() && len(t.twins) == 0 && !t.unit.dialect.textual || !t.unit.dialect.scattered {
		return own
	}
	if elsewhere := t.unit.dialect.inScope(b, viewer, t, qualified); elsewhere.found() {
		return elsewhere
	}
	return own
}

// defined finds a symbol or field of a file by its qualified name.
func (b *Binder) defined(u *unit, name string) thing {
	if u == nil {
		return thing{}
	}
	b.resolver.Watch(resolve.NameKey(u.home, name))
	e, ok := u.entries[name]
	// A bare name without a kind only lists the traits of a type from elsewhere.
	if !ok || e.kind == "" && !strings.Contains(name, ".") {
		return thing{}
	}
	return thing{sort: definition, unit: u, name: name, entry: e}
}

// definedIn takes a definition from the first of some files, and notes the others as its twins.
func (b *Binder) definedIn(files []string, name string) thing {
	if len(files) == 0 {
		return thing{}
	}
	t := b.defined(b.unit(files[0]), name)
	if t.found() {
		t.twins = files[1:]
	}
	return t
}
