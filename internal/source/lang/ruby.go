package lang

import "cairn/internal/source/lang/syntax"

var ruby = &table{
	grammar:            syntax.Ruby,
	rules:              rubyRules,
	comments:           "comment",
	literals:           "string heredoc_body regex subshell string_array character",
	optionalSemicolons: true,
	functionScope:      true,
	resultField:        "result",
	keywords:           "def=function class=class module=module",
	exported:           func(w *walker, n node, _ string) bool { return !w.private || !n.Is("method") },
}

func rubyRules() rules {
	return rules{
		"method singleton_method": rubyMethod,
		"class":                   rubyType(Class),
		"module":                  rubyType(Module),
		"singleton_class":         rubySingleton,
		"superclass":              bases(Extend),
		"assignment":              rubyAssignment,
		"block do_block lambda":   closure,
		"exception_variable":      localVariable,

		"identifier":               rubyName,
		"constant":                 identifier,
		"instance_variable":        func(w *walker, n node) route { return w.step(w.self, n.Text()) },
		"scope_resolution":         rubyScope,
		"self":                     this,
		"call":                     rubyCall,
		"parenthesized_statements": last,

		"if unless":       conditional,
		"for":             forEach("pattern", "value"),
		"case case_match": selection,
		"when in_clause":  choice,
		"rescue":          counted(IdiomCatch, branch),
		"while until conditional if_modifier unless_modifier while_modifier until_modifier rescue_modifier": branch,
		"binary": operation,
	}
}

func rubyType(kind Kind) rule {
	return func(w *walker, n node) route {
		name := n.Field("name")
		w.defineType(n, n, dotted(name.Text()), kind, func() {
			w.private = false
			w.childrenBut(n, name)
		})
		return unknown
	}
}

func rubyScope(w *walker, n node) route {
	if !n.Field("scope").Exists() {
		return outermost(w, n)
	}
	return member(w, n)
}

func rubySingleton(w *walker, n node) route {
	outer := w.private
	w.private = false
	w.use(n.Field("body"))
	w.private = outer
	return unknown
}

func rubyMethod(w *walker, n node) route {
	f := w.functionAt(n)
	f.body = f.body.Or(n.Token("end"))
	return w.defineFunction(f)
}

// rubyName treats a bare name as a call, unless it is a local.
func rubyName(w *walker, n node) route {
	name := n.Text()
	switch {
	case w.isLocal(name):
		return w.lookUp(name)
	case name == "private" || name == "public" || name == "protected":
		w.private = name == "private"
		return unknown
	}
	return w.called(w.lookUp(name), n.Start())
}

func rubyAssignment(w *walker, n node) route {
	v := variableAt(n)
	switch v.target.Kind() {
	case "constant":
		return w.defineVariable(v, Const)
	case "instance_variable":
		w.assignMember(v.target.Text(), w.use(v.value))
	case "identifier", "left_assignment_list":
		w.bindPattern(v.target, w.use(v.value))
	default:
		w.children(n)
	}
	return unknown
}

func rubyCall(w *walker, n node) route {
	receiver := n.Field("receiver")
	arguments := n.Field("arguments")
	method := n.Field("method")
	switch name := method.Text(); {
	case name == "new":
		class := w.self
		if receiver.Exists() {
			class = w.value(receiver)
		}
		w.refer(class, Instantiate, n.Start())
		w.childrenBut(n, receiver, method)
		return class
	case receiver.Exists():
	case name == "require" || name == "require_relative" || name == "autoload":
		w.rubyRequire(n, arguments.Tail(), name)
		return unknown
	case (name == "include" || name == "extend" || name == "prepend") && w.inType:
		return bases(Implement)(w, arguments)
	case name == "raise":
		w.idiom(IdiomThrow)
	}
	return w.callMethod(n, receiver, method)
}

func (w *walker) rubyRequire(n, path node, method string) {
	if !path.Is("string") || path.Child("interpolation").Exists() {
		return
	}
	i := Import{Path: stringValue(path), Kind: Searched, Required: true}
	if method == "require_relative" {
		i.Kind = Static
	}
	w.addImport(i, span{n.Start(), n.End()})
}
