package lang

import (
	"path"
	"strings"

	"cairn/internal/source/lang/syntax"
)

// TypeScript's grammar extends JavaScript's, so one set of rules serves all three.
var (
	javascript = scriptTable(syntax.JavaScript, nil)
	typescript = scriptTable(syntax.TypeScript, func(text string) string { return separateSignatures(hideNewerTypeScript(text)) })
	tsx        = scriptTable(syntax.TSX, hideNewerTypeScript)
)

func scriptTable(grammar func() *syntax.Grammar, prepare func(string) string) *table {
	return &table{
		grammar:            grammar,
		prepare:            prepare,
		rules:              scriptRules,
		comments:           "comment html_comment hash_bang_line",
		literals:           "string template_string template_literal_type regex",
		prose:              "jsx_text",
		optionalSemicolons: true,
		separateFunctions:  true,
		hoisted:            scriptHoisted,
		resultField:        "return_type",
		wrappers: []string{
			"export_statement", "ambient_declaration", "lexical_declaration", "variable_declaration", "expression_statement",
		},
		keywords:    "function=function class=class interface=interface enum=enum",
		bareMethods: true,
		exported:    scriptExported,
		finish:      applyScriptExports,
	}
}

func scriptRules() rules {
	return rules{
		"function_declaration generator_function_declaration function_signature": scriptFunction,
		"method_definition method_signature abstract_method_signature":           scriptMethod,
		"function_expression generator_function arrow_function":                  scriptClosure,
		"class_declaration abstract_class_declaration":                           typeDefinition(Class),
		"class":                  func(w *walker, n node) route { return w.scriptClass(n, n, "") },
		"interface_declaration":  typeDefinition(Interface),
		"enum_declaration":       typeDefinition(Enum),
		"type_alias_declaration": scriptAlias,
		"internal_module module": scriptNamespace,
		"class_heritage":         scriptHeritage,
		"extends_type_clause":    bases(Extend),
		"implements_clause":      bases(Implement),
		"variable_declarator field_definition public_field_definition property_signature": scriptVariable,
		"assignment_expression": scriptAssignment,
		"object":                scriptObject,
		"statement_block":       scriptBlock,
		"class_static_block":    closure,
		"type_parameter":        typeParameter,
		"decorator":             decorator(descendants),
		"import_statement":      scriptImport,
		"export_statement":      scriptExport,
		"function_type constructor_type call_signature construct_signature": scriptClosure,

		"identifier type_identifier shorthand_property_identifier": identifier,
		"nested_identifier nested_type_identifier":                 member,
		"member_expression":    optionalChain(member),
		"this this_type":       this,
		"super":                super,
		"call_expression":      optionalChain(scriptCall),
		"new_expression":       instantiate("constructor"),
		"subscript_expression": optionalChain(element),
		"await_expression":     counted(IdiomAwait, first),
		"as_expression":        scriptCast,
		"array_type":           many,
		"union_type":           union,
		"generic_type":         generic("Promise Readonly Partial Required NonNullable", "Array ReadonlyArray Set Iterable"),
		"jsx_opening_element jsx_self_closing_element": jsxElement,
		"jsx_closing_element":                          skip,
		"parenthesized_expression non_null_expression satisfies_expression type_annotation parenthesized_type readonly_type": first,

		"if_statement":     conditional,
		"for_in_statement": forEach("left", "right"),
		"switch_statement": selection,
		"catch_clause":     counted(IdiomCatch, withScope(scriptCatch)),
		"throw_statement":  counted(IdiomThrow, descendants),
		"switch_case":      choice,
		"for_statement while_statement do_statement ternary_expression": branch,
		"binary_expression":                  operation,
		"augmented_assignment_expression":    scriptCompoundAssignment,
		"break_statement continue_statement": labelledJump("statement_identifier"),
	}
}

func isScriptFunction(n node) bool {
	return n.Is("arrow_function", "function_expression", "generator_function")
}

// unwrapValue looks through parentheses and casts.
func unwrapValue(n node) node {
	for n.Is("parenthesized_expression", "as_expression", "satisfies_expression") {
		n = n.Head()
	}
	return n
}

// scriptExported knows about members; whether anything else is exported shows only after the walk.
func scriptExported(w *walker, n node, name string) bool {
	if !w.inType {
		return w.owner != "" && (n.Parent().Is("export_statement") || n.Parent().Parent().Is("export_statement"))
	}
	return name[0] != '#' && name[0] != '_' && !hasModifier(n, "private")
}

// scriptBlock hoists the block's functions, classes and constants, which hide outer names even above their own line.
func scriptBlock(w *walker, n node) route {
	defer w.closeScope(w.openScope())
	for child := n.First(); w.local && child.Exists(); child = child.Next() {
		if child.Is("function_declaration", "generator_function_declaration", "class_declaration") {
			w.bind(child.Field("name").Text(), unknown)
		} else if child.Is("lexical_declaration") {
			for _, name := range appendDeclared(nil, child) {
				w.bind(name, unknown)
			}
		}
	}
	return w.children(n)
}

// scriptFunction treats a capitalized function as a constructor, whose "this" is its own instance.
func scriptFunction(w *walker, n node) route {
	outer := w.self
	f := w.functionAt(n)
	w.self = unknown
	if !w.local && isCapitalized(f.name) {
		w.self = w.global(qualify(w.owner, f.name))
	}
	w.defineFunction(f)
	w.self = outer
	return unknown
}

func scriptMethod(w *walker, n node) route {
	f := w.functionAt(n)
	f.name = propertyName(n.Field("name"))
	return w.defineFunction(f)
}

// propertyName is the name of a key, or "" if it is computed or is not a plain word.
func propertyName(key node) string {
	name := key.Text()
	if key.Is("string") {
		name = stringValue(key)
	}
	if key.Is("property_identifier", "private_property_identifier") || dotted(name) == name && !strings.Contains(name, ".") {
		return name
	}
	return ""
}

func scriptClosure(w *walker, n node) route {
	defer w.closeScope(w.openScope())
	if !w.local && isModuleWrapper(n) {
		w.bindPattern(n.Field("parameters"), unknown)
		w.children(n.Field("body"))
		return unknown
	}
	outer := w.self
	f := w.functionAt(n)
	if !n.Is("arrow_function") {
		w.self = unknown
	}
	if f.name != "" {
		w.bind(f.name, unknown)
	} else if parent := n.Parent(); n.Role() == "value" || n.Role() == "right" {
		f.name = lastName(dotted(parent.Head().Text()))
	}
	w.walkFunction(f, "")
	w.self = outer
	return unknown
}

// isModuleWrapper recognizes the function around an old-style module: one that is called at
// once, or handed to such a function or to "define". What it declares is the file's top level.
func isModuleWrapper(n node) bool {
	parent := n.Parent()
	for parent.Is("parenthesized_expression") {
		parent = parent.Parent()
	}
	if parent.Is("arguments") {
		callee := unwrapValue(parent.Parent().Head())
		return isScriptFunction(callee) || callee.Text() == "define"
	}
	return n.Field("body").Is("statement_block") &&
		(parent.Is("call_expression") || parent.Is("member_expression") && parent.Tail().Text() == "call")
}

func (w *walker) scriptClass(holder, n node, name string) route {
	w.defineType(holder, n, name, Class, func() { w.childrenBut(n, n.Field("name")) })
	return unknown
}

func scriptHeritage(w *walker, n node) route {
	extends := n.Child("extends_clause")
	if n.Has("extends") {
		extends = n
	}
	if base := lastName(extends.Head().Text()); w.owner != "" && w.current != TopLevel &&
		(base == "Component" || base == "PureComponent") && strings.Contains(n.Parent().Text(), "render") {
		w.facts.Symbols[w.current].Kind = Component
	}
	bases(Extend)(w, extends)
	w.use(n.Child("implements_clause"))
	return unknown
}

func scriptAlias(w *walker, n node) route {
	value := n.Field("value")
	w.defineType(n, n, n.Field("name").Text(), Type, func() {
		w.use(n.Field("type_parameters"))
		w.local = w.local || !value.Is("object_type")
		if w.owner != "" {
			w.declareType(w.owner, w.use(value))
		} else {
			w.use(value)
		}
	})
	return unknown
}

func scriptNamespace(w *walker, n node) route {
	if name := n.Field("name"); !name.Is("string") {
		return w.defineModule(n, name.Text(), n.Field("body"))
	}
	w.use(n.Field("body"))
	return unknown
}

func scriptCatch(w *walker, n node) route {
	w.bindPattern(n.Field("parameter"), unknown)
	return branch(w, n)
}

// optionalChain counts "?." as a path.
func optionalChain(r rule) rule {
	return func(w *walker, n node) route {
		if n.First().Next().Text() == "?." {
			w.path()
		}
		return r(w, n)
	}
}

func scriptCast(w *walker, n node) route {
	if n.Has("const") {
		return first(w, n)
	}
	return last(w, n)
}

func scriptCompoundAssignment(w *walker, n node) route {
	if n.Has("||=") || n.Has("&&=") || n.Has("??=") {
		w.path()
	}
	return w.children(n)
}

func scriptCall(w *walker, n node) route {
	if alias := w.importCall(n, nil); alias != "" {
		return w.global(alias)
	}
	if name := n.Head().Field("property").Text(); name == "then" || name == "catch" {
		w.idiom(IdiomPromiseChain)
	}
	return call(w, n)
}

// jsxElement counts a component's tag as a call, and makes the function around it a component.
func jsxElement(w *walker, n node) route {
	if w.current != TopLevel && w.measuring != 0 {
		s := &w.facts.Symbols[w.current]
		if (s.Kind == Function || s.Kind == Const) && (isCapitalized(s.Name) && !isUpperCase(s.Name) || s.Name == Default) {
			s.Kind = Component
		}
	}
	name := n.Field("name")
	if !name.IsLeaf() || isCapitalized(name.Text()) && !w.isLocal(name.Text()) {
		w.refer(w.value(name), Call, name.Start())
	}
	w.childrenBut(n, name)
	return unknown
}

// extractTypeScript reads TypeScript, which has a grammar of its own for files with JSX.
func extractTypeScript(c *collector) error {
	if strings.EqualFold(path.Ext(c.file), ".tsx") {
		return tsx.extract(c)
	}
	return typescript.extract(c)
}
