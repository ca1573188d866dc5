package bind

import (
	"slices"
	"strings"

	"cairn/internal/source/lang"
)

// Target is a symbol that a reference leads to.
type Target struct{ Path, Name string }

// Bound is a reference and what it means.
type Bound struct {
	// From is the symbol that holds the reference, or "" at the top level.
	From string
	Line int
	Kind lang.RefKind
	// Name is the last name of the reference as it was written.
	Name string
	// Targets is empty if nothing was found, and has more than one where several files define the same.
	Targets []Target
	// Possible is set for a call whose receiver has no known type, so that any method of its name could be meant.
	Possible bool
	// Super is set for a call of a base's own method, which no override replaces.
	Super bool
}

// step is a definition that a name of a route led to.
type step struct {
	thing
	// named is set while the route has only gone through modules and namespaces.
	named bool
}

// outcome is what a route means in one place.
type outcome struct {
	end thing
	// steps are the definitions that its names led to.
	steps []step
	// passedType is set once the route has gone through anything but modules and namespaces.
	passedType bool
	// visited is set once a reference has had this outcome.
	visited bool
}

// place is a route, and as much of the symbol around it as can change its meaning.
type place struct {
	within string
	route  lang.Expr
}

// eachReference binds a file's references. first is set the first time that an outcome is seen.
func (b *Binder) eachReference(u *unit, facts *lang.Facts, visit func(r lang.Ref, o *outcome, first bool)) {
	known := make(map[place]*outcome, len(facts.Refs)/2)
	for _, r := range facts.Refs {
		at := place{route: r.Target}
		if u.dialect.nested && r.From >= 0 && r.From < len(facts.Symbols) {
			s := facts.Symbols[r.From]
			at.within = s.Name
			if s.Kind != lang.Module && (!s.Kind.IsType() || r.Kind >= lang.Extend) {
				at.within = owner(s.Name)
			}
		}
		o := b.outcomeOf(u, at, known)
		first := !o.visited
		o.visited = true
		if o.end.sort == module {
			b.reset()
			if called := b.callee(o.end); called.sort == definition {
				o = &outcome{end: called, steps: append(slices.Clip(o.steps), step{called, true})}
			}
		}
		visit(r, o, first)
	}
}

// outcomeOf takes one step from the outcome of a route's receiver, which most routes share with others.
func (b *Binder) outcomeOf(u *unit, at place, known map[place]*outcome) *outcome {
	o, ok := known[at]
	if ok {
		return o
	}
	o = new(outcome)
	known[at] = o
	note := func(t thing) {
		if t.sort == definition && !t.uncertain {
			o.steps = append(slices.Clip(o.steps), step{t, !o.passedType})
		}
		o.passedType = o.passedType || t.sort == definition && t.entry.kind != lang.Module
	}
	if receiver, last := at.route.Cut(); receiver == "" {
		b.reset()
		o.end = b.follow(u, at.within, at.route, note)
	} else {
		before := b.outcomeOf(u, place{at.within, receiver}, known)
		b.reset()
		o.steps = before.steps
		o.passedType = before.passedType
		o.end = b.walk(u, before.end, last, note)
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

// References binds all the references of a file, in source order. The symbols that a route passes
// on its way, such as the class in "Class.create()", are given as uses.
func (b *Binder) References(file string) (bound []Bound, err error) {
	u, facts := b.start(file)
	if u == nil {
		return nil, b.err
	}
	b.eachReference(u, facts, func(r lang.Ref, o *outcome, _ bool) {
		reference := Bound{Line: r.Line, Kind: r.Kind, Name: lastName(string(r.Target))}
		reference.Super = lastName(owner(string(r.Target))) == lang.StepSuper
		if r.From >= 0 && r.From < len(facts.Symbols) {
			reference.From = facts.Symbols[r.From].Name
		}
		for i, s := range o.steps {
			if s.entry.kind == "" {
				continue
			}
			passed := reference
			passed.Targets = s.targets()
			if i == len(o.steps)-1 && o.end.sort == definition && s.name == o.end.name {
				passed.Kind = u.dialect.refine(r.Kind, s.entry.kind)
			} else if passed.Kind = lang.Use; strings.HasPrefix(reference.From, s.name+".") {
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
func isOpenCall(r lang.Ref, o *outcome) bool {
	return r.Kind == lang.Call && (!o.end.found() || o.end.uncertain)
}

func (t thing) targets() []Target {
	targets := []Target{{t.unit.path, t.name}}
	for _, twin := range t.twins {
		targets = append(targets, Target{twin, t.name})
	}
	return targets
}

// refine tells what a call is, now that its target is known.
func (d *dialect) refine(kind lang.RefKind, target lang.Kind) lang.RefKind {
	switch {
	case kind != lang.Call || target.IsCallable() || target == lang.Macro:
		return kind
	case target.IsType() && d.constructorCalls:
		return lang.Instantiate
	case target.IsType() && !d.explicitExports:
		return lang.Use
	}
	return kind
}
