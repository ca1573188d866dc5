package symbol

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cairn/internal/analysis/graph"
	"cairn/internal/analysis/graph/routes"
	"cairn/internal/project/render"
	"cairn/internal/source/lang/facts"
)

const (
	// shownBytes is how much of a source line the text shows.
	shownBytes = 140
	// numbersInLine is how many line numbers of one file it lists past the limit.
	numbersInLine = 12
)

// Text implements render.Result.
func (a *Result) Text() string {
	var out strings.Builder
	for i, d := range a.Definitions {
		if a.listOnly {
			fmt.Fprintf(&out, "%s [%s]\n", d.At(d.Path), render.Count(len(d.References), "reference"))
		} else {
			out.WriteString(d.At(d.Path) + "\n")
		}
		if d.Code != nil {
			out.WriteString(d.Code.Numbered())
		}
		// Overloads, and a prototype and its function, often share all their references.
		next := a.Definitions[i+1:]
		if !a.listOnly && (len(next) == 0 || next[0].Name != d.Name ||
			!slices.Equal(next[0].References, d.References) ||
			next[0].Path != d.Path && (len(d.References) == 0 || len(d.Callees) > 0)) {
			a.writeDefinition(&out, d)
		}
	}
	if a.Omitted > 0 {
		fmt.Fprintf(&out, "... and %s; name one as Type.method or PATH#NAME, or give --limit 0\n",
			render.Count(a.Omitted, "more definition"))
	}
	if !a.listOnly {
		a.writeUnbound(&out)
	}
	return out.String()
}

func (a *Result) writeDefinition(out *strings.Builder, d Definition) {
	a.writeList(out, "overrides or implements, so calls of these may run it", render.Map(d.Overrides, Related.String))
	title := "overridden or implemented by"
	if d.Kind != string(facts.Method) {
		title = "subtypes"
	}
	a.writeList(out, title, render.Map(d.Implementations, Related.String))
	for _, r := range d.Routes {
		if r.Handler.Path == d.Path || r.Method != routes.RPC {
			fmt.Fprintf(out, "  handles %s\n", render.Visible(r.Method+" "+r.Pattern))
		} else {
			fmt.Fprintf(out, "  is handled by %s\n", r.Handler)
		}
		render.WriteList(out, "    ", render.Map(r.Clients, Site.String), a.limit)
	}
	switch {
	case len(d.References) > 0:
		fmt.Fprintf(out, "  references (%d):\n", len(d.References))
		a.writeLines(out, "    ", referenceLines(d.References))
	case len(d.Overrides)+len(d.Routes)+len(a.Unread) > 0 ||
		len(a.Unbound) > 0 && a.Unbound[0].sort < graph.InComment:
		out.WriteString("  no bound references\n")
	default:
		out.WriteString("  no callers, and no other use of the name\n")
	}
	a.writeList(out, "callees", render.Map(d.Callees, Site.String))
}

func (a *Result) writeUnbound(out *strings.Builder) {
	var lines []listedLine
	var counts [graph.Namesake + 1]int
	for _, u := range a.Unbound {
		if counts[u.sort]++; u.sort < graph.InComment || a.limit == 0 {
			line := listedLine{path: u.Path, line: u.Line, text: u.Text}
			if u.sort != graph.InCode && u.sort != graph.InText {
				line.label = u.Kind
			}
			lines = append(lines, line)
		}
	}
	if len(lines) > 0 {
		fmt.Fprintf(out, "unbound lines with the name (%d):\n", len(lines))
		a.writeLines(out, "  ", lines)
	}
	var counted []string
	if n := counts[graph.InComment]; n > 0 {
		counted = append(counted, render.Count(n, "line")+" of comments")
	}
	if n := counts[graph.Namesake]; n > 0 {
		counted = append(counted, render.Count(n, "line")+" of other symbols")
	}
	if counted != nil && a.limit != 0 {
		fmt.Fprintf(out, "the name is also on %s (--limit 0 shows them)\n", strings.Join(counted, " and "))
	}
	if len(a.Unread) > 0 {
		fmt.Fprintf(out, "not searched, being too large or unreadable: %s\n", render.Some(a.Unread, 3))
	}
}

// listedLine is a line of a file in a list that is grouped by file.
type listedLine struct {
	path  string
	line  int
	label string
	text  sourceLine
	// minor lines give way to the others in a list that is cut.
	minor bool
}

func referenceLines(references []Reference) (lines []listedLine) {
	for i, r := range references {
		line := listedLine{path: r.Path, line: r.Line, label: r.Kind, text: r.Text, minor: r.Kind == "import"}
		if i > 0 && references[i-1].Path == r.Path && references[i-1].Line == r.Line {
			line.label = references[i-1].Kind + ", " + r.Kind
			lines = lines[:len(lines)-1]
		}
		if r.In != "" {
			line.label += " in " + render.Visible(r.In)
		}
		lines = append(lines, line)
	}
	return lines
}

// writeLines shows lines under their files up to the limit, and of the rest only the numbers.
func (a *Result) writeLines(out *strings.Builder, indent string, lines []listedLine) {
	var rest []listedLine
	cut := a.limit != 0 && len(lines) > a.limit
	shown := 0
	file := ""
	for _, l := range lines {
		if cut && (l.minor || shown == a.limit) {
			rest = append(rest, l)
			continue
		}
		if shown++; l.path != file {
			file = l.path
			out.WriteString(indent + render.Path(file) + "\n")
		}
		head := strings.TrimSpace(strconv.Itoa(l.line) + " " + l.label)
		fmt.Fprintf(out, "%s  %s: %s\n", indent, head, render.Shorten(l.text.String(), shownBytes))
	}
	if rest != nil {
		fmt.Fprintf(out, "%s%s (--limit 0 shows their text):\n", indent, render.Count(len(rest), "more line"))
		render.WriteList(out, indent+"  ", numbersByFile(rest), a.limit)
	}
}

func numbersByFile(lines []listedLine) (files []string) {
	for len(lines) > 0 {
		count := 1
		for count < len(lines) && lines[count].path == lines[0].path {
			count++
		}
		listed, more := render.First(lines[:count], numbersInLine)
		numbers := render.Map(listed, func(l listedLine) string { return strconv.Itoa(l.line) })
		text := render.Path(lines[0].path) + ":" + strings.Join(numbers, ",")
		if more > 0 {
			text += fmt.Sprintf(" and %d more", more)
		}
		files = append(files, text)
		lines = lines[count:]
	}
	return files
}

func (a *Result) writeList(out *strings.Builder, title string, lines []string) {
	if len(lines) > 0 {
		fmt.Fprintf(out, "  %s (%d):\n", title, len(lines))
		render.WriteList(out, "    ", lines, a.limit)
	}
}

func (r Related) String() string {
	text := fmt.Sprintf("%s:%d %s", render.Path(r.Path), r.Line, render.Visible(r.Name))
	if r.Structural {
		text += " (by its members alone)"
	}
	return text
}

func (s Site) String() string {
	text := strings.TrimSpace(fmt.Sprintf("%s:%d %s", render.Path(s.Path), s.Line, render.Visible(s.Name)))
	if s.Kind != facts.Call.String() {
		text += " (" + s.Kind + ")"
	}
	return text
}
