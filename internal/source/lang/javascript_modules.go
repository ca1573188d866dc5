package lang

import (
	"strconv"
	"strings"
)

func scriptImport(w *walker, n node) route {
	source := n.Field("source")
	i := Import{TypeOnly: n.Has("type")}
	if clause := n.Child("import_require_clause"); clause.Exists() {
		i.Required = true
		source = clause.Field("source")
		i.Names = []Binding{{Whole, clause.Head().Text()}}
	}
	clause := n.Child("import_clause")
	for child := range clause.Children() {
		switch child.Kind() {
		case "identifier":
			i.Names = append(i.Names, Binding{Default, child.Text()})
		case "namespace_import":
			i.Names = append(i.Names, Binding{Whole, child.Head().Text()})
		case "named_imports":
			names, allTypes := specifiers(child)
			i.TypeOnly = i.TypeOnly || allTypes && len(i.Names) == 0
			i.Names = append(i.Names, names...)
		}
	}
	i.Path = stringValue(source)
	if i.Path != "" {
		w.addImport(i, span{n.Start(), n.End()})
	}
	return unknown
}

// specifiers reads "{ a, type b as c }".
func specifiers(list node) (names []Binding, allTypes bool) {
	allTypes = list.Head().Exists()
	for s := range list.Children() {
		name := s.Field("name")
		names = append(names, Binding{stringValue(name), stringValue(s.Field("alias").Or(name))})
		allTypes = allTypes && s.Has("type")
	}
	return names, allTypes
}

func scriptExport(w *walker, n node) route {
	names, allTypes := specifiers(n.Child("export_clause"))
	declaration := n.Field("declaration")
	switch source := n.Field("source"); {
	case source.Exists():
		if alias := n.Child("namespace_export"); alias.Exists() {
			names = []Binding{{Whole, alias.Head().Text()}}
		} else if n.Has("*") {
			names = []Binding{{Name: Everything}}
		}
		typeOnly := allTypes || strings.HasPrefix(w.text[n.Start():], "export type")
		w.addImport(Import{Path: stringValue(source), Kind: Reexport, TypeOnly: typeOnly, Names: names}, span{n.Start(), n.End()})
	case declaration.Exists():
		w.exportDeclaration(n)
	case n.Field("value").Exists() || n.Has("="):
		w.exportDefault(n, n.Field("value").Or(n.Tail()), n.Has("="))
	default:
		for _, b := range names {
			w.addExport(b.Name, b.Alias)
		}
	}
	return unknown
}

func (w *walker) exportDeclaration(n node) {
	first := len(w.facts.Symbols)
	w.children(n)
	for _, s := range w.facts.Symbols[first:] {
		switch {
		case strings.Contains(s.Name, "."):
		case n.Has("default"):
			w.addExport(s.Name, Default)
		default:
			w.addExport(s.Name, s.Name)
		}
	}
}

func applyScriptExports(w *walker) {
	exported := map[string]bool{}
	for _, b := range w.facts.Exports {
		exported[b.Name] = true
	}
	for i, s := range w.facts.Symbols {
		w.facts.Symbols[i].Exported = s.Exported || exported[s.Name]
	}
}

// isRequire recognizes require("x") and import("x") with a fixed name.
func isRequire(n node) bool {
	callee := n.Head()
	argument := n.Tail().Head()
	return (callee.Text() == "require" || callee.Is("import")) && n.Is("call_expression") &&
		(argument.Is("string") || argument.Is("template_string") && !argument.Child("template_substitution").Exists())
}

// importCall records n if it is a require or a dynamic import. Without names to bind, the module
// gets an alias that no source could use, which is returned.
func (w *walker) importCall(n node, names []Binding) (alias string) {
	if !isRequire(n) || w.measuring != 0 && w.isLocal("require") { // The latter is a bundle's own loader.
		return ""
	}
	i := Import{Path: stringValue(n.Tail().Head()), Names: names, Required: !n.Head().Is("import")}
	alias = "@" + strconv.Itoa(len(w.facts.Imports))
	if names == nil {
		i.Names = []Binding{{Whole, alias}}
	}
	if w.measuring != 0 || n.Head().Is("import") {
		i.Kind = Deferred
	}
	outer := n.Parent()
	for outer.Is("member_expression") {
		outer = outer.Parent()
	}
	i.TypeOnly = strings.Contains(outer.Kind(), "type")
	w.addImport(i, span{n.Start(), n.End()})
	return alias
}

// importedInto handles "const x = require(...)", "const { a, b: c } = ..." and "const a = require(...).a".
func (w *walker) importedInto(target, value node) bool {
	name := Whole
	if value.Is("member_expression") && target.IsLeaf() {
		name = value.Tail().Text()
		value = value.Head()
	}
	value = unwrapValue(value)
	if value.Is("await_expression") {
		value = value.Head()
	}
	if !isRequire(value) {
		return false
	}
	names := []Binding{}
	if target.IsLeaf() {
		names = append(names, Binding{name, target.Text()})
	}
	for child := range target.Children() {
		if alias := child.Field("value"); alias.Is("identifier") {
			names = append(names, Binding{child.Field("key").Text(), alias.Text()})
		} else if child.Is("shorthand_property_identifier_pattern") {
			names = append(names, Binding{child.Text(), child.Text()})
		}
	}
	if w.measuring != 0 {
		w.confine(names)
	}
	w.importCall(value, names)
	w.importSpans = append(w.importSpans, span{target.Parent().Parent().Start(), value.End()})
	return true
}
