package deps

import (
	"fmt"
	"strconv"
	"strings"

	"cairn/internal/project/render"
)

// The drawings that Result can be printed as.
const (
	DOT     = "dot"
	Mermaid = "mermaid"
)

// draw writes edges for Graphviz or Mermaid. A type-only edge is dashed.
func draw(edges []Edge, format string) string {
	if format == DOT {
		return drawDOT(edges)
	}
	var out strings.Builder
	out.WriteString("flowchart LR\n")
	ids := map[string]string{}
	node := func(path string) string {
		if id, ok := ids[path]; ok {
			return id
		}
		ids[path] = "n" + strconv.Itoa(len(ids))
		return ids[path] + `["` + mermaidLabel(path) + `"]`
	}
	for _, e := range edges {
		arrow := " --> "
		if e.TypeOnly {
			arrow = " -.-> "
		}
		out.WriteString("  " + node(e.From) + arrow + node(e.To) + "\n")
	}
	return out.String()
}

// mermaidLabel writes as entities the characters that Mermaid would read as HTML, Markdown or its own syntax.
func mermaidLabel(path string) string {
	var out strings.Builder
	for _, r := range render.Visible(path) {
		if strings.ContainsRune("\"#&<>`*\\%;\n\t", r) || r == '_' && strings.Contains(path, "__") {
			fmt.Fprintf(&out, "#%d;", r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func drawDOT(edges []Edge) string {
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	var out strings.Builder
	out.WriteString("digraph dependencies {\n  rankdir=LR;\n  node [shape=box];\n")
	for _, e := range edges {
		style := ""
		if e.TypeOnly {
			style = " [style=dashed]"
		}
		fmt.Fprintf(&out, "  \"%s\" -> \"%s\"%s;\n", quote.Replace(render.Visible(e.From)),
			quote.Replace(render.Visible(e.To)), style)
	}
	return out.String() + "}\n"
}
