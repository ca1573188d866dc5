package lang

import "strings"

// JavaScript defines much by assignment. These rules find the symbols in values.

func scriptVariable(w *walker, n node) route {
	v := variableAt(n)
	if n.Is("variable_declarator") && w.importedInto(v.target, v.value) {
		return unknown
	}
	if w.local || !v.target.IsLeaf() || !w.defineValue(n, v.target.Text(), v.value) {
		kind := Variable
		if n.Parent().First().Text() == "const" {
			kind = Const
		}
		return w.defineVariable(v, kind)
	}
	w.use(v.declared)
	return unknown
}

// defineValue defines name if its value is a function, a class or an object, and reports whether it is.
func (w *walker) defineValue(holder node, name string, value node) bool {
	switch value = unwrapValue(value); {
	case name == "":
		return false
	case isScriptFunction(value):
		defer w.closeScope(w.openScope())
		f := w.functionAt(value)
		if f.name != "" && f.name != qualify(w.owner, name) {
			w.bind(f.name, unknown) // A function expression's own name hides the file's.
		}
		f.holder = holder
		f.name = name
		w.defineFunction(f)
	case value.Is("class"):
		w.scriptClass(holder, value, name)
	case value.Is("object") && (!w.inType || holder.Is("pair") && holdsFunction(value)):
		kind := Variable
		if holder.Parent().First().Text() == "const" {
			kind = Const
		}
		outer := w.place
		current := w.defineNode(holder, name, kind, value)
		w.enterType(qualify(w.owner, name))
		w.objectMembers(value)
		w.place = outer
		w.current = current
	default:
		return false
	}
	return true
}

func holdsFunction(object node) bool {
	for child := range object.Children() {
		if child.Is("method_definition") || isScriptFunction(child.Field("value")) {
			return true
		}
	}
	return false
}

// objectMembers defines an object's functions in the current place.
func (w *walker) objectMembers(object node) {
	for child := range object.Children() {
		switch {
		case child.Is("method_definition"):
			w.use(child)
		case child.Is("pair") && w.defineValue(child, propertyName(child.Field("key")), child.Field("value")):
		default:
			outer := w.place
			w.local = true
			w.inType = false
			w.use(child)
			w.place = outer
		}
	}
}

// scriptObject is the rule of an object that has no name, so its methods are not symbols.
func scriptObject(w *walker, n node) route {
	outer := w.place
	w.local = true
	w.inType = true
	w.self = unknown
	for child := range n.Children() {
		w.self = outer.self
		if child.Is("method_definition") {
			w.self = unknown
		}
		w.use(child)
	}
	w.place = outer
	return unknown
}

func scriptAssignment(w *walker, n node) route {
	left := n.Field("left")
	right := n.Field("right")
	if left.Is("member_expression") && !w.local && w.defineAssigned(n, left.Text(), right) {
		return unknown
	}
	value := w.use(right)
	switch name := left.Text(); {
	case left.Head().Is("this") && left.Is("member_expression"):
		w.assignMember(left.Tail().Text(), value)
	case left.IsLeaf() && w.isLocal(name):
		if at := w.visible[name]; w.locals[at].value == unknown && w.isKnown(value) {
			w.locals[at].value = value
		}
	default:
		w.use(left)
	}
	return value
}

// defineAssigned handles CommonJS exports, prototypes, and functions put on an object.
func (w *walker) defineAssigned(n node, target string, value node) bool {
	if dotted(target) != target {
		return false
	}
	if target == "module.exports" {
		w.exportDefault(n, value, true)
		return true
	}
	owner, name := Expr(strings.TrimPrefix(target, "module.")).Cut()
	outer := w.place
	defer func() { w.place = outer }()
	switch {
	case owner == "exports":
		w.exportValue(n, name, value)
	case name == "prototype" && value.Is("object"):
		w.enterType(string(owner))
		w.objectMembers(value)
	case owner == "this" || owner == "window" || owner == "global" || owner == "globalThis":
		return w.defineValue(n, name, value)
	default:
		w.enterType(strings.TrimSuffix(string(owner), ".prototype"))
		return w.defineValue(n, name, value)
	}
	return true
}

// exportValue exports a value under a name, as a symbol of its own unless it only names another.
func (w *walker) exportValue(holder node, name string, value node) {
	if w.defineValue(holder, name, value) {
		w.addExport(name, name)
		return
	}
	if value.Text() == "void 0" {
		return // a compiler's placeholder
	}
	if value.Is("identifier", "member_expression") || isRequire(value) {
		w.addExport(string(w.expr(w.use(value))), name)
		return
	}
	outer := w.defineNode(holder, name, Const, holder.None())
	w.declareType(name, w.valueOf(variable{holder.None(), holder.None(), holder.None(), value}))
	w.current = outer
	w.addExport(name, name)
}

// exportDefault handles "export default value" and "module.exports = value". The members of a
// CommonJS object are the module's own names.
func (w *walker) exportDefault(holder, value node, commonJS bool) {
	for value = unwrapValue(value); value.Is("assignment_expression"); {
		value = unwrapValue(value.Field("right"))
	}
	name := value.Field("name").Text()
	switch {
	case commonJS && value.Is("object"):
		w.exportMembers(value)
	case commonJS && isRequire(value):
		w.addImport(Import{Path: stringValue(value.Tail().Head()), Kind: Reexport, Names: []Binding{{Name: Everything}, {Default, Default}}},
			span{holder.Start(), holder.End()})
	case name != "" && w.defineValue(holder, name, value):
		w.addExport(name, Default)
	default:
		w.exportValue(holder, Default, value)
	}
}

func (w *walker) exportMembers(object node) {
	for child := range object.Children() {
		switch name := propertyName(child.Field("key").Or(child.Field("name"))); {
		case child.Is("shorthand_property_identifier"):
			w.addExport(string(w.expr(w.use(child))), child.Text())
		case child.Is("pair") && name != "":
			w.exportValue(child, name, child.Field("value"))
		default:
			if w.use(child); name != "" {
				w.addExport(name, name)
			}
		}
	}
}
