package lang

import (
	"strconv"
	"strings"
)

// route is an Expr being built: an index into names.steps. Equal routes have equal indexes.
type route int32

// unknown is the route of a value about which nothing is known.
const unknown route = 0

// noReceiver is the parent of a route's first step.
const noReceiver route = -1

// maxSteps bounds a route, since long chains of calls rarely bind and cost the most to store.
const maxSteps = 12

type stepKey struct {
	parent route
	name   string
}

type step struct {
	stepKey
	text   Expr
	length uint8
	known  bool
	// kinds has a bit for each kind of Ref already recorded from the symbol with the index from.
	kinds uint8
	from  int32
}

type local struct {
	name  string
	value route
	// hidden is the index of the local of the same name that this one hides, or -1.
	hidden int
	// imported is set for the name of an import inside a function, which is no variable.
	imported bool
}

// names tracks what the names in scope hold, and records references to those that are not local.
type names struct {
	steps   []step
	stepIDs map[stepKey]route
	locals  []local
	visible map[string]int
}

// maxReusedMap is the size past which a new map is cheaper than clearing the old one for every file.
const maxReusedMap = 4096

func (n *names) resetNames() {
	if n.stepIDs == nil || len(n.steps) > maxReusedMap {
		n.stepIDs = make(map[stepKey]route, 512)
	}
	clear(n.stepIDs)
	clear(n.steps)
	n.visible = map[string]int{}
	n.steps = append(n.steps[:0], step{stepKey: stepKey{noReceiver, StepUnknown}, text: StepUnknown})
	n.locals = nil
}

// step extends a route. On an unknown receiver only the last name is kept.
func (n *names) step(parent route, name string) route {
	if name == "" {
		return unknown
	}
	next := step{known: true}
	if parent != noReceiver {
		from := &n.steps[parent]
		switch {
		case name == StepElement && from.name == StepMany:
			return from.parent
		case from.known && from.length < maxSteps:
			next.length = from.length + 1
		case isName(name):
			parent = unknown
			next.known = false
		default:
			return unknown
		}
	}
	next.stepKey = stepKey{parent, name}
	id, ok := n.stepIDs[next.stepKey]
	if !ok {
		id = route(len(n.steps))
		n.steps = append(n.steps, next)
		n.stepIDs[next.stepKey] = id
	}
	return id
}

func isName(step string) bool { return isWordByte(step[0]) || step[0] == '#' || step[0] == '@' }

// global is the route of a dotted name, whatever locals there are.
func (n *names) global(dotted string) route {
	r := noReceiver
	for name := range strings.SplitSeq(dotted, ".") {
		r = n.step(r, name)
	}
	return r
}

// lookUp is the route of a bare name.
func (n *names) lookUp(name string) route {
	if at, ok := n.visible[name]; ok {
		return n.locals[at].value
	}
	return n.step(noReceiver, name)
}

func (n *names) isLocal(name string) bool {
	at, ok := n.visible[name]
	return ok && !n.locals[at].imported
}

func (n *names) isKnown(r route) bool { return n.steps[r].known }

func (n *names) lastStep(r route) string { return n.steps[r].name }

// bind declares a local, which lasts until closeScope is given an earlier mark.
func (n *names) bind(name string, value route) {
	hidden, ok := n.visible[name]
	if !ok {
		hidden = -1
	}
	if !n.isKnown(value) {
		value = unknown
	}
	n.visible[name] = len(n.locals)
	n.locals = append(n.locals, local{name: name, value: value, hidden: hidden})
}

// confine makes the names of the next import locals, since other functions may mean something else
// by them. The file knows them by aliases that no source could use.
func (c *collector) confine(names []Binding) {
	for i, b := range names {
		if b.Alias != "" {
			names[i].Alias = "@" + strconv.Itoa(len(c.facts.Imports)) + b.Alias
			c.bind(b.Alias, c.step(noReceiver, names[i].Alias))
			c.locals[len(c.locals)-1].imported = true
		}
	}
}

func (n *names) openScope() (mark int) { return len(n.locals) }

func (n *names) closeScope(mark int) {
	for len(n.locals) > mark {
		last := n.locals[len(n.locals)-1]
		n.locals = n.locals[:len(n.locals)-1]
		if last.hidden < 0 {
			delete(n.visible, last.name)
		} else {
			n.visible[last.name] = last.hidden
		}
	}
}

func (n *names) expr(r route) Expr {
	s := &n.steps[r]
	switch {
	case s.text != "":
	case s.parent == noReceiver:
		s.text = Expr(strings.Clone(s.name))
	default:
		s.text = n.expr(s.parent) + "." + Expr(s.name)
	}
	return s.text
}

// refer records a reference. Of those on an unknown receiver only calls are kept, as candidates.
func (c *collector) refer(target route, kind RefKind, at int) {
	s := &c.steps[target]
	if !isName(s.name) || !s.known && kind != Call {
		return
	}
	if s.from != int32(c.current) {
		s.from = int32(c.current)
		s.kinds = 0
	}
	if s.kinds&(1<<kind) != 0 || kind == Use && s.kinds != 0 {
		return
	}
	s.kinds |= 1 << kind
	c.facts.Refs = append(c.facts.Refs, Ref{c.expr(target), kind, c.line(at), c.current})
}
