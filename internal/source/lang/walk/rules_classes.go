package walk

import "cairn/internal/source/lang/facts"

// AnonymousMembers keeps the members of an anonymous class from becoming the outer class's.
func AnonymousMembers(w *Walker, n Node) AccessPath {
	outer := w.Context
	if n.Parent().Is("object_creation_expression", "enum_constant", "object_literal", "enum_entry") {
		w.Local = true
		w.InType = true
		w.Self = Unknown
	}
	defer w.CloseScope(w.OpenScope())
	if class := n.Parent(); w.Local &&
		(class.Is("object_creation_expression") || class.Child("superclass", "super_interfaces", "delegation_specifier").Exists()) {
		w.Bind(LocalBase, Unknown)
	}
	for child := n.First(); w.Local && child.Exists(); child = child.Next() {
		if child.Is("method_declaration") {
			w.Bind(LocalMethod(child.Field("name").Text()), Unknown)
		} else if child.Is("function_declaration") {
			w.Bind(child.Child("simple_identifier").Text(), Unknown)
		}
	}
	w.Children(n)
	w.Context = outer
	return Unknown
}

// LocalBase is among the locals inside a local or anonymous class that has a base. Such a class
// is no symbol, so nothing tells whether a bare call means a method that it inherits.
const LocalBase = facts.StepSuper

// CallInherited records a bare call under a localBase as one on an unknown receiver.
func (w *Walker) CallInherited(n, name Node) AccessPath {
	w.Called(w.Spell(Unknown, name.Text(), name.Start()), name.Start(), Arguments(n))
	w.ChildrenBut(n, name)
	return Unknown
}

// LocalMethod names a method of a local class among the locals, apart from the variables.
func LocalMethod(name string) string { return name + "()" }

// LocalBlock is the rule of a block of statements, which may stand in a class as an initializer.
func LocalBlock(w *Walker, n Node) AccessPath {
	outer := w.Context
	w.Local = true
	w.InType = false
	Scoped(w, n)
	w.Local = outer.Local
	w.InType = outer.InType
	return Unknown
}
