package lang

import (
	"slices"
	"strings"
)

// namespaceDeclaration is the rule of C#'s and PHP's "namespace", with or without a block.
func namespaceDeclaration(w *walker, n node) route {
	name := n.Field("name")
	body := n.Field("body")
	outer := ""
	if body.Exists() {
		outer = w.namespace
	}
	w.namespace = qualify(outer, dotted(name.Text()))
	w.setPackage(w.namespace)
	w.childrenBut(n, name, body)
	w.children(body)
	if body.Exists() {
		w.namespace = outer
	}
	return unknown
}

// settleNamespaces gives the file the namespace of its first symbol, and lists each symbol's if they differ.
func settleNamespaces(w *walker) {
	placed := w.placed
	if w.facts.Partial {
		// A syntax error may have ended a namespace early.
		placed = slices.DeleteFunc(placed, func(b Binding) bool { return b.Alias == "" })
	}
	if len(placed) == 0 {
		return
	}
	w.facts.Package = strings.Clone(placed[0].Alias)
	if slices.ContainsFunc(placed, func(b Binding) bool { return b.Alias != w.facts.Package }) {
		for _, b := range placed {
			w.facts.Namespaces = append(w.facts.Namespaces, Binding{strings.Clone(b.Name), strings.Clone(b.Alias)})
		}
	}
}
