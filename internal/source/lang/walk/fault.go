package walk

import "strings"

// Fault is where a parser first failed.
type Fault struct {
	// Line is 0 if it did not.
	Line int
	// Certain is set if the text cannot be valid code that the grammar does not know.
	Certain bool
}

// findFault reads a tree that has errors. Whatever a grammar lacks, the brackets of valid code pair up.
func (w *Walker) findFault(root Node) {
	open := map[byte]int{}
	root.Walk(func(n Node) bool {
		isMissing := n.IsLeaf() && n.Start() == n.End() && n != root
		if w.Fault.Line == 0 && (n.Is("ERROR") || isMissing && strings.ContainsAny(n.Kind(), ";)]}")) {
			w.Fault.Line = w.Line(n.Start())
		}
		if kind := n.Kind(); n.IsLeaf() && !isMissing && kind != "" {
			open[kind[len(kind)-1]]++
		}
		return true
	})
	w.Fault.Line = max(w.Fault.Line, 1)
	w.Fault.Certain = open['('] != open[')'] || open['['] != open[']'] || open['{'] != open['}']
}
