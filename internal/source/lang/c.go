package lang

import (
	"path"
	"strings"

	"cairn/internal/source/lang/syntax"
)

// C++'s grammar extends C's, so one set of rules serves both.
var (
	isoC = cTable(syntax.ISOC)
	cpp  = cTable(syntax.CPP)
)

func cTable(grammar func() *syntax.Grammar) *table {
	return &table{
		grammar:     grammar,
		rules:       cRules,
		comments:    "comment",
		literals:    "string_literal raw_string_literal char_literal preproc_arg",
		resultField: "type",
		wrappers:    []string{"template_declaration"},
		keywords:    "class=class",
		exported:    cExported,
		prepare:     hideMacros,
	}
}

// extractHeader tells the two languages that use ".h" apart by words that only C++ has.
func extractHeader(c *collector) error {
	for _, word := range [...]string{"\nnamespace ", "\nclass ", "template <", "template<", "\npublic:", " public:", "std::"} {
		if strings.Contains(c.text, word) {
			return cpp.extract(c)
		}
	}
	return isoC.extract(c)
}

func cRules() rules {
	return rules{
		"function_definition":              cFunction,
		"declaration field_declaration":    cDeclaration,
		"type_definition":                  cTypedef,
		"alias_declaration":                typeDefinition(Type),
		"struct_specifier union_specifier": cTagged(Type),
		"class_specifier":                  cTagged(Class),
		"enum_specifier":                   cTagged(Enum),
		"enumerator":                       variableDefinition(Variable),
		"preproc_def":                      cMacro(Const),
		"preproc_function_def":             cMacro(Macro),
		"base_class_clause":                bases(Extend),
		"namespace_definition":             cNamespace,
		"template_declaration":             scoped,
		"type_parameter_declaration":       typeParameter,
		"parameter_declaration":            localVariable,
		"lambda_expression":                cLambda,
		"compound_statement":               localBlock,
		"preproc_include":                  cInclude,
		"friend_declaration preproc_call":  skip,
		"identifier type_identifier":       identifier,
		"namespace_identifier":             identifier,
		"field_expression":                 member,
		"qualified_identifier":             func(w *walker, n node) route { return w.cQualified(noReceiver, n) },
		"this":                             this,
		"call_expression":                  call,
		"new_expression":                   instantiate("type"),
		"subscript_expression":             element,
		"type_descriptor cast_expression":  field("type"),
		"template_type":                    generic("unique_ptr shared_ptr", "vector"),
		"parenthesized_expression pointer_expression template_function": first,

		"if_statement":     conditional,
		"for_range_loop":   forEach("declarator", "right"),
		"switch_statement": selection,
		"case_statement":   caseLabel,
		"catch_clause":     counted(IdiomCatch, branch),
		"throw_statement":  counted(IdiomThrow, descendants),
		"goto_statement":   func(w *walker, _ node) route { w.jump(); return unknown },
		"for_statement while_statement do_statement conditional_expression": branch,
		"binary_expression": operation,
	}
}

func cExported(_ *walker, n node, _ string) bool {
	if n.Parent().Is("template_declaration") {
		n = n.Parent()
	}
	members := n.Parent()
	if !members.Is("field_declaration_list") {
		return !hasModifier(n, "static")
	}
	visible := !members.Parent().Is("class_specifier")
	for sibling := members.First(); sibling != n; sibling = sibling.Next() {
		if sibling.Is("access_specifier") {
			visible = sibling.Text() != "private"
		}
	}
	return visible
}

// cDeclarator finds the name inside pointers, arrays and brackets, and the parameters if it
// names a function and not a pointer to one.
func cDeclarator(n node) (name, parameters node) {
	parameters = n.None()
	for strings.HasSuffix(n.Kind(), "_declarator") {
		if n.Is("function_declarator") {
			parameters = n.Field("parameters")
		} else if n.Is("pointer_declarator") {
			parameters = n.None()
		}
		n = n.Field("declarator").Or(n.Tail())
	}
	return n, parameters
}

func cFunction(w *walker, n node) route { return w.cDefineFunction(n, n.Field("declarator")) }

// cDefineFunction defines a function or a prototype. "void Shape::draw()" is a member of Shape.
func (w *walker) cDefineFunction(n, declarator node) route {
	outer := w.place
	f := w.functionAt(n)
	f.nameNode = declarator
	name, parameters := cDeclarator(declarator)
	if !parameters.Exists() && !name.Is("operator_cast") {
		// A macro in front of "class" or "namespace" makes the parser see a function.
		return w.children(f.body)
	}
	for f.parameters = parameters; name.Is("qualified_identifier"); name = name.Field("name") {
		if scope := name.Field("scope"); scope.Exists() && !w.namespaces[scope.Text()] && !w.local {
			w.enterType(scope.Field("name").Or(scope).Text())
		}
	}
	f.name, _, _ = strings.Cut(name.Field("name").Or(name).Text(), "(")
	f.name = strings.Join(strings.Fields(f.name), " ")
	if parameters.Text() == "(void)" {
		f.parameters = n.None()
	}
	if first := parameters.Head(); strings.HasPrefix(f.name, "TEST") && isUpperCase(f.name) && first.Exists() {
		f.name = dotted(parameters.Text()) // A test framework's TEST(Suite, Case).
	}
	w.defineFunction(f)
	w.place = outer
	return unknown
}

func cDeclaration(w *walker, n node) route {
	declared := n.Field("type")
	t := w.use(declared)
	kind := Variable
	if (hasModifier(n, "const") || hasModifier(n, "constexpr")) && (!w.inType || hasModifier(n, "static")) {
		kind = Const
	}
	for child := range n.Children() {
		if child.Role() != "declarator" {
			continue
		}
		name, parameters := cDeclarator(child)
		value := child.Field("value")
		switch {
		case parameters.Exists() && !w.local:
			w.cDefineFunction(n, child)
		case w.local && declared.Text() == "auto":
			w.bind(name.Text(), w.use(value))
		case w.local:
			w.use(value)
			w.bind(name.Text(), t)
		case w.inType && kind != Const:
			w.declareField(qualify(w.owner, name.Text()), t)
		case name.IsLeaf() && name.Text() != "":
			outer := w.defineNode(n, name.Text(), kind, n.None())
			w.declareType(qualify(w.owner, name.Text()), t)
			w.use(value)
			w.current = outer
		}
	}
	return unknown
}

// cTagged is the rule of "struct name", which defines the name only if a body follows.
func cTagged(kind Kind) rule {
	return func(w *walker, n node) route {
		name := n.Field("name")
		if !n.Field("body").Exists() {
			return w.value(name)
		}
		text := lastName(dotted(name.Field("name").Or(name).Text()))
		w.defineType(n, n, text, kind, func() { w.childrenBut(n, name) })
		return w.lookUp(text)
	}
}

// cTypedef gives the members of "typedef struct { ... } name" to the name.
func cTypedef(w *walker, n node) route {
	name, _ := cDeclarator(n.Field("declarator"))
	aliased := n.Field("type")
	tag := aliased.Field("name").Text()
	if body := aliased.Field("body"); body.Exists() && (tag == "" || tag == name.Text()) {
		w.defineType(n, aliased, name.Text(), Type, func() { w.use(body) })
		return unknown
	}
	t := w.use(aliased)
	w.defineType(n, aliased, name.Text(), Type, func() {
		if w.owner != "" && tag != name.Text() {
			w.declareType(w.owner, t)
		}
	})
	return unknown
}

// cMacro leaves out a macro without a value, which is mostly an include guard.
func cMacro(kind Kind) rule {
	return func(w *walker, n node) route {
		if name, value := n.Field("name").Text(), n.Field("value"); !w.local && name != "" && value.Exists() {
			outer := w.place
			w.owner = ""
			w.current = w.defineNode(n, name, kind, value)
			w.place = outer
		}
		return unknown
	}
}

// cNamespace does not qualify the names inside: namespaces are too often opened by macros to be relied on.
func cNamespace(w *walker, n node) route {
	for name := range strings.SplitSeq(dotted(n.Field("name").Text()), ".") {
		w.namespaces[name] = name != "std" // A file opens that one only to add to it.
	}
	return w.children(n.Field("body"))
}

func (w *walker) cQualified(r route, n node) route {
	for ; n.Is("qualified_identifier"); n = n.Field("name") {
		if scope := n.Field("scope"); !scope.Exists() && r == noReceiver {
			r = w.global(StepGlobal)
		} else if scope.Exists() && !w.namespaces[scope.Text()] {
			r = w.step(r, w.plainName(scope))
		}
	}
	if name := n.Field("name").Text(); name == "unique_ptr" || name == "shared_ptr" || name == "vector" {
		return w.value(n)
	}
	return w.step(r, w.plainName(n))
}

func cLambda(w *walker, n node) route {
	f := w.functionAt(n)
	f.nameNode = n.Field("declarator")
	f.parameters = f.nameNode.Field("parameters")
	w.walkFunction(f, "")
	return unknown
}

func cInclude(w *walker, n node) route {
	i := Import{Names: []Binding{{Name: Everything}}}
	switch path := n.Field("path"); path.Kind() {
	case "string_literal":
		i.Path = stringValue(path)
	case "system_lib_string":
		i.Path = strings.Trim(path.Text(), "<>")
		i.Kind = Searched
	default:
		return unknown
	}
	w.addImport(i, span{n.Start(), n.End()})
	return unknown
}

// extractC reads a C file, or a header, which may be C++.
func extractC(c *collector) error {
	if strings.EqualFold(path.Ext(c.file), ".h") {
		return extractHeader(c)
	}
	return isoC.extract(c)
}
