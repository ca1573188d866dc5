// Package swift reads Swift.
package swift

import (
	grammar "github.com/smacker/go-tree-sitter/swift"

	"cairn/internal/source/lang/facts"
	"cairn/internal/source/lang/treesitter"
	. "cairn/internal/source/lang/walk"
)

// Swift's files share a module without importing each other, so it gets symbols and measures but no references.
var Language = &Table{
	Grammar:            treesitter.Load(grammar.GetLanguage),
	Rules:              swiftRules,
	Comments:           "comment multiline_comment",
	Literals:           "line_string_literal multi_line_string_literal raw_string_literal regex_literal",
	OptionalSemicolons: true,
	ResultField:        "return_type",
	Keywords:           "func=function class=class struct=type enum=enum protocol=interface",
	Exported: func(_ *Walker, n Node, _ string) bool {
		return !HasModifier(n, "private") && !HasModifier(n, "fileprivate")
	},
}

func swiftRules() Rules {
	return Rules{
		"class_declaration":     swiftType,
		"protocol_declaration":  TypeDefinition(facts.Interface),
		"typealias_declaration": TypeDefinition(facts.Type),
		"property_declaration":  swiftProperty,
		"lambda_literal":        Closure,
		"statements":            LocalBlock,
		"parameter":             func(w *Walker, _ Node) AccessPath { w.CountParameter(true); return Unknown },
		"import_declaration":    swiftImport,

		"function_declaration init_declaration protocol_function_declaration": FunctionDefinition,

		"if_statement":                  Conditional,
		"switch_statement":              Selection,
		"switch_entry":                  CaseLabel,
		"catch_block":                   Counted(facts.IdiomCatch, Branch),
		"guard_statement for_statement": Branch,
		"conjunction_expression disjunction_expression": Operation,

		"while_statement repeat_while_statement ternary_expression": Branch,
	}
}

func swiftType(w *Walker, n Node) AccessPath {
	switch n.Field("declaration_kind").Text() {
	case "struct":
		return TypeDefinition(facts.Type)(w, n)
	case "enum":
		return TypeDefinition(facts.Enum)(w, n)
	case "extension":
		outer := w.Context
		w.EnterType(Dotted(n.Field("name").Text()))
		w.Use(n.Field("body"))
		w.Context = outer
		return Unknown
	}
	return TypeDefinition(facts.Class)(w, n)
}

func swiftProperty(w *Walker, n Node) AccessPath {
	v := Variable{Node: n, Target: n.Field("name").Head(), Declared: n.None(), Value: n.Field("value")}
	if !w.InType && HasModifier(n, "let") {
		return w.DefineVariable(v, facts.Const)
	}
	return w.DefineVariable(v, facts.Variable)
}

func swiftImport(w *Walker, n Node) AccessPath {
	w.AddImport(facts.Import{Path: Dotted(n.Tail().Text()), Kind: facts.Searched}, n.Span())
	return Unknown
}
