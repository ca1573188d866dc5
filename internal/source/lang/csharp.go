package lang

import "cairn/internal/source/lang/syntax"

var csharp = &table{
	grammar:     syntax.CSharp,
	rules:       csharpRules,
	comments:    "comment",
	literals:    "string_literal verbatim_string_literal raw_string_literal interpolated_string_expression character_literal",
	resultField: "returns",
	wrappers:    []string{"variable_declaration", "field_declaration"},
	keywords:    "class=class interface=interface enum=enum struct=type public=method protected=method private=method void=method",
	exported:    csharpExported,
	prepare:     func(text string) string { return hideEmptyCollections(hideConditions(text)) },
	finish:      settleNamespaces,
}

func csharpRules() rules {
	return rules{
		"class_declaration record_declaration":                                        typeDefinition(Class),
		"struct_declaration delegate_declaration":                                     typeDefinition(Type),
		"interface_declaration":                                                       typeDefinition(Interface),
		"enum_declaration":                                                            typeDefinition(Enum),
		"method_declaration constructor_declaration local_function_statement":         functionDefinition,
		"operator_declaration conversion_operator_declaration destructor_declaration": closure,
		"lambda_expression anonymous_method_expression accessor_declaration":          closure,
		"base_list":           csharpBases,
		"variable_declarator": csharpVariable,
		"property_declaration enum_member_declaration parameter":       variableDefinition(Variable),
		"catch_declaration declaration_pattern declaration_expression": localVariable,
		"type_parameter":   typeParameter,
		"block":            hoisting("local_function_statement", localBlock),
		"global_statement": localBlock,
		"using_directive":  csharpUsing,
		"namespace_declaration file_scoped_namespace_declaration": namespaceDeclaration,

		"identifier": identifier,
		"qualified_name member_access_expression":                              csharpMember,
		"alias_qualified_name":                                                 outermost,
		"conditional_access_expression":                                        member,
		"invocation_expression":                                                call,
		"object_creation_expression":                                           instantiate("type"),
		"parenthesized_expression nullable_type primary_constructor_base_type": first,
		"await_expression":                                                     counted(IdiomAwait, first),
		"cast_expression":                                                      field("type"),
		"argument":                                                             func(w *walker, n node) route { w.use(n.Tail()); return unknown },
		"element_access_expression":                                            element,
		"array_type":                                                           many,
		"generic_name":                                                         generic("Task ValueTask", "List IList IEnumerable ICollection IReadOnlyList"),

		"if_statement":                         conditional,
		"foreach_statement":                    forEach("left", "right"),
		"switch_statement switch_expression":   selection,
		"switch_section switch_expression_arm": caseLabel,
		"catch_clause":                         counted(IdiomCatch, branch),
		"throw_statement throw_expression":     counted(IdiomThrow, descendants),
		"using_statement":                      counted(IdiomCleanup, scoped),
		"for_statement while_statement do_statement conditional_expression": branch,
		"binary_expression": operation,
	}
}

func csharpExported(_ *walker, n node, _ string) bool {
	if n.Is("variable_declarator") {
		n = n.Parent().Parent()
	}
	return hasModifier(n, "public") || hasModifier(n, "protected") || n.Parent().Parent().Is("interface_declaration")
}

// csharpBases goes by the convention that an interface's name is I and a capital: the syntax is the same.
func csharpBases(w *walker, n node) route {
	for base := range n.Children() {
		kind := Extend
		if name := base.Text(); len(name) > 1 && name[0] == 'I' && isCapitalized(name[1:]) && !n.Parent().Is("interface_declaration") {
			kind = Implement
		}
		w.inherit(w.owner, w.value(base), kind, base.Start())
	}
	return unknown
}

func csharpVariable(w *walker, n node) route {
	v := variableAt(n)
	kind := Variable
	v.value = n.Token("=").Next()
	if hasModifier(n.Parent().Parent(), "const") {
		kind = Const
	}
	return w.defineVariable(v, kind)
}

func csharpMember(w *walker, n node) route {
	receiver := w.self
	switch n.First().Text() {
	case "this":
	case "base":
		receiver = super(w, n)
	default:
		receiver = w.value(n.First())
	}
	return w.step(receiver, w.plainName(n.Tail()))
}

// csharpUsing makes "global using" a Reexport: the other files of the project get it too.
func csharpUsing(w *walker, n node) route {
	i := Import{Path: dotted(n.Tail().Text()), Names: []Binding{{Name: Everything}}}
	if n.Has("=") {
		i.Names[0] = Binding{Whole, n.Field("name").Text()}
	}
	if n.Has("global") {
		i.Kind = Reexport
	}
	w.addImport(i, span{n.Start(), n.End()})
	return unknown
}
