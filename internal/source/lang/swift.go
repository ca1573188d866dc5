package lang

import "cairn/internal/source/lang/syntax"

// Swift's files share a module without importing each other, so it gets symbols and measures but no references.
var swift = &table{
	grammar:            syntax.Swift,
	rules:              swiftRules,
	comments:           "comment multiline_comment",
	literals:           "line_string_literal multi_line_string_literal raw_string_literal regex_literal",
	optionalSemicolons: true,
	resultField:        "return_type",
	keywords:           "func=function class=class struct=type enum=enum protocol=interface",
	exported: func(_ *walker, n node, _ string) bool {
		return !hasModifier(n, "private") && !hasModifier(n, "fileprivate")
	},
}

func swiftRules() rules {
	return rules{
		"class_declaration":     swiftType,
		"protocol_declaration":  typeDefinition(Interface),
		"typealias_declaration": typeDefinition(Type),
		"function_declaration init_declaration protocol_function_declaration": functionDefinition,
		"property_declaration": swiftProperty,
		"lambda_literal":       closure,
		"statements":           localBlock,
		"parameter":            func(w *walker, _ node) route { w.parameter(true); return unknown },
		"import_declaration":   swiftImport,

		"if_statement":     conditional,
		"switch_statement": selection,
		"switch_entry":     caseLabel,
		"catch_block":      counted(IdiomCatch, branch),
		"guard_statement for_statement while_statement repeat_while_statement ternary_expression": branch,
		"conjunction_expression disjunction_expression":                                           operation,
	}
}

func swiftType(w *walker, n node) route {
	switch n.Field("declaration_kind").Text() {
	case "struct":
		return typeDefinition(Type)(w, n)
	case "enum":
		return typeDefinition(Enum)(w, n)
	case "extension":
		outer := w.place
		w.enterType(dotted(n.Field("name").Text()))
		w.use(n.Field("body"))
		w.place = outer
		return unknown
	}
	return typeDefinition(Class)(w, n)
}

func swiftProperty(w *walker, n node) route {
	v := variable{n, n.Field("name").Head(), n.None(), n.Field("value")}
	if !w.inType && hasModifier(n, "let") {
		return w.defineVariable(v, Const)
	}
	return w.defineVariable(v, Variable)
}

func swiftImport(w *walker, n node) route {
	w.addImport(Import{Path: dotted(n.Tail().Text()), Kind: Searched}, span{n.Start(), n.End()})
	return unknown
}
