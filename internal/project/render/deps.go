package render

import (
	"fmt"
	"strconv"
	"strings"

	"cairn/internal/analysis/graph"
	"cairn/internal/index"
)

// Edge is one file's dependency on another.
type Edge struct {
	From     string `json:"from"`
	To       string `json:"to"`
	Type     string `json:"type"`
	TypeOnly bool   `json:"type_only"`
	Line     int    `json:"line"`
}

// EdgesOf converts the graph's edges. The list is never nil.
func EdgesOf(edges []graph.Edge) []Edge {
	converted := make([]Edge, len(edges))
	for i, e := range edges {
		converted[i] = Edge{e.From, e.To, string(e.Type), e.TypeOnly, e.Line}
	}
	return converted
}

// The drawings that Deps can be printed as.
const (
	DOT     = "dot"
	Mermaid = "mermaid"
)

// Deps is the answer of deps. The counts are the whole project's.
type Deps struct {
	Dependencies    int `json:"dependencies_inserted"`
	External        int `json:"external_skipped"`
	UnresolvedCount int `json:"unresolved_count"`
	BoundCalls      int `json:"calls_bound"`
	OpenCalls       int `json:"calls_unbound"`
	// Edges and Unresolved are nil unless a path or the list was asked for.
	Edges      []Edge             `json:"edges,omitzero"`
	Unresolved []index.Unresolved `json:"unresolved,omitzero"`
	// Drawing is the edges in the format that was asked for.
	Drawing string `json:"drawing,omitempty"`
	// File is set when the edges are those of one file.
	File string `json:"-"`
}

// Text implements Answer.
func (a *Deps) Text() string {
	var out strings.Builder
	switch {
	case a.Drawing != "":
		return a.Drawing
	case a.Edges == nil:
		fmt.Fprintf(&out, "%s between files; %s of outside packages; %d unresolved\n", Count(a.Dependencies, "edge"), Count(a.External, "import"), a.UnresolvedCount)
		fmt.Fprintf(&out, "%s bound; %d on a receiver of unknown type\n", Count(a.BoundCalls, "call"), a.OpenCalls)
		out.WriteString("give a path, or --list, to see them\n")
	case a.File != "":
		a.writeFile(&out)
	case len(a.Edges) == 0:
		out.WriteString("no edges\n")
	default:
		for _, e := range a.Edges {
			fmt.Fprintf(&out, "%s -> %s%s\n", Path(e.From), Path(e.To), e.note())
		}
	}
	if len(a.Unresolved) > 0 {
		out.WriteString("unresolved:\n")
	}
	for _, u := range a.Unresolved {
		fmt.Fprintf(&out, "  %s:%d %s\n", Path(u.Path), u.Line, Path(u.Import))
	}
	return out.String()
}

func (a *Deps) writeFile(out *strings.Builder) {
	var imports, importers []string
	for _, e := range a.Edges {
		if e.From == a.File {
			imports = append(imports, Path(e.To)+e.note())
		} else {
			importers = append(importers, fmt.Sprintf("%s:%d%s", Path(e.From), e.Line, e.note()))
		}
	}
	fmt.Fprintf(out, "%s depends on %s\n", Path(a.File), Count(len(imports), "file"))
	writeIndented(out, "  ", imports, 0)
	fmt.Fprintf(out, "used by %s\n", Count(len(importers), "file"))
	writeIndented(out, "  ", importers, 0)
}

// writeIndented writes the first limit lines, or all for a limit of 0, and counts the rest.
func writeIndented(out *strings.Builder, indent string, lines []string, limit int) {
	for i, line := range lines {
		if i == limit && limit > 0 {
			fmt.Fprintf(out, "%s... and %d more (--limit 0 shows all)\n", indent, len(lines)-limit)
			return
		}
		out.WriteString(indent + line + "\n")
	}
}

func (e Edge) note() string {
	var notes []string
	if e.Type != string(index.Import) {
		notes = append(notes, strings.ReplaceAll(strings.Replace(e.Type, "re_", "re-", 1), "_", " "))
	}
	if e.TypeOnly {
		notes = append(notes, "type only")
	}
	if notes == nil {
		return ""
	}
	return " (" + strings.Join(notes, ", ") + ")"
}

// Draw writes edges for Graphviz or Mermaid. A type-only edge is dashed.
func Draw(edges []Edge, format string) string {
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
	for _, r := range Visible(path) {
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
		fmt.Fprintf(&out, "  \"%s\" -> \"%s\"%s;\n", quote.Replace(Visible(e.From)), quote.Replace(Visible(e.To)), style)
	}
	return out.String() + "}\n"
}
