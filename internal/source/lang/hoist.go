package lang

import (
	"slices"
	"strings"
)

// A local can hide an outer name above the line that declares it. These functions find such
// locals ahead of the walk, and record nothing.

// hoist binds the names that hold in all of a function's body. Its parameters, bound since mark, stay.
func (w *walker) hoist(body node, mark int) {
	if w.table.hoisted == nil {
		return
	}
	for _, name := range w.table.hoisted(body) {
		if at, ok := w.visible[name]; !ok || at < mark {
			w.bind(name, unknown)
		}
	}
}

// appendBound appends the names that a JavaScript or Python pattern binds.
func appendBound(names []string, pattern node) []string {
	pattern.Walk(func(n node) bool {
		switch role := n.Role(); {
		case role == "right" || role == "key" || n.Is("attribute", "subscript"):
			return false
		case n.Is("identifier", "shorthand_property_identifier_pattern"):
			names = append(names, n.Text())
		}
		return true
	})
	return names
}

// appendDeclared appends the names of a "var", "let" or "const" statement.
func appendDeclared(names []string, declaration node) []string {
	for declarator := range declaration.Children() {
		names = appendBound(names, declarator.Field("name"))
	}
	return names
}

// scriptHoisted lists a function's "var" names, in whichever block they stand.
func scriptHoisted(body node) (names []string) {
	if !body.Is("statement_block") || !strings.Contains(body.Text(), "var") {
		return nil
	}
	body.Walk(func(n node) bool {
		switch n.Kind() {
		case "variable_declaration":
			names = appendDeclared(names, n)
			return false
		case "for_in_statement":
			if n.Has("var") {
				names = appendBound(names, n.Field("left"))
			}
		case "function_declaration", "generator_function_declaration", "method_definition", "class_body":
			return false
		}
		return !isScriptFunction(n)
	})
	return names
}

// pythonHoisted lists the names that a function binds anywhere, unless it declares them as another scope's.
func pythonHoisted(body node) (names []string) {
	shared := map[string]bool{}
	expressionsBind := strings.Contains(body.Text(), ":=")
	body.Walk(func(n node) bool {
		switch n.Kind() {
		case "function_definition", "class_definition":
			names = append(names, n.Field("name").Text())
			return false
		case "assignment", "for_statement", "named_expression":
			names = appendBound(names, n.Field("left").Or(n.Field("name")))
		case "as_pattern":
			names = appendBound(names, n.Tail())
		case "case_pattern":
			if name := pythonCapture(n); name != "" {
				names = append(names, name)
			}
		case "aliased_import":
			names = append(names, n.Field("alias").Text())
		case "dotted_name":
			if n.Role() == "name" && n.Parent().Is("import_from_statement") {
				names = append(names, n.Text())
			}
		case "global_statement", "nonlocal_statement":
			for name := range n.Children() {
				shared[name.Text()] = true
			}
		case "lambda":
			return false
		case "call", "attribute", "string":
			return expressionsBind
		}
		return true
	})
	return slices.DeleteFunc(names, func(name string) bool { return shared[name] })
}
