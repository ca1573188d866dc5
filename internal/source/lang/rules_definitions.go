package lang

import "strings"

// The rules in this file define symbols and locals.

// defineNode adds the symbol that n defines, whose signature ends at body. It returns the symbol
// that was current before.
func (w *walker) defineNode(n node, name string, kind Kind, body node) (outer int) {
	whole := n
	for parent := n.Parent(); parent.Is(w.table.wrappers...) && isOnlyOfKind(whole, parent); parent = whole.Parent() {
		whole = parent
	}
	d := definition{
		name: qualify(w.owner, name), kind: kind, exported: w.table.exported(w, n, name),
		lead: whole.Start(), start: startAfterDecorators(whole), body: n.End(), end: whole.End(),
	}
	if w.isDecorated(d.lead) {
		d.lead = w.decoration.start
	}
	if body.Exists() {
		d.body = body.Start()
		d.documented = w.table.indentedBlock != "" && docstringOf(body).Exists()
	}
	if w.owner == "" {
		w.placed = append(w.placed, Binding{name, w.namespace})
	}
	return w.define(d)
}

// isOnlyOfKind tells "const a = 1", which is all a's, from "const a = 1, b = 2".
func isOnlyOfKind(n, parent node) bool {
	for sibling := range parent.Children() {
		if sibling != n && sibling.KindID() == n.KindID() {
			return false
		}
	}
	return true
}

func startAfterDecorators(n node) int {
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

// decorator is the rule of an attribute that stands before its definition instead of inside it.
func decorator(inner rule) rule {
	return func(w *walker, n node) route {
		if !w.isDecorated(n.Start()) {
			w.decoration.start = n.Start()
		}
		w.decoration.end = n.End()
		return inner(w, n)
	}
}

func (w *walker) isDecorated(start int) bool {
	return w.decoration.end > 0 && w.decoration.end <= start && w.tokenAt(w.decoration.end) == w.tokenAt(start)
}

// typeDefinition is the rule of a class, interface, enum or alias.
func typeDefinition(kind Kind) rule {
	return func(w *walker, n node) route {
		name := n.Field("name")
		w.defineType(n, n, name.Text(), kind, func() { w.childrenBut(n, name) })
		return unknown
	}
}

// defineType defines the type n, whose extent is holder's, and calls walkMembers inside it.
func (w *walker) defineType(holder, n node, name string, kind Kind, walkMembers func()) {
	outer := w.place
	current := w.current
	if w.local || name == "" {
		if name != "" {
			w.bind(name, unknown)
		}
		w.place = place{local: true, inType: true, module: w.module}
	} else {
		w.defineNode(holder, name, kind, typeBody(n))
		w.enterType(qualify(w.owner, name))
	}
	mark := w.openScope()
	walkMembers()
	w.closeScope(mark)
	w.place = outer
	w.current = current
}

func typeBody(n node) node {
	return n.Field("body").Or(n.Child("class_body", "enum_class_body")).Or(n.Token("end"))
}

func (w *walker) enterType(name string) { w.owner, w.inType, w.self = name, true, w.global(name) }

// bases is the rule of a list of types that the type being defined extends or implements.
func bases(kind RefKind) rule {
	return func(w *walker, n node) route {
		for child := range n.Children() {
			switch child.Kind() {
			case "type_list":
				bases(kind)(w, child)
			case "type_arguments", "keyword_argument", "argument_list", "access_specifier", "use_list":
				w.use(child)
			default:
				w.inherit(w.owner, w.value(child), kind, child.Start())
			}
		}
		return unknown
	}
}

// typeParameter is the rule of the T in "<T extends Base>", which then stands for its bound.
func typeParameter(w *walker, n node) route {
	name := n.Field("name").Or(n.Child("type_identifier", "identifier"))
	bound := n.Child("constraint", "type_bound")
	w.bind(name.Text(), unknown)
	w.bind(name.Text(), w.useFirst(bound))
	w.childrenBut(n, name, bound)
	return unknown
}

// function is a function, method or closure, in parts that a rule has picked out.
type function struct {
	// holder is the whole definition: the function itself, or the assignment that names it.
	holder, node node
	name         string
	// nameNode holds the name, and is not walked.
	nameNode                 node
	parameters, result, body node
	// receiver is set if the first parameter is "self".
	receiver bool
}

func (w *walker) functionAt(n node) function {
	return function{
		holder: n, node: n, nameNode: n.Field("name"), name: n.Field("name").Text(), body: n.Field("body"),
		parameters: n.Field("parameters").Or(n.Field("parameter")), result: n.Field(w.table.resultField),
	}
}

// functionDefinition is the rule of a named function or method.
func functionDefinition(w *walker, n node) route { return w.defineFunction(w.functionAt(n)) }

func (w *walker) defineFunction(f function) route {
	if w.local || f.name == "" {
		if !w.inType && f.name != "" {
			w.bind(f.name, unknown)
		}
		w.walkFunction(f, "")
		return unknown
	}
	kind := Function
	if w.inType {
		kind = Method
	}
	outer := w.defineNode(f.holder, f.name, kind, f.body)
	w.walkFunction(f, qualify(w.owner, f.name))
	w.current = outer
	return unknown
}

// closure is the rule of a function that is only a value.
func closure(w *walker, n node) route {
	w.walkFunction(w.functionAt(n), "")
	return unknown
}

// walkFunction walks a function's parts. symbol is its name as a symbol, if it is one.
func (w *walker) walkFunction(f function, symbol string) {
	mark := w.openScope()
	defer w.closeScope(mark)
	outer := w.place
	outerMeter := w.meter
	w.local = true
	w.inType = false
	w.owner = ""
	own := w.measuring == 0 || w.table.separateFunctions && !f.node.Is("lambda")
	switch {
	case own && f.body.Exists():
		w.startFunction(w.measureName(f, symbol), span{startAfterDecorators(f.node), f.node.End()})
	case own:
		w.meter = meter{}
	default:
		w.nesting++
	}
	if symbol != "" {
		w.function = w.global(symbol)
	}
	w.childrenBut(f.node, f.nameNode, f.parameters, f.result, f.body)
	result := w.use(f.result)
	w.parameters(f, own)
	if symbol != "" {
		w.declareType(symbol, result)
	}
	w.hoist(f.body, mark)
	w.use(f.body)
	w.place = outer
	w.meter = outerMeter
}

func (w *walker) measureName(f function, symbol string) string {
	if symbol != "" {
		return symbol
	}
	name := f.name
	if name == "" {
		name = Anonymous
	}
	if w.current == TopLevel {
		return name
	}
	return qualify(w.facts.Symbols[w.current].Name, name)
}

func (w *walker) parameters(f function, measured bool) {
	if measured {
		w.measure().TypedResult = f.result.Exists()
	}
	if f.parameters.IsLeaf() && f.parameters.Exists() {
		w.bind(f.parameters.Text(), unknown) // "x => ..."
		if measured {
			w.parameter(false)
		}
	}
	receiver := f.receiver
	for p := range f.parameters.Children() {
		switch {
		case p.Is("self_parameter"):
			w.bind("self", w.self)
		case p.Is("keyword_separator", "positional_separator", "attribute_item", "line_continuation", "parameter_modifiers"):
		case f.parameters.Is("function_value_parameters") && !p.Is("parameter"):
			w.use(p) // Kotlin's default value
		case receiver && p.IsLeaf():
			w.bind(p.Text(), w.self)
		default:
			if typed := w.declareLocal(p); measured {
				w.parameter(typed)
			}
		}
		receiver = false
	}
}

func isUpperCase(name string) bool {
	return strings.ToUpper(name) == name && strings.ToLower(name) != name
}

func isCapitalized(name string) bool { return name != "" && name[0] >= 'A' && name[0] <= 'Z' }

// defineModule defines a namespace that qualifies the names inside it.
func (w *walker) defineModule(n node, name string, body node) route {
	if w.local || name == "" {
		return w.children(body)
	}
	outer := w.place
	current := w.defineNode(n, name, Module, body)
	w.owner = qualify(w.owner, name)
	w.module = w.owner
	w.children(body)
	w.place = outer
	w.current = current
	return unknown
}
