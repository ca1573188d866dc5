package bind

import (
	"slices"
	"strings"

	"cairn/internal/source/lang/facts"
)

// Target is a symbol that a reference leads to.
type Target struct{ Path, Name string }

// Bound is a reference and what it means.
type Bound struct {
	// From is the symbol that holds the reference, or "" at the top level.
	From string
	Line int
	Kind facts.RefKind
	// Name is the last name of the reference as it was written.
	Name string
	// Targets is empty if nothing was found, and has more than one where several files define the same.
	Targets []Target
	// ToType is set if the targets are types.
	ToType bool
	// Possible is set for a call whose receiver has no known type, so that any method of its name could be meant.
	Possible bool
	// Super is set for a call of a base's own method, which no override replaces.
	Super bool
	Args  facts.Args
}

// step is a definition that a name of an access path led to.
type step struct {
	entity
	// named is set while the access path has only gone through modules and namespaces.
	named bool
}

// outcome is what an access path means in one place.
type outcome struct {
	end entity
	// steps are the definitions that its names led to.
	steps []step
	// passedType is set once the access path has gone through anything but modules and namespaces.
	passedType bool
	// visited is set once a reference has had this outcome.
	visited bool
}

// scopedPath is an access path, and as much of the symbol around it as can change its meaning.
type scopedPath struct {
	within string
	expr   facts.Expr
}

// addReferences binds a file's references, and adds an edge to each file that they lead to or through.
func (l *linker) addReferences(parsed *facts.Facts) {
	known := make(map[scopedPath]*outcome, len(parsed.Refs)/2)
	for i, r := range parsed.Refs {
		at := scopedPath{expr: r.Target}
		bound := Bound{Line: r.Line, Kind: r.Kind, Name: lastName(string(r.Target)), Args: r.Args}
		if r.From >= 0 && r.From < len(parsed.Symbols) {
			bound.From = parsed.Symbols[r.From].Name
			at.within = l.file.dialect.scopeInside(&parsed.Symbols[r.From], r.Kind)
		}
		o := l.outcomeOf(l.file, at, known)
		if r.Kind == facts.Initialize && (o.end.kind != definition || o.end.entry.kind != "") {
			continue
		}
		if !o.visited {
			o.visited = true
			for _, s := range o.steps {
				l.addUse(s, r.Line)
			}
		}
		end := o.end
		if end.kind == module && !isQualifier(parsed.Refs, i) {
			l.reset()
			if end = l.callee(end); end.kind == definition {
				l.addUse(step{end, true}, r.Line)
			}
		}
		if receiver, _ := r.Target.Cut(); receiver != "" && r.Kind.Runs() {
			before := l.outcomeOf(l.file, scopedPath{at.within, receiver}, known).end
			bound.Super = lastName(string(receiver)) == facts.StepSuper
			bound.Args.OnType = r.Args.OnType && before.kind == definition && before.entry.kind.IsType()
		}
		if l.file.dialect.inheritsOverloads && r.Kind == facts.Call {
			end = l.fittingOverload(end, r)
		}
		// "#define unlink _unlink" is for some platforms, and no function.
		if l.file.dialect.textual && r.Kind == facts.Call && end.entry.kind == facts.Const && !isConstant(end.name) {
			end = undecided()
		}
		l.addReference(r, bound, end)
	}
}

// fittingOverload looks in the bases for a method that takes a call's arguments, if the one that was found does not.
func (l *linker) fittingOverload(found entity, call facts.Ref) entity {
	method := found
	for i := 0; i < maxDepth && method.entry.kind == facts.Method && !method.entry.arities.Fit(call.Args); i++ {
		l.reset()
		class := l.defined(method.file, owner(method.name))
		class.inherited = true
		if method = l.member(l.file, class, lastName(found.name)); method.kind != definition {
			return found
		}
		l.addUse(step{entity: method}, call.Line)
	}
	return method
}

// scopeInside returns as much of the symbol around a reference as can change its meaning.
func (d *dialect) scopeInside(s *facts.Symbol, kind facts.RefKind) string {
	switch {
	case !d.nested:
		return ""
	case s.Kind == facts.Module || s.Kind.IsType() && !kind.IsBase():
		return s.Name
	}
	return owner(s.Name)
}

// isQualifier reports whether the nth reference only starts the next, as the a of "a.b" does.
func isQualifier(refs []facts.Ref, n int) bool {
	return refs[n].Kind == facts.Use && n+1 < len(refs) && owner(string(refs[n+1].Target)) == string(refs[n].Target)
}

func (l *linker) addReference(r facts.Ref, bound Bound, end entity) {
	if end.kind != definition || end.uncertain {
		open := r.Kind == facts.Call && (!end.found() || end.uncertain)
		if open {
			l.links.OpenCalls++
		}
		// What a library's function returns may well be the project's: "list.get(0).run()".
		bound.Possible = open || r.Kind == facts.Call &&
			(strings.Contains(string(r.Target), ".(") || l.mayBeExtension(l.file, bound.From, r.Target))
		if bound.Possible {
			l.bound = append(l.bound, bound)
		}
		return
	}
	if r.Kind == facts.Call {
		l.links.BoundCalls++
	}
	bound.Kind = l.file.dialect.refine(r.Kind, end.entry.kind)
	if !end.inherited {
		l.addBound(bound, end)
	}
	if bound.Kind == facts.Instantiate && end.entry.kind.IsType() {
		l.reset()
		constructor := l.constructorOf(l.file, end)
		if applier := l.file.dialect.applier; applier != "" && r.Kind == facts.Call {
			constructor = l.member(l.file, end, applier)
		}
		if constructor.kind == definition && !constructor.uncertain {
			l.addUse(step{entity: constructor}, r.Line)
			bound.Args.OnType = false
			l.addBound(bound, constructor)
		}
	}
}

func (l *linker) addBound(bound Bound, t entity) {
	bound.Targets = t.targets()
	bound.ToType = t.entry.kind.IsType()
	l.bound = append(l.bound, bound)
}

// addImportedNames binds the names that an import statement spells.
func (l *linker) addImportedNames(i *facts.Import) {
	for n, binding := range i.Names {
		if binding.Name == facts.Everything || binding.Alias == "" || i.Kind == facts.Submodule {
			continue
		}
		l.reset()
		if t := l.aliased(l.file, alias{from: i, name: binding.Name}); t.kind == definition && !t.uncertain {
			l.addUse(step{entity: t}, i.Line)
			l.addBound(Bound{Line: i.LineOf(n), Kind: facts.Imported, Name: lastName(t.name)}, t)
		}
	}
}

// constructorOf finds what runs when an instance of a type is made.
func (b *Binder) constructorOf(viewer *sourceFile, t entity) entity {
	var constructor entity
	switch name := t.file.dialect.constructor; {
	case name != namedAfterType && name != "":
		constructor = b.member(viewer, t, name)
	case name == "":
	case !t.inherited:
		constructor = b.ownMember(viewer, t, lastName(t.name))
	case t.entry.declared != nil && len(t.entry.declared.Bases) > 0:
		if base := b.follow(t.file, owner(t.name), t.entry.declared.Bases[0], nil); base.kind == definition {
			constructor = b.ownMember(viewer, base, lastName(base.name))
		}
	}
	if !constructor.entry.kind.IsCallable() {
		return entity{}
	}
	return constructor
}

// outcomeOf takes one step from the outcome of an access path's receiver, which most access paths share with others.
func (b *Binder) outcomeOf(f *sourceFile, at scopedPath, known map[scopedPath]*outcome) *outcome {
	o, ok := known[at]
	if ok {
		return o
	}
	o = new(outcome)
	known[at] = o
	note := func(t entity) {
		if t.kind == definition && !t.uncertain {
			o.steps = append(slices.Clip(o.steps), step{t, !o.passedType})
		}
		o.passedType = o.passedType || t.kind == definition && t.entry.kind != facts.Module
	}
	if receiver, last := at.expr.Cut(); receiver == "" {
		b.reset()
		o.end = b.follow(f, at.within, at.expr, note)
	} else {
		before := b.outcomeOf(f, scopedPath{at.within, receiver}, known)
		b.reset()
		o.steps = before.steps
		o.passedType = before.passedType
		if lastName(string(receiver)) == facts.StepInside {
			o.passedType = false
			o.end = b.insideSubclass(f, at.within, before.end, last)
			note(o.end)
		} else if o.end = b.walk(f, before.end, last, note); o.end.kind != definition {
			if extension := b.extension(f, at.within, before.end, last); extension.found() {
				o.passedType = false
				o.end = extension
				note(o.end)
			}
		}
	}
	return o
}

// reset forgets the failed look-ups of the last reference.
func (b *Binder) reset() {
	b.lookUps = 0
	const small = 8 // Clearing a map takes as long as it has ever been large.
	if len(b.pending) > small {
		b.pending = map[search]bool{}
	} else if len(b.pending) > 0 {
		clear(b.pending)
	}
}

func (t entity) targets() []Target {
	targets := []Target{{t.file.path, t.name}}
	for _, alternate := range t.alternates {
		targets = append(targets, Target{alternate, t.name})
	}
	return targets
}

// refine tells what a call is, now that its target is known.
func (d *dialect) refine(kind facts.RefKind, target facts.Kind) facts.RefKind {
	switch {
	case kind == facts.Use && d.bareCalls && target.IsCallable():
		return facts.Call
	case kind != facts.Call || target.IsCallable() || target == facts.Macro:
		return kind
	case target.IsType() && d.constructorCalls:
		return facts.Instantiate
	case target.IsType() && !d.explicitExports:
		return facts.Use
	}
	return kind
}
