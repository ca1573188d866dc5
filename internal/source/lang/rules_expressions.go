package lang

import "strings"

// The rules in this file follow expressions and types to their routes.

// identifier is the rule of a bare name.
func identifier(w *walker, n node) route { return w.lookUp(n.Text()) }

func this(w *walker, _ node) route { return w.self }

func super(w *walker, _ node) route { return w.step(w.self, StepSuper) }

// first is the rule of a node with the value of its first child, such as parentheses.
func first(w *walker, n node) route {
	head := n.Head()
	r := w.value(head)
	w.childrenBut(n, head)
	return r
}

// last is the rule of a node with the value of its last child, such as "x as T".
func last(w *walker, n node) route {
	tail := n.Tail()
	w.childrenBut(n, tail)
	return w.value(tail)
}

// field is the rule of a node with the value of the child in a role.
func field(role string) rule {
	return func(w *walker, n node) route {
		child := n.Field(role)
		w.childrenBut(n, child)
		return w.value(child)
	}
}

// member is the rule of "a.b": the first child is the receiver and the last the name.
func member(w *walker, n node) route {
	receiver := n.Head()
	name := n.Tail()
	if receiver == name {
		return w.step(noReceiver, name.Text())
	}
	return w.step(w.value(receiver), w.plainName(name))
}

// outermost is the rule of "::name".
func outermost(w *walker, n node) route { return w.step(w.global(StepGlobal), w.plainName(n.Tail())) }

// plainName reads a name that may carry type arguments.
func (w *walker) plainName(n node) string {
	if n.Is("variable_name") {
		return "" // PHP's "$object->$name"
	}
	for ; !n.IsLeaf(); n = n.Head() {
		w.childrenBut(n, n.Head())
	}
	return n.Text()
}

// element is the rule of "a[i]".
func element(w *walker, n node) route { return w.step(w.useFirst(n), StepElement) }

// many is the rule of an array type.
func many(w *walker, n node) route { return w.step(w.useFirst(n), StepMany) }

func (w *walker) useFirst(n node) route {
	r := w.use(n.Head())
	w.childrenBut(n, n.Head())
	return r
}

// call is the rule of a call whose first child is the callee.
func call(w *walker, n node) route {
	callee := n.Head()
	target := w.value(callee)
	if callee.IsLeaf() && w.isLocal(callee.Text()) {
		target = unknown // a parameter or variable that holds some function
	}
	result := w.called(target, max(callee.Start(), callee.End()-1))
	w.childrenBut(n, callee)
	return result
}

// methodCall is the rule of a call that holds its receiver, if any, and its name in the given roles.
func methodCall(receiverRole, nameRole string) rule {
	return func(w *walker, n node) route { return w.callMethod(n, n.Field(receiverRole), n.Field(nameRole)) }
}

func (w *walker) callMethod(n, receiver, name node) route {
	from := noReceiver
	if receiver.Exists() {
		from = w.value(receiver)
	}
	result := w.called(w.step(from, w.plainName(name)), name.Start())
	w.childrenBut(n, receiver, name)
	return result
}

// called records a call and returns the route of its result.
func (w *walker) called(target route, at int) route {
	if target == w.function && target != unknown {
		w.jump()
		w.function = unknown // recursion counts once
	}
	w.refer(target, Call, at)
	return w.step(target, StepCall)
}

// instantiate is the rule of "new T(...)", with the type in a role.
func instantiate(role string) rule {
	return func(w *walker, n node) route {
		class := n.Field(role).Or(n.Head())
		t := w.value(class)
		if class.IsLeaf() && w.isLocal(class.Text()) && t != w.self {
			t = unknown
		}
		w.refer(t, Instantiate, class.Start())
		w.childrenBut(n, class)
		return t
	}
}

// generic is the rule of "T<A>". A wrapper stands for its argument, a collection for many of them.
// Both lists have spaces between their names.
func generic(wrappers, collections string) rule {
	isWrapper := wordSet(wrappers)
	isCollection := wordSet(collections)
	return func(w *walker, n node) route {
		argument := unknown
		if arguments := n.Tail(); arguments != n.Head() {
			argument = w.useFirst(arguments)
		}
		return w.applied(w.value(n.Head()), argument, isWrapper, isCollection)
	}
}

func (w *walker) applied(base, argument route, isWrapper, isCollection map[string]bool) route {
	switch name := w.lastStep(base); {
	case isWrapper[name]:
		return argument
	case isCollection[name]:
		return w.step(argument, StepMany)
	}
	return base
}

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// union is the rule of "A | B", which has a route only if all but one of its parts mean nothing.
func union(w *walker, n node) route {
	result := unknown
	parts := 0
	for child := range n.Children() {
		switch t := w.use(child); child.Text() {
		case "null", "undefined", "None":
		default:
			result = t
			parts++
		}
	}
	if parts != 1 {
		return unknown
	}
	return result
}

// dotted rewrites a qualified name with dots between its parts, whatever the language puts there.
func dotted(name string) string {
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r < 0x80 && !isWordByte(byte(r)) }), ".")
}

func lastName(dottedName string) string {
	_, name := Expr(dottedName).Cut()
	return name
}

// stringValue returns the content of a literal.
func stringValue(n node) string {
	_, content := splitString(n.Text())
	return content
}
