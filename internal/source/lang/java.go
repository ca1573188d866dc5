package lang

import "cairn/internal/source/lang/syntax"

var java = &table{
	grammar:     syntax.Java,
	rules:       javaRules,
	comments:    "line_comment block_comment",
	literals:    "string_literal character_literal",
	resultField: "type",
	wrappers:    []string{"field_declaration", "constant_declaration"},
	keywords:    "class=class interface=interface enum=enum record=class public=method protected=method private=method void=method",
	exported:    javaExported,
}

func javaRules() rules {
	return rules{
		"class_declaration":  typeDefinition(Class),
		"record_declaration": typeDefinition(Class),
		"enum_declaration":   typeDefinition(Enum),
		"interface_declaration annotation_type_declaration":                                                              typeDefinition(Interface),
		"method_declaration constructor_declaration compact_constructor_declaration annotation_type_element_declaration": functionDefinition,
		"superclass extends_interfaces":                                                                                  bases(Extend),
		"super_interfaces":                                                                                               bases(Implement),
		"variable_declarator":                                                                                            javaVariable,
		"formal_parameter enum_constant":                                                                                 variableDefinition(Variable),
		"catch_formal_parameter":                                                                                         localVariable,
		"resource":                                                                                                       counted(IdiomCleanup, localVariable),
		"instanceof_expression":                                                                                          javaInstanceOf,
		"type_parameter":                                                                                                 typeParameter,
		"lambda_expression":                                                                                              closure,
		"class_body":                                                                                                     anonymousMembers,
		"block":                                                                                                          localBlock,
		"package_declaration":                                                                                            packageDeclaration,
		"import_declaration":                                                                                             qualifiedImport,
		"module_declaration":                                                                                             skip,

		"identifier type_identifier":                            identifier,
		"field_access scoped_identifier scoped_type_identifier": member,
		"method_reference":                                      member,
		"this":                                                  this,
		"super":                                                 super,
		"method_invocation":                                     javaCall,
		"object_creation_expression":                            instantiate("type"),
		"parenthesized_expression catch_type":                   first,
		"cast_expression":                                       field("type"),
		"element_value_pair":                                    field("value"),
		"array_access":                                          element,
		"array_type":                                            many,
		"generic_type":                                          generic("", "List ArrayList Set Collection Iterable"),

		"if_statement":           conditional,
		"enhanced_for_statement": forEach("name", "value"),
		"switch_expression":      selection,
		"switch_label":           caseLabel,
		"catch_clause":           counted(IdiomCatch, branch),
		"throw_statement":        counted(IdiomThrow, descendants),
		"for_statement while_statement do_statement ternary_expression": branch,
		"binary_expression":                  operation,
		"break_statement continue_statement": labelledJump("identifier"),
	}
}

func javaExported(_ *walker, n node, _ string) bool {
	if n.Is("variable_declarator") {
		n = n.Parent()
	}
	if n.Parent().Is("interface_body", "annotation_type_body") {
		return !hasModifier(n, "private")
	}
	return hasModifier(n, "public") || hasModifier(n, "protected")
}

func javaVariable(w *walker, n node) route {
	kind := Variable
	if d := n.Parent(); d.Is("constant_declaration") || hasModifier(d, "static") && hasModifier(d, "final") {
		kind = Const
	}
	return w.defineVariable(variableAt(n), kind)
}

// anonymousMembers keeps the members of an anonymous class from becoming the outer class's.
func anonymousMembers(w *walker, n node) route {
	outer := w.place
	if n.Parent().Is("object_creation_expression", "enum_constant", "object_literal", "enum_entry") {
		w.local = true
		w.inType = true
		w.self = unknown
	}
	defer w.closeScope(w.openScope())
	if class := n.Parent(); w.local && (class.Is("object_creation_expression") || class.Child("superclass", "super_interfaces", "delegation_specifier").Exists()) {
		w.bind(localBase, unknown)
	}
	for child := n.First(); w.local && child.Exists(); child = child.Next() {
		if child.Is("method_declaration") {
			w.bind(localMethod(child.Field("name").Text()), unknown)
		} else if child.Is("function_declaration") {
			w.bind(child.Child("simple_identifier").Text(), unknown)
		}
	}
	w.children(n)
	w.place = outer
	return unknown
}

// localBase is among the locals inside a local or anonymous class that has a base. Such a class
// is no symbol, so nothing tells whether a bare call means a method that it inherits.
const localBase = StepSuper

// callInherited records a bare call under a localBase as one on an unknown receiver.
func (w *walker) callInherited(n, name node) route {
	w.called(w.step(unknown, name.Text()), name.Start())
	w.childrenBut(n, name)
	return unknown
}

// localMethod names a method of a local class among the locals, apart from the variables.
func localMethod(name string) string { return name + "()" }

func javaCall(w *walker, n node) route {
	receiver := n.Field("object")
	name := n.Field("name")
	if !receiver.Exists() && w.isLocal(localMethod(name.Text())) {
		w.childrenBut(n, name)
		return unknown
	}
	if !receiver.Exists() && w.isLocal(localBase) {
		return w.callInherited(n, name)
	}
	return w.callMethod(n, receiver, name)
}

func javaInstanceOf(w *walker, n node) route {
	w.use(n.Field("left"))
	w.bindPattern(n.Field("name").Or(n.Field("pattern")), w.use(n.Field("right")))
	return unknown
}

// localBlock is the rule of a block of statements, which may stand in a class as an initializer.
func localBlock(w *walker, n node) route {
	outer := w.place
	w.local = true
	w.inType = false
	scoped(w, n)
	w.local = outer.local
	w.inType = outer.inType
	return unknown
}

func packageDeclaration(w *walker, n node) route {
	w.setPackage(dotted(n.Tail().Text()))
	return unknown
}

// qualifiedImport reads Java's and Kotlin's "import a.b.C" and "import a.b.*".
func qualifiedImport(w *walker, n node) route {
	path := dotted(n.Head().Text())
	binding := Binding{Whole, lastName(path)}
	if n.Child("asterisk", "wildcard_import").Exists() {
		binding = Binding{Name: Everything}
	} else if alias := n.Child("import_alias"); alias.Exists() {
		binding.Alias = alias.Head().Text()
	}
	w.addImport(Import{Path: path, Names: []Binding{binding}}, span{n.Start(), n.End()})
	return unknown
}
