package walk

import (
	"strings"

	"cairn/internal/source/lang/facts"
)

// The rules in this file define symbols and locals.

// DefineNode adds the symbol that n defines, whose signature ends at body. It returns the symbol
// that was current before.
func (w *Walker) DefineNode(n Node, name string, kind facts.Kind, body Node) (outer int) {
	if w.Owner == "" {
		w.placed = append(w.placed, facts.Binding{Name: name, Alias: w.namespace})
	}
	return w.Define(w.definitionOf(n, name, kind, body))
}

// DefineFieldNode adds the field that n defines in the current type.
func (w *Walker) DefineFieldNode(n Node, name string, fieldType AccessPath) {
	if name != "" && w.Owner != "" {
		body := n.Field("accessors").Or(n.Field("body")).Or(n.Child("computed_property"))
		w.DefineField(w.definitionOf(n, name, facts.Field, body), fieldType)
	}
}

func (w *Walker) definitionOf(n Node, name string, kind facts.Kind, body Node) Definition {
	whole := n
	for parent := n.Parent(); parent.Is(w.Table.Wrappers...) && isOnlyOfKind(whole, parent); parent = whole.Parent() {
		whole = parent
	}
	d := Definition{
		Name: Qualify(w.Owner, name), Kind: kind, Exported: w.Table.Exported(w, n, name),
		Lead: whole.Start(), Start: startAfterDecorators(whole), Body: n.End(), End: whole.End(),
	}
	if w.repaired != "" && d.Lead == d.Start {
		d.Start = w.startWithBlanked(d.Start)
		d.Lead = d.Start
	}
	if w.IsDecorated(d.Lead) {
		d.Lead = w.Decoration.Start
	}
	if body.Exists() {
		d.Body = body.Start()
		d.documented = w.Table.IndentedBlock != "" && docstringOf(body).Exists()
	}
	return d
}

// startWithBlanked moves a definition's start over the tokens of its line that the repair took from before it.
func (w *Walker) startWithBlanked(start int) int {
	lineStart := w.Starts[w.Line(start)-1]
	for i := w.tokenAt(start) - 1; i >= 0; i-- {
		at := int(w.Tokens[i].Start)
		if at < lineStart || w.repaired[at] != ' ' {
			break
		}
		start = at
	}
	return start
}

// DeclareExtension records that the function just defined can be called as a method of a type.
func (w *Walker) DeclareExtension(name string, receiver AccessPath) {
	if w.isKnown(receiver) && name != "" {
		d := w.declaration(facts.ExtensionPrefix + name)
		d.Types = append(d.Types, w.Expr(receiver), w.Expr(w.Global(Qualify(w.Owner, name))))
	}
}

// isOnlyOfKind tells "const a = 1", which is all a's, from "const a = 1, b = 2".
func isOnlyOfKind(n, parent Node) bool {
	for sibling := range parent.Children() {
		if sibling != n && sibling.KindID() == n.KindID() {
			return false
		}
	}
	return true
}

func startAfterDecorators(n Node) int {
	for child := n.First(); child.Exists(); child = child.Next() {
		switch child.Kind() {
		case "decorator", "annotation", "marker_annotation", "attribute_list", "attribute",
			"comment", "line_comment", "block_comment":
		case "modifiers":
			if start := startAfterDecorators(child); start < child.End() {
				return start
			}
		default:
			return child.Start()
		}
	}
	if n.IsLeaf() {
		return n.Start()
	}
	return n.End()
}

// Decorator is the rule of an attribute that stands before its definition instead of inside it.
func Decorator(inner Rule) Rule {
	return func(w *Walker, n Node) AccessPath {
		if !w.IsDecorated(n.Start()) {
			w.Decoration.Start = n.Start()
		}
		w.Decoration.End = n.End()
		return inner(w, n)
	}
}

// IsDecorated reports whether the last run of attributes stands right before an offset.
func (w *Walker) IsDecorated(start int) bool {
	return w.Decoration.End > 0 && w.Decoration.End <= start && w.tokenAt(w.Decoration.End) == w.tokenAt(start)
}

// TypeDefinition is the rule of a class, interface, enum or alias.
func TypeDefinition(kind facts.Kind) Rule {
	return func(w *Walker, n Node) AccessPath {
		name := n.Field("name")
		w.DefineType(n, n, name.Text(), kind, func() { w.ChildrenBut(n, name) })
		return Unknown
	}
}

// DefineType defines the type n, whose extent is holder's, and calls walkMembers inside it.
func (w *Walker) DefineType(holder, n Node, name string, kind facts.Kind, walkMembers func()) {
	outer := w.Context
	current := w.Current
	if w.Local || name == "" {
		if name != "" {
			w.Bind(name, Unknown)
		}
		w.Context = Context{Local: true, InType: true, Module: w.Module}
	} else {
		w.DefineNode(holder, name, kind, typeBody(n))
		w.EnterType(Qualify(w.Owner, name))
	}
	mark := w.OpenScope()
	walkMembers()
	w.CloseScope(mark)
	w.Context = outer
	w.Current = current
}

func typeBody(n Node) Node {
	return n.Field("body").Or(n.Child("class_body", "enum_class_body")).Or(n.Token("end"))
}

// EnterType makes what follows a type's members. The caller puts the Context back.
func (w *Walker) EnterType(name string) { w.Owner, w.InType, w.Self = name, true, w.Global(name) }

// Bases is the rule of a list of types that the type being defined extends or implements.
func Bases(kind facts.RefKind) Rule {
	return func(w *Walker, n Node) AccessPath {
		for child := range n.Children() {
			switch child.Kind() {
			case "type_list":
				Bases(kind)(w, child)
			case "type_arguments", "keyword_argument", "argument_list", "access_specifier", "use_list":
				w.Use(child)
			default:
				w.Inherit(w.Owner, w.Use(child), kind, child.Start())
			}
		}
		return Unknown
	}
}

// TypeParameter is the rule of the T in "<T extends Base>", which then stands for its bound.
func TypeParameter(w *Walker, n Node) AccessPath {
	name := n.Field("name").Or(n.Child("type_identifier", "identifier"))
	bound := n.Child("constraint", "type_bound")
	w.Bind(name.Text(), Unknown)
	w.Bind(name.Text(), w.UseFirst(bound))
	w.ChildrenBut(n, name, bound)
	return Unknown
}

// Function is a function, method or closure, in parts that a rule has picked out.
type Function struct {
	// Holder is the whole definition: the function itself, or the assignment that names it.
	Holder, Node Node
	Name         string
	// NameNode holds the name, and is not walked.
	NameNode                 Node
	Parameters, Result, Body Node
	// Receiver is set if the first parameter is "self", and ClassReceiver if no call ever passes it.
	Receiver, ClassReceiver bool
}

// FunctionAt picks out the parts of a function by their usual roles.
func (w *Walker) FunctionAt(n Node) Function {
	return Function{
		Holder: n, Node: n, NameNode: n.Field("name"), Name: n.Field("name").Text(), Body: n.Field("body"),
		Parameters: n.Field("parameters").Or(n.Field("parameter")), Result: n.Field(w.Table.ResultField),
	}
}

// FunctionDefinition is the rule of a named function or method.
func FunctionDefinition(w *Walker, n Node) AccessPath { return w.DefineFunction(w.FunctionAt(n)) }

// DefineFunction walks a function, and makes it a symbol unless it is a local.
func (w *Walker) DefineFunction(f Function) AccessPath {
	if w.Local || f.Name == "" {
		if !w.InType && f.Name != "" {
			w.Bind(f.Name, Unknown)
		}
		w.WalkFunction(f, "")
		return Unknown
	}
	kind := facts.Function
	if w.InType {
		kind = facts.Method
	}
	outer := w.DefineNode(f.Holder, f.Name, kind, f.Body)
	if !w.Table.UnknownParams {
		w.Facts.Symbols[w.Current].Params = paramsOf(f)
	}
	w.WalkFunction(f, Qualify(w.Owner, f.Name))
	w.Current = outer
	return Unknown
}

// Closure is the rule of a function that is only a value.
func Closure(w *Walker, n Node) AccessPath {
	w.WalkFunction(w.FunctionAt(n), "")
	return Unknown
}

// WalkFunction walks a function's parts. symbol is its name as a symbol, if it is one.
func (w *Walker) WalkFunction(f Function, symbol string) {
	mark := w.OpenScope()
	defer w.CloseScope(mark)
	outer := w.Context
	outerMeter := w.Meter
	w.Local = true
	w.InType = false
	w.Owner = ""
	own := w.Measuring == 0 || w.Table.SeparateFunctions && !f.Node.Is("lambda")
	switch {
	case own && f.Body.Exists():
		w.StartFunction(w.measureName(f, symbol), Span{Start: startAfterDecorators(f.Node), End: f.Node.End()})
	case own:
		w.Meter = Meter{}
	default:
		w.Nesting++
	}
	if symbol != "" {
		w.function = w.Global(symbol)
	}
	w.ChildrenBut(f.Node, f.NameNode, f.Parameters, f.Result, f.Body)
	result := w.Use(f.Result)
	w.parameters(f, own)
	if symbol != "" {
		w.DeclareType(symbol, result)
	}
	w.hoist(f.Body, mark)
	w.Use(f.Body)
	w.Context = outer
	w.Meter = outerMeter
}

func (w *Walker) measureName(f Function, symbol string) string {
	if symbol != "" {
		return symbol
	}
	name := f.Name
	if name == "" {
		name = facts.Anonymous
	}
	if w.Current == facts.TopLevel {
		return name
	}
	return Qualify(w.Facts.Symbols[w.Current].Name, name)
}

func (w *Walker) parameters(f Function, measured bool) {
	if measured {
		w.Measure().TypedResult = f.Result.Exists()
	}
	if f.Parameters.IsLeaf() && f.Parameters.Exists() {
		w.Bind(f.Parameters.Text(), Unknown) // "x => ..."
		if measured {
			w.CountParameter(false)
		}
	}
	receiver := f.Receiver
	for p := range f.Parameters.Children() {
		switch {
		case p.Is("self_parameter"):
			w.Bind("self", w.Self)
		case p.Is("keyword_separator", "positional_separator", "attribute_item", "line_continuation",
			"parameter_modifiers"):
		case f.Parameters.Is("function_value_parameters") && !p.Is("parameter"):
			w.Use(p) // Kotlin's default value
		case receiver && p.IsLeaf():
			w.Bind(p.Text(), w.Self)
		default:
			if typed := w.declareLocal(p); measured {
				w.CountParameter(typed)
			}
		}
		receiver = false
	}
}

// IsUpperCase reports whether a name has letters, all of them capitals.
func IsUpperCase(name string) bool {
	return strings.ToUpper(name) == name && strings.ToLower(name) != name
}

// IsCapitalized reports whether a name starts with an ASCII capital.
func IsCapitalized(name string) bool { return name != "" && name[0] >= 'A' && name[0] <= 'Z' }

// DefineModule defines a namespace that qualifies the names inside it.
func (w *Walker) DefineModule(n Node, name string, body Node) AccessPath {
	if w.Local || name == "" {
		return w.Children(body)
	}
	outer := w.Context
	current := w.DefineNode(n, name, facts.Module, body)
	w.Owner = Qualify(w.Owner, name)
	w.Module = w.Owner
	w.Children(body)
	w.Context = outer
	w.Current = current
	return Unknown
}
