package walk

import (
	"strings"

	"cairn/internal/source/lang/facts"
)

// Variable is a parameter, variable or field, in parts.
type Variable struct {
	Node, Target, Declared, Value Node
}

// VariableAt picks out the parts of a variable by their usual roles.
func VariableAt(n Node) Variable {
	v := Variable{
		Node:     n,
		Declared: n.Field("type"),
		Value:    n.Field("value").Or(n.Field("right")).Or(n.Field("default_value")),
	}
	v.Target = n.Field("name").
		Or(n.Field("pattern")).
		Or(n.Field("left")).
		Or(n.Field("declarator")).
		Or(n.Field("property"))
	if !v.Target.Exists() && (v.Declared.Exists() || n.Is("parameter", "class_parameter", "variable_declaration")) {
		v.Target = n.Child("identifier", "simple_identifier", "list_splat_pattern", "dictionary_splat_pattern")
	}
	if !v.Declared.Exists() {
		v.Declared = n.Child("user_type", "nullable_type", "catch_type")
	}
	if !v.Declared.Exists() && n.Is("variable_declarator", "init_declarator") {
		v.Declared = n.Parent().Field("type")
	}
	return v
}

// TypeOf walks all of a variable but its name, and prefers the stated type to the value's.
func (w *Walker) TypeOf(v Variable) AccessPath {
	value := w.Use(v.Value)
	w.ChildrenBut(v.Node, v.Target, v.Target.Parent(), v.Declared, v.Value)
	if !v.Declared.Exists() || v.Declared.Text() == "var" || v.Declared.Text() == "auto" {
		return value
	}
	return w.Use(v.Declared)
}

// declareLocal binds a parameter or local variable, and reports whether its type is stated.
func (w *Walker) declareLocal(n Node) (typed bool) {
	v := VariableAt(n)
	if !v.Target.Exists() {
		w.BindPattern(n, Unknown)
		return v.Declared.Exists()
	}
	t := w.TypeOf(v)
	if v.Value.Exists() && w.Table.SeparateFunctions &&
		n.Is("assignment_pattern", "required_parameter", "optional_parameter") {
		w.CountPath() // JavaScript counts a default value as a branch
	}
	if !v.Declared.Exists() &&
		n.Is("default_parameter", "assignment_pattern", "required_parameter", "optional_parameter") {
		t = Unknown // a default value says little about what callers pass
	}
	w.BindPattern(v.Target, t)
	if n.Child("accessibility_modifier", "visibility_modifier", "binding_pattern_kind").Exists() || n.Has("readonly") {
		w.AssignMember(n, v.Target, t) // a constructor's parameter that is a property too
	}
	return v.Declared.Exists()
}

// LocalVariable is the rule of a declaration that is never a symbol.
func LocalVariable(w *Walker, n Node) AccessPath {
	w.declareLocal(n)
	return Unknown
}

// BindPattern binds each name in a pattern. Only a pattern that is one name gets the value.
func (w *Walker) BindPattern(n Node, value AccessPath) {
	if !n.Exists() || !w.Descend() {
		return
	}
	switch n.Kind() {
	case "identifier",
		"simple_identifier",
		"variable_name",
		"shorthand_property_identifier_pattern",
		"shorthand_field_identifier":
		w.Bind(n.Text(), value)
	case "mut_pattern", "ref_pattern", "pointer_declarator", "reference_declarator", "as_pattern_target":
		w.BindPattern(n.Tail(), value)
	case "attribute", "subscript", "member_expression", "subscript_expression":
		w.Write(n)
	case "scoped_identifier":
		w.Use(n)
	case "assignment_pattern", "object_assignment_pattern":
		w.CountPath()
		w.Use(n.Field("right"))
		w.BindPattern(n.Field("left"), Unknown)
	default:
		for child := range n.Children() {
			if role := child.Role(); role == "type" || role == "key" || role == "condition" {
				w.Use(child)
			} else {
				w.BindPattern(child, Unknown)
			}
		}
	}
	w.Depth--
}

// AssignMember records n, "this.name = value", as a write. The first also defines the field.
func (w *Walker) AssignMember(n, nameNode Node, value AccessPath) {
	name := strings.TrimPrefix(nameNode.Text(), "$")
	if w.Self == Unknown || name == "" {
		return
	}
	qualified := Qualify(string(w.Expr(w.Self)), name)
	if w.HasField(qualified) {
		w.DeclareType(qualified, value)
	} else {
		d := w.definitionOf(n, name, facts.Field, n.None())
		d.Name = qualified
		w.DefineField(d, value)
	}
	w.Mark(w.Spell(w.Self, name, nameNode.Start()), facts.Write, nameNode.Start())
}

// DefineVariable makes v a local inside a function, a field inside a type, and else a symbol.
// A constant is a symbol inside a type too.
func (w *Walker) DefineVariable(v Variable, kind facts.Kind) AccessPath {
	name := v.Target.Text()
	switch {
	case w.Local && w.InType:
		w.TypeOf(v)
	case w.Local:
		w.BindPattern(v.Target, w.TypeOf(v))
	case !v.Target.IsLeaf() || name == "":
		w.TypeOf(v)
		w.definePattern(v, kind)
	case w.InType && kind != facts.Const:
		w.DefineFieldNode(v.Node, name, w.ValueOf(v))
	default:
		outer := w.DefineNode(v.Node, name, kind, v.Node.None())
		w.DeclareType(Qualify(w.Owner, name), w.ValueOf(v))
		w.Current = outer
	}
	return Unknown
}

// ValueOf is typeOf where the value is not inside a function: what it defines is still not a symbol.
func (w *Walker) ValueOf(v Variable) AccessPath {
	outer := w.Context
	w.Local = true
	w.InType = false
	t := w.TypeOf(v)
	w.Context = outer
	return t
}

// maxPatternNames bounds the symbols of one destructuring, each of which spans all of it.
const maxPatternNames = 64

// definePattern defines each name of "a, b = ..." outside functions.
func (w *Walker) definePattern(v Variable, kind facts.Kind) {
	mark := w.OpenScope()
	w.BindPattern(v.Target, Unknown)
	for _, l := range w.locals[mark:min(len(w.locals), mark+maxPatternNames)] {
		if !w.InType {
			w.Current = w.DefineNode(v.Node, l.name, kind, v.Node.None())
		}
	}
	w.CloseScope(mark)
}

// VariableDefinition is the rule of a variable, field or constant whose kind its node decides.
func VariableDefinition(kind facts.Kind) Rule {
	return func(w *Walker, n Node) AccessPath { return w.DefineVariable(VariableAt(n), kind) }
}

// HasModifier reports whether a definition carries a keyword, itself or in its list of modifiers.
func HasModifier(n Node, keyword string) bool {
	for child := n.First(); child.Exists(); child = child.Next() {
		if child.Text() == keyword && child.Role() != "name" || child.Is("modifiers") && HasModifier(child, keyword) {
			return true
		}
	}
	return false
}

// hoist binds the names that hold in all of a function's body. Its parameters, bound since mark, stay.
func (w *Walker) hoist(body Node, mark int) {
	if w.Table.Hoisted == nil {
		return
	}
	for _, name := range w.Table.Hoisted(body) {
		if at, ok := w.visible[name]; !ok || at < mark {
			w.Bind(name, Unknown)
		}
	}
}

// AppendBound appends the names that a JavaScript or Python pattern binds.
func AppendBound(names []string, pattern Node) []string {
	pattern.Walk(func(n Node) bool {
		switch role := n.Role(); {
		case role == "right" || role == "key" || n.Is("attribute", "subscript"):
			return false
		case n.Is("identifier", "shorthand_property_identifier_pattern"):
			names = append(names, n.Text())
		}
		return true
	})
	return names
}
