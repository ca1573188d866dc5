package lang

import "cairn/internal/source/lang/syntax"

// Kotlin's grammar gives its children no roles, so these rules go by kind and order.
var kotlin = &table{
	grammar:            syntax.Kotlin,
	rules:              kotlinRules,
	prepare:            func(text string) string { return joinHeaders(hideNewerKotlin(text)) },
	comments:           "line_comment multiline_comment",
	literals:           "string_literal character_literal",
	optionalSemicolons: true,
	keywords:           "fun=function class=class interface=interface object=class",
	exported: func(_ *walker, n node, _ string) bool {
		return !hasModifier(n, "private") && !hasModifier(n, "internal")
	},
}

func kotlinRules() rules {
	return rules{
		"class_declaration object_declaration type_alias":                       kotlinType,
		"function_declaration":                                                  kotlinFunction,
		"lambda_literal anonymous_function getter setter secondary_constructor": kotlinClosure,
		"delegation_specifier":                                                  bases(Extend),
		"property_declaration":                                                  kotlinProperty,
		"class_parameter variable_declaration":                                  localVariable,
		"enum_entry":                                                            kotlinEntry,
		"type_parameter":                                                        typeParameter,
		"statements":                                                            localBlock,
		"class_body":                                                            anonymousMembers,
		"package_header":                                                        packageDeclaration,
		"import_header":                                                         qualifiedImport,

		"simple_identifier type_identifier interpolated_identifier": identifier,
		"navigation_expression": member,
		"user_type":             kotlinUserType,
		"this_expression":       this,
		"super_expression":      super,
		"prefix_expression":     kotlinPrefixed,
		"call_expression":       kotlinCall,
		"indexing_expression":   element,
		"value_argument":        func(w *walker, n node) route { w.use(n.Tail()); return unknown },
		"as_expression":         last,
		"parenthesized_expression nullable_type type_projection constructor_invocation postfix_expression": first,

		"if_expression":   conditional,
		"when_expression": selection,
		"when_entry":      caseLabel,
		"catch_block":     counted(IdiomCatch, branch),
		"for_statement while_statement do_while_statement": branch,
		"conjunction_expression disjunction_expression":    operation,
		"elvis_expression": choice,
	}
}

func kotlinType(w *walker, n node) route {
	name := n.Child("type_identifier")
	kind := Class
	switch {
	case n.Has("interface"):
		kind = Interface
	case n.Has("enum"):
		kind = Enum
	case n.Is("type_alias"):
		kind = Type
	}
	w.defineType(n, n, name.Text(), kind, func() { w.childrenBut(n, name) })
	return unknown
}

// kotlinPrefixed finds the definition that the grammar, after two annotations, takes for an infix
// call: "private fun f() {}" has the shape of "a to f() {}".
func kotlinPrefixed(w *walker, n node) route {
	operand := n
	for operand.Is("prefix_expression") && operand.Head().Is("annotation") {
		operand = operand.Tail()
	}
	call := operand
	for call.Head().Is("infix_expression") {
		call = call.Head()
	}
	if w.local || operand == n || !call.Is("infix_expression") || !hasWord("fun class interface object val var", call.Head().Next().Text()) {
		return descendants(w, n)
	}
	tree, err := operand.Reparse(parseLimits())
	if err != nil {
		return descendants(w, n)
	}
	defer tree.Close()
	for annotated := n; annotated != operand; annotated = annotated.Tail() {
		decorator(descendants)(w, annotated.Head())
	}
	w.children(tree.Root())
	return unknown
}

func kotlinParts(n node) function {
	name := n.Child("simple_identifier")
	return function{
		holder: n, node: n, nameNode: name, name: name.Text(), result: n.Token(":").Next(),
		parameters: n.Child("function_value_parameters", "lambda_parameters"), body: n.Child("function_body", "statements"),
	}
}

// kotlinFunction makes the receiver of an extension function its "this".
func kotlinFunction(w *walker, n node) route {
	outer := w.self
	f := kotlinParts(n)
	if receiver := n.Child("user_type"); receiver.Exists() && receiver != f.result {
		w.self = w.value(receiver)
	}
	w.defineFunction(f)
	w.self = outer
	return unknown
}

func kotlinClosure(w *walker, n node) route {
	defer w.closeScope(w.openScope())
	w.bind("it", unknown)
	w.walkFunction(kotlinParts(n), "")
	return unknown
}

// kotlinCall takes a capitalized name for a constructor, which no base hides.
func kotlinCall(w *walker, n node) route {
	if name := n.Head(); name.Is("simple_identifier") && w.isLocal(localBase) && !w.isLocal(name.Text()) && !isCapitalized(name.Text()) {
		return w.callInherited(n, name)
	}
	return call(w, n)
}

func kotlinProperty(w *walker, n node) route {
	declaration := n.Child("variable_declaration", "multi_variable_declaration")
	v := variable{n, declaration, declaration.Token(":").Next(), n.Token("=").Next()}
	if declaration.Is("variable_declaration") {
		v.target = declaration.Head()
	}
	if hasModifier(n, "const") {
		return w.defineVariable(v, Const)
	}
	return w.defineVariable(v, Variable)
}

func kotlinEntry(w *walker, n node) route {
	name := n.Child("simple_identifier")
	w.assignMember(name.Text(), unknown)
	w.childrenBut(n, name)
	return unknown
}

func kotlinUserType(w *walker, n node) route {
	t := w.value(n.Head())
	for child := range n.Children() {
		if child.Is("type_arguments") {
			w.children(child)
		} else if child != n.Head() {
			t = w.step(t, child.Text())
		}
	}
	return t
}
