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
	// Possible is set for a call whose receiver has no known type, so that any method of its name could be meant.
	Possible bool
	// Super is set for a call of a base's own method, which no override replaces.
	Super bool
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

// eachReference binds a file's references. first is set the first time that an outcome is seen.
func (b *Binder) eachReference(f *sourceFile, parsed *facts.Facts, visit func(r facts.Ref, o *outcome, first bool)) {
	known := make(map[scopedPath]*outcome, len(parsed.Refs)/2)
	for _, r := range parsed.Refs {
		at := scopedPath{expr: r.Target}
		if f.dialect.nested && r.From >= 0 && r.From < len(parsed.Symbols) {
			s := parsed.Symbols[r.From]
			at.within = s.Name
			if s.Kind != facts.Module && (!s.Kind.IsType() || r.Kind >= facts.Extend) {
				at.within = owner(s.Name)
			}
		}
		o := b.outcomeOf(f, at, known)
		first := !o.visited
		o.visited = true
		if o.end.kind == module {
			b.reset()
			if called := b.callee(o.end); called.kind == definition {
				o = &outcome{end: called, steps: append(slices.Clip(o.steps), step{called, true})}
			}
		}
		visit(r, o, first)
	}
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
		o.end = b.walk(f, before.end, last, note)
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

// References binds all the references of a file, in source order. The symbols that an access path passes
// on its way, such as the class in "Class.create()", are given as uses.
func (b *Binder) References(file string) (bound []Bound, err error) {
	f, parsed := b.start(file)
	if f == nil {
		return nil, b.err
	}
	b.eachReference(f, parsed, func(r facts.Ref, o *outcome, _ bool) {
		reference := Bound{Line: r.Line, Kind: r.Kind, Name: lastName(string(r.Target))}
		reference.Super = lastName(owner(string(r.Target))) == facts.StepSuper
		if r.From >= 0 && r.From < len(parsed.Symbols) {
			reference.From = parsed.Symbols[r.From].Name
		}
		for i, s := range o.steps {
			if s.entry.kind == "" {
				continue
			}
			passed := reference
			passed.Targets = s.targets()
			if i == len(o.steps)-1 && o.end.kind == definition && s.name == o.end.name {
				passed.Kind = f.dialect.refine(r.Kind, s.entry.kind)
			} else if passed.Kind = facts.Use; strings.HasPrefix(reference.From, s.name+".") {
				continue // A method's "this" is no use of its class.
			}
			bound = append(bound, passed)
		}
		reference.Possible = isOpenCall(r, o)
		if reference.Possible {
			bound = append(bound, reference)
		}
	})
	return bound, b.err
}

// isOpenCall reports whether a call could be of the project's code, yet is not bound.
func isOpenCall(r facts.Ref, o *outcome) bool {
	return r.Kind == facts.Call && (!o.end.found() || o.end.uncertain)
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
	case kind != facts.Call || target.IsCallable() || target == facts.Macro:
		return kind
	case target.IsType() && d.constructorCalls:
		return facts.Instantiate
	case target.IsType() && !d.explicitExports:
		return facts.Use
	}
	return kind
}
