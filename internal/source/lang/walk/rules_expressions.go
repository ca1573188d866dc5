package walk

import (
	"strings"

	"cairn/internal/source/lang/facts"
)

// The rules in this file follow expressions and types to their access paths.

// Identifier is the rule of a bare name.
func Identifier(w *Walker, n Node) AccessPath { return w.SpellBare(n.Text(), n.Start()) }

// This is the rule of "this" and "self".
func This(w *Walker, _ Node) AccessPath { return w.Self }

// Super is the rule of "super" and "base".
func Super(w *Walker, _ Node) AccessPath { return w.Step(w.Self, facts.StepSuper) }

// First is the rule of a node with the value of its first child, such as parentheses.
func First(w *Walker, n Node) AccessPath {
	head := n.Head()
	r := w.Use(head)
	w.ChildrenBut(n, head)
	return r
}

// Last is the rule of a node with the value of its last child, such as "x as T".
func Last(w *Walker, n Node) AccessPath {
	tail := n.Tail()
	w.ChildrenBut(n, tail)
	return w.Use(tail)
}

// Argument is the rule of an argument that may have a label before its value.
func Argument(w *Walker, n Node) AccessPath {
	w.Use(n.Tail())
	return Unknown
}

// Field is the rule of a node with the value of the child in a role.
func Field(role string) Rule {
	return func(w *Walker, n Node) AccessPath {
		child := n.Field(role)
		w.ChildrenBut(n, child)
		return w.Use(child)
	}
}

// Member is the rule of "a.b": the first child is the receiver and the last the name.
func Member(w *Walker, n Node) AccessPath {
	receiver := n.Head()
	name := n.Tail()
	if receiver == name {
		return w.Named(NoReceiver, name)
	}
	return w.Named(w.Use(receiver), name)
}

// UserType is the rule of Kotlin's and Swift's "A.B<C>", whose parts lie side by side.
func UserType(w *Walker, n Node) AccessPath {
	t := w.Use(n.Head())
	for child := range n.Children() {
		if child.Is("type_arguments") {
			w.Children(child)
		} else if child != n.Head() {
			t = w.Named(t, child)
		}
	}
	return t
}

// Outermost is the rule of "::name".
func Outermost(w *Walker, n Node) AccessPath {
	return w.Named(w.Global(facts.StepGlobal), n.Tail())
}

// Named records a node as the name of a member of the receiver.
func (w *Walker) Named(receiver AccessPath, name Node) AccessPath {
	plain := w.PlainName(name)
	return w.Spell(receiver, plain, name.Start()+strings.Index(name.Text(), plain))
}

// Assignment is the rule of a node whose first child is written to, as in "a += 1" and "a++".
func Assignment(w *Walker, n Node) AccessPath {
	w.Write(n.Head())
	w.ChildrenBut(n, n.Head())
	return Unknown
}

// Write walks what is assigned to.
func (w *Walker) Write(target Node) { w.Mark(w.Use(target), facts.Write, target.Start()) }

// PlainName reads a name that may carry type arguments.
func (w *Walker) PlainName(n Node) string {
	if n.Is("variable_name") {
		return "" // PHP's "$object->$name"
	}
	for ; !n.IsLeaf(); n = n.Head() {
		w.ChildrenBut(n, n.Head())
	}
	return n.Text()
}

// Element is the rule of "a[i]".
func Element(w *Walker, n Node) AccessPath { return w.Step(w.UseFirst(n), facts.StepElement) }

// Many is the rule of an array type.
func Many(w *Walker, n Node) AccessPath { return w.Step(w.UseFirst(n), facts.StepMany) }

// UseFirst walks a node's children, and returns the access path of the first.
func (w *Walker) UseFirst(n Node) AccessPath {
	r := w.Use(n.Head())
	w.ChildrenBut(n, n.Head())
	return r
}

// Call is the rule of a call whose first child is the callee.
func Call(w *Walker, n Node) AccessPath {
	callee := n.Head()
	target := w.Use(callee)
	if callee.IsLeaf() && w.IsLocal(callee.Text()) {
		target = Unknown // a parameter or variable that holds some function
	}
	result := w.Called(target, callee.Start(), Arguments(n))
	w.ChildrenBut(n, callee)
	return result
}

// MethodCall is the rule of a call that holds its receiver, if any, and its name in the given roles.
func MethodCall(receiverRole, nameRole string) Rule {
	return func(w *Walker, n Node) AccessPath { return w.CallMethod(n, n.Field(receiverRole), n.Field(nameRole)) }
}

// CallMethod walks the call n, whose receiver need not exist.
func (w *Walker) CallMethod(n, receiver, name Node) AccessPath {
	from := NoReceiver
	if receiver.Exists() {
		from = w.Use(receiver)
	}
	result := w.Called(w.Named(from, name), name.Start(), Arguments(n))
	w.ChildrenBut(n, receiver, name)
	return result
}

// Called records a call of the expression that starts at an offset, and returns the access path of its result.
func (w *Walker) Called(target AccessPath, at int, args facts.Args) AccessPath {
	if target == w.function && target != Unknown {
		w.CountJump()
		w.function = Unknown // recursion counts once
	}
	w.ReferWith(target, facts.Call, at, args)
	return w.Step(target, facts.StepCall)
}

// Instantiate is the rule of "new T(...)", with the type in a role.
func Instantiate(role string) Rule {
	return func(w *Walker, n Node) AccessPath {
		class := n.Field(role).Or(n.Head())
		t := w.Use(class)
		if class.IsLeaf() && w.IsLocal(class.Text()) && t != w.Self {
			t = Unknown
		}
		w.ReferWith(t, facts.Instantiate, class.Start(), Arguments(n))
		w.ChildrenBut(n, class)
		return t
	}
}

// Generic is the rule of "T<A>". A wrapper stands for its argument, a collection for many of them.
// Both lists have spaces between their names.
func Generic(wrappers, collections string) Rule {
	isWrapper := WordSet(wrappers)
	isCollection := WordSet(collections)
	return func(w *Walker, n Node) AccessPath {
		argument := Unknown
		if arguments := n.Tail(); arguments != n.Head() {
			argument = w.UseFirst(arguments)
		}
		return w.Applied(w.Use(n.Head()), argument, isWrapper, isCollection)
	}
}

// Applied is the access path of a generic type with its argument. See Generic.
func (w *Walker) Applied(base, argument AccessPath, isWrapper, isCollection map[string]bool) AccessPath {
	switch name := w.LastStep(base); {
	case isWrapper[name]:
		return argument
	case isCollection[name]:
		return w.Step(argument, facts.StepMany)
	}
	return base
}

// WordSet makes a set of a list that has spaces between its words.
func WordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// Union is the rule of "A | B", which has an access path only if all but one of its parts mean nothing.
func Union(w *Walker, n Node) AccessPath {
	result := Unknown
	parts := 0
	for child := range n.Children() {
		switch t := w.Use(child); child.Text() {
		case "null", "undefined", "None":
		default:
			result = t
			parts++
		}
	}
	if parts != 1 {
		return Unknown
	}
	return result
}

// Dotted rewrites a qualified name with dots between its parts, whatever the language puts there.
func Dotted(name string) string {
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r < 0x80 && !IsWordByte(byte(r)) }), ".")
}

// LastName is what follows the last dot.
func LastName(dottedName string) string {
	_, name := facts.Expr(dottedName).Cut()
	return name
}

// StringValue returns the content of a literal.
func StringValue(n Node) string {
	_, content := SplitString(n.Text())
	return content
}
