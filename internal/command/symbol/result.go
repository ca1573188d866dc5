package symbol

import (
	"fmt"
	"strings"

	"cairn/internal/analysis/graph"
	"cairn/internal/project/render"
	"cairn/internal/source/lang/facts"
)

// Site is the other end of a reference. Name is "" for code outside every symbol.
type Site struct {
	Path string `json:"path"`
	Name string `json:"name"`
	Line int    `json:"line"`
	// Kind is calls, instantiates, extends, implements or uses.
	Kind string `json:"kind"`
}

func siteOf(s graph.Site) Site { return Site{s.Path, s.Name, s.Line, s.Kind.String()} }

func (s Site) String() string {
	text := strings.TrimSpace(fmt.Sprintf("%s:%d %s", render.Path(s.Path), s.Line, render.Visible(s.Name)))
	if s.Kind != facts.Call.String() {
		text += " (" + s.Kind + ")"
	}
	return text
}

// Definition is a symbol and its references.
type Definition struct {
	Path string `json:"path"`
	render.Symbol
	Callers []Site `json:"callers"`
	Callees []Site `json:"callees"`
	// Uses name the symbol without calling it: as a type, or as a value.
	Uses []Site `json:"uses"`
	// Possible are calls of the method's name on a receiver of unknown type. They are not edges.
	Possible []Site `json:"possible_callers"`
	// Unsearched counts the files that were not searched for Possible.
	Unsearched int `json:"possible_callers_unsearched_files,omitempty"`
}

// Result is the result of symbol.
type Result struct {
	Definitions []Definition `json:"definitions"`
	// Omitted counts the definitions beyond the limit.
	Omitted int `json:"omitted"`
	// Limit bounds each list in the text; 0 is none.
	Limit int `json:"-"`
}

// Text implements render.Result.
func (a *Result) Text() string {
	var out strings.Builder
	for i, d := range a.Definitions {
		out.WriteString(d.At(d.Path) + "\n")
		if next := a.Definitions[i+1:]; len(next) > 0 && next[0].Path == d.Path && next[0].Name == d.Name {
			continue // Overloads share their references.
		}
		if len(d.Callers)+len(d.Uses) == 0 {
			out.WriteString("  no known callers\n")
		}
		a.writeSites(&out, "callers", d.Callers)
		a.writeSites(&out, "uses", d.Uses)
		a.writeSites(&out, "possible callers, receiver's type unknown", d.Possible)
		if d.Unsearched > 0 {
			fmt.Fprintf(&out, "  %s not searched for possible callers\n", render.Count(d.Unsearched, "distant file"))
		}
		a.writeSites(&out, "callees", d.Callees)
	}
	if a.Omitted > 0 {
		fmt.Fprintf(&out, "... and %s; name one as Type.method or PATH#NAME, or give --limit 0\n",
			render.Count(a.Omitted, "more definition"))
	}
	return out.String()
}

func (a *Result) writeSites(out *strings.Builder, title string, sites []Site) {
	if len(sites) == 0 {
		return
	}
	lines := make([]string, len(sites))
	for i, site := range sites {
		lines[i] = strings.TrimSuffix(site.String(), " (uses)")
	}
	fmt.Fprintf(out, "  %s (%d):\n", title, len(sites))
	render.WriteList(out, "    ", lines, a.Limit)
}
