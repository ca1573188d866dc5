package lang

import (
	"strings"

	"cairn/internal/source/lang/syntax"
)

var php = &table{
	grammar:       syntax.PHP,
	rules:         phpRules,
	comments:      "comment",
	literals:      "string encapsed_string heredoc nowdoc",
	prose:         "text",
	functionScope: true,
	resultField:   "return_type",
	wrappers:      []string{"const_declaration"},
	keywords:      "function=function class=class interface=interface trait=class enum=enum",
	finish:        settleNamespaces,
	exported: func(_ *walker, n node, _ string) bool {
		return !hasModifier(n, "private") && (!n.Is("const_element") || !hasModifier(n.Parent(), "private"))
	},
}

func phpRules() rules {
	return rules{
		"class_declaration trait_declaration":                   typeDefinition(Class),
		"interface_declaration":                                 typeDefinition(Interface),
		"enum_declaration":                                      typeDefinition(Enum),
		"function_definition method_declaration":                functionDefinition,
		"anonymous_function_creation_expression arrow_function": closure,
		"base_clause use_declaration":                           bases(Extend),
		"class_interface_clause":                                bases(Implement),
		"const_element":                                         phpConstant,
		"property_element":                                      phpProperty,
		"enum_case":                                             variableDefinition(Variable),
		"assignment_expression":                                 phpAssignment,
		"declaration_list":                                      anonymousMembers,
		"namespace_definition":                                  namespaceDeclaration,
		"namespace_use_declaration":                             phpUse,
		"require_expression require_once_expression include_expression include_once_expression": phpInclude,

		"name relative_scope":        phpName,
		"qualified_name":             phpQualified,
		"variable_name":              phpVariable,
		"function_call_expression":   call,
		"scoped_call_expression":     methodCall("scope", "name"),
		"object_creation_expression": instantiate("type"),
		"argument":                   func(w *walker, n node) route { w.use(n.Tail()); return unknown },
		"union_type":                 union,
		"member_call_expression nullsafe_member_call_expression":                                      methodCall("object", "name"),
		"parenthesized_expression named_type optional_type":                                           first,
		"member_access_expression nullsafe_member_access_expression class_constant_access_expression": member,

		"if_statement":                                conditional,
		"switch_statement match_expression":           selection,
		"case_statement match_conditional_expression": choice,
		"catch_clause":                                counted(IdiomCatch, branch),
		"throw_expression":                            counted(IdiomThrow, descendants),
		"for_statement foreach_statement while_statement do_statement conditional_expression": branch,
		"binary_expression": operation,
	}
}

func phpName(w *walker, n node) route {
	switch n.Text() {
	case "self", "static":
		return w.self
	case "parent":
		return super(w, n)
	}
	return w.step(noReceiver, n.Text())
}

func phpQualified(w *walker, n node) route {
	if strings.HasPrefix(n.Text(), `\`) {
		return w.global(StepGlobal + "." + dotted(n.Text()))
	}
	return w.global(dotted(n.Text()))
}

func phpVariable(w *walker, n node) route {
	switch name := n.Text(); {
	case name == "$this":
		return w.self
	case w.isLocal(name):
		return w.lookUp(name)
	}
	return unknown
}

func phpConstant(w *walker, n node) route {
	return w.defineVariable(variable{n, n.Head(), n.None(), n.Tail()}, Const)
}

func phpProperty(w *walker, n node) route {
	w.assignMember(n.Head().Text(), w.use(n.Parent().Field("type")))
	w.childrenBut(n, n.Head())
	return unknown
}

func phpAssignment(w *walker, n node) route {
	left := n.Field("left")
	value := w.use(n.Field("right"))
	switch {
	case left.Is("variable_name"):
		w.bind(left.Text(), value)
	case left.Is("member_access_expression") && left.Head().Text() == "$this" && left.Tail().Is("name"):
		w.assignMember(left.Tail().Text(), value)
	default:
		w.use(left)
	}
	return value
}

func phpUse(w *walker, n node) route {
	prefix := n.Child("namespace_name").Text()
	for clause := range n.Child("namespace_use_group").Or(n).Children() {
		path := dotted(prefix + "." + clause.Head().Text())
		alias := lastName(path)
		if as := clause.Child("namespace_aliasing_clause"); as.Exists() {
			alias = as.Head().Text()
		}
		w.addImport(Import{Path: path, Names: []Binding{{Whole, alias}}}, span{n.Start(), n.End()})
	}
	return unknown
}

// phpInclude reads a fixed path, alone or after "__DIR__ .". It starts with "./", unlike a name.
func phpInclude(w *walker, n node) route {
	path := n.Head()
	if path.Is("parenthesized_expression") {
		path = path.Head()
	}
	if left := path.Field("left").Text(); left == "__DIR__" || left == "dirname(__FILE__)" {
		path = path.Field("right")
	}
	if file := stringValue(path); path.Is("string", "encapsed_string") && !strings.Contains(file, "$") {
		w.addImport(Import{Path: "./" + strings.TrimPrefix(file, "/"), Names: []Binding{{Name: Everything}}}, span{n.Start(), n.End()})
	}
	return unknown
}
