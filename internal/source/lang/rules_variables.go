package lang

import "strings"

// variable is a parameter, variable or field, in parts.
type variable struct {
	node, target, declared, value node
}

func variableAt(n node) variable {
	v := variable{node: n, declared: n.Field("type"), value: n.Field("value").Or(n.Field("right")).Or(n.Field("default_value"))}
	v.target = n.Field("name").Or(n.Field("pattern")).Or(n.Field("left")).Or(n.Field("declarator")).Or(n.Field("property"))
	if !v.target.Exists() && (v.declared.Exists() || n.Is("parameter", "class_parameter", "variable_declaration")) {
		v.target = n.Child("identifier", "simple_identifier", "list_splat_pattern", "dictionary_splat_pattern")
	}
	if !v.declared.Exists() {
		v.declared = n.Child("user_type", "nullable_type", "catch_type")
	}
	if !v.declared.Exists() && n.Is("variable_declarator", "init_declarator") {
		v.declared = n.Parent().Field("type")
	}
	return v
}

// typeOf walks all of a variable but its name, and prefers the stated type to the value's.
func (w *walker) typeOf(v variable) route {
	value := w.use(v.value)
	w.childrenBut(v.node, v.target, v.target.Parent(), v.declared, v.value)
	if !v.declared.Exists() || v.declared.Text() == "var" || v.declared.Text() == "auto" {
		return value
	}
	return w.use(v.declared)
}

// declareLocal binds a parameter or local variable, and reports whether its type is stated.
func (w *walker) declareLocal(n node) (typed bool) {
	v := variableAt(n)
	if !v.target.Exists() {
		w.bindPattern(n, unknown)
		return v.declared.Exists()
	}
	t := w.typeOf(v)
	if v.value.Exists() && w.table.separateFunctions && n.Is("assignment_pattern", "required_parameter", "optional_parameter") {
		w.path() // JavaScript counts a default value as a branch
	}
	if !v.declared.Exists() && n.Is("default_parameter", "assignment_pattern", "required_parameter", "optional_parameter") {
		t = unknown // a default value says little about what callers pass
	}
	w.bindPattern(v.target, t)
	if n.Child("accessibility_modifier", "visibility_modifier", "binding_pattern_kind").Exists() || n.Has("readonly") {
		w.assignMember(v.target.Text(), t) // a constructor's parameter that is a property too
	}
	return v.declared.Exists()
}

// localVariable is the rule of a declaration that is never a symbol.
func localVariable(w *walker, n node) route {
	w.declareLocal(n)
	return unknown
}

// bindPattern binds each name in a pattern. Only a pattern that is one name gets the value.
func (w *walker) bindPattern(n node, value route) {
	if !n.Exists() || !w.descend() {
		return
	}
	switch n.Kind() {
	case "identifier", "simple_identifier", "variable_name", "shorthand_property_identifier_pattern", "shorthand_field_identifier":
		w.bind(n.Text(), value)
	case "mut_pattern", "pointer_declarator", "reference_declarator", "as_pattern_target":
		w.bindPattern(n.Tail(), value)
	case "attribute", "subscript", "member_expression", "subscript_expression", "scoped_identifier":
		w.use(n)
	case "assignment_pattern", "object_assignment_pattern":
		w.path()
		w.use(n.Field("right"))
		w.bindPattern(n.Field("left"), unknown)
	default:
		for child := range n.Children() {
			if role := child.Role(); role == "type" || role == "key" || role == "condition" {
				w.use(child)
			} else {
				w.bindPattern(child, unknown)
			}
		}
	}
	w.depth--
}

// assignMember records "this.name = value" as a field of the current type.
func (w *walker) assignMember(name string, value route) {
	if w.self != unknown && name != "" {
		w.declareField(qualify(string(w.expr(w.self)), strings.TrimPrefix(name, "$")), value)
	}
}

// defineVariable makes v a local inside a function, a field inside a type, and else a symbol.
// A constant is a symbol inside a type too.
func (w *walker) defineVariable(v variable, kind Kind) route {
	name := v.target.Text()
	switch {
	case w.local && w.inType:
		w.typeOf(v)
	case w.local:
		w.bindPattern(v.target, w.typeOf(v))
	case !v.target.IsLeaf() || name == "":
		w.typeOf(v)
		w.definePattern(v, kind)
	case w.inType && kind != Const:
		w.declareField(qualify(w.owner, name), w.valueOf(v))
	default:
		outer := w.defineNode(v.node, name, kind, v.node.None())
		w.declareType(qualify(w.owner, name), w.valueOf(v))
		w.current = outer
	}
	return unknown
}

// valueOf is typeOf where the value is not inside a function: what it defines is still not a symbol.
func (w *walker) valueOf(v variable) route {
	outer := w.place
	w.local = true
	w.inType = false
	t := w.typeOf(v)
	w.place = outer
	return t
}

// maxPatternNames bounds the symbols of one destructuring, each of which spans all of it.
const maxPatternNames = 64

// definePattern defines each name of "a, b = ..." outside functions.
func (w *walker) definePattern(v variable, kind Kind) {
	mark := w.openScope()
	w.bindPattern(v.target, unknown)
	for _, l := range w.locals[mark:min(len(w.locals), mark+maxPatternNames)] {
		if !w.inType {
			w.current = w.defineNode(v.node, l.name, kind, v.node.None())
		}
	}
	w.closeScope(mark)
}

// variableDefinition is the rule of a variable, field or constant whose kind its node decides.
func variableDefinition(kind Kind) rule {
	return func(w *walker, n node) route { return w.defineVariable(variableAt(n), kind) }
}

// hasModifier reports whether a definition carries a keyword, itself or in its list of modifiers.
func hasModifier(n node, keyword string) bool {
	for child := n.First(); child.Exists(); child = child.Next() {
		if child.Text() == keyword && child.Role() != "name" || child.Is("modifiers") && hasModifier(child, keyword) {
			return true
		}
	}
	return false
}
