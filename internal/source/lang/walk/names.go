package walk

import (
	"strconv"
	"strings"

	"cairn/internal/source/lang/facts"
)

// AccessPath is an Expr being built: an index into names.steps. Equal access paths have equal indexes.
type AccessPath int32

// Unknown is the access path of a value about which nothing is known.
const Unknown AccessPath = 0

// NoReceiver is the parent of an access path's first step.
const NoReceiver AccessPath = -1

// maxSteps bounds an access path, since long chains of calls rarely bind and cost the most to store.
const maxSteps = 32

type stepKey struct {
	parent AccessPath
	name   string
}

type step struct {
	stepKey
	text   facts.Expr
	length uint8
	known  bool
	// spelledAt is one more than the offset where the source last spelled the name, and ref one more than
	// the index of the Ref that was recorded for that. They are 0 if there is none.
	spelledAt, ref int32
}

type local struct {
	name  string
	value AccessPath
	// hidden is the index of the local of the same name that this one hides, or -1.
	hidden int
	// imported is set for the name of an import inside a function, which is no variable.
	imported bool
}

// names tracks what the names in scope hold, and records references to those that are not local.
type names struct {
	steps   []step
	stepIDs map[stepKey]AccessPath
	locals  []local
	visible map[string]int
}

// maxReusedMap is the size past which a new map is cheaper than clearing the old one for every file.
const maxReusedMap = 4096

func (n *names) resetNames() {
	if n.stepIDs == nil || len(n.steps) > maxReusedMap {
		n.stepIDs = make(map[stepKey]AccessPath, 512)
	}
	clear(n.stepIDs)
	clear(n.steps)
	n.visible = map[string]int{}
	n.steps = append(n.steps[:0], step{stepKey: stepKey{NoReceiver, facts.StepUnknown}, text: facts.StepUnknown})
	n.locals = nil
}

// Step extends an access path. On an unknown receiver only the last name is kept.
func (n *names) Step(parent AccessPath, name string) AccessPath {
	if name == "" {
		return Unknown
	}
	next := step{known: true}
	if parent != NoReceiver {
		from := &n.steps[parent]
		switch {
		case name == facts.StepElement && from.name == facts.StepMany:
			return from.parent
		case from.known && from.length < maxSteps:
			next.length = from.length + 1
		case IsName(name):
			parent = Unknown
			next.known = false
		default:
			return Unknown
		}
	}
	next.stepKey = stepKey{parent, name}
	id, ok := n.stepIDs[next.stepKey]
	if !ok {
		id = AccessPath(len(n.steps))
		n.steps = append(n.steps, next)
		n.stepIDs[next.stepKey] = id
	}
	return id
}

// IsName tells a name from a step such as a call.
func IsName(step string) bool { return IsWordByte(step[0]) || step[0] == '#' || step[0] == '@' }

// Global is the access path of a dotted name, whatever locals there are.
func (n *names) Global(dotted string) AccessPath {
	r := NoReceiver
	for name := range strings.SplitSeq(dotted, ".") {
		r = n.Step(r, name)
	}
	return r
}

// LookUp is the access path of a bare name.
func (n *names) LookUp(name string) AccessPath {
	if at, ok := n.visible[name]; ok {
		return n.locals[at].value
	}
	return n.Step(NoReceiver, name)
}

func (n *names) IsLocal(name string) bool {
	at, ok := n.visible[name]
	return ok && !n.locals[at].imported
}

func (n *names) isKnown(r AccessPath) bool { return n.steps[r].known }

func (n *names) LastStep(r AccessPath) string { return n.steps[r].name }

// Bind declares a local, which lasts until closeScope is given an earlier mark.
func (n *names) Bind(name string, value AccessPath) {
	hidden, ok := n.visible[name]
	if !ok {
		hidden = -1
	}
	if !n.isKnown(value) {
		value = Unknown
	}
	n.visible[name] = len(n.locals)
	n.locals = append(n.locals, local{name: name, value: value, hidden: hidden})
}

// Assign gives a value to a local that has no known one yet.
func (n *names) Assign(name string, value AccessPath) {
	if l := &n.locals[n.visible[name]]; l.value == Unknown && n.isKnown(value) {
		l.value = value
	}
}

// Receiver is an access path without its last step.
func (n *names) Receiver(r AccessPath) AccessPath { return n.steps[r].parent }

// Confine makes the names of the next import locals, since other functions may mean something else
// by them. The file knows them by aliases that no source could use.
func (c *Collector) Confine(names []facts.Binding) {
	for i, b := range names {
		if b.Alias != "" {
			names[i].Alias = "@" + strconv.Itoa(len(c.Facts.Imports)) + b.Alias
			c.Bind(b.Alias, c.Step(NoReceiver, names[i].Alias))
			c.locals[len(c.locals)-1].imported = true
		}
	}
}

func (n *names) OpenScope() (mark int) { return len(n.locals) }

func (n *names) CloseScope(mark int) {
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

func (n *names) Expr(r AccessPath) facts.Expr {
	s := &n.steps[r]
	switch {
	case s.text != "":
	case s.parent == NoReceiver:
		s.text = facts.Expr(strings.Clone(s.name))
	default:
		s.text = n.Expr(s.parent) + "." + facts.Expr(s.name)
	}
	return s.text
}
