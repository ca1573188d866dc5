package context

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cairn/internal/analysis/graph"
	"cairn/internal/analysis/rank"
	"cairn/internal/index"
	"cairn/internal/project"
	"cairn/internal/project/render"
	"cairn/internal/source/files"
)

// The first file is traced, and up to tracedFiles in all if they have tracedScore or more.
const (
	tracedFiles = 2
	tracedScore = 0.2
	// callerFiles is how many files are searched for callers.
	callerFiles = 4
)

// trace finds the callers, the imports and the related files of the likeliest files.
func trace(s *project.Snapshot, files []File) (err error) {
	listed := func(path string) bool {
		return slices.ContainsFunc(files, func(file File) bool { return file.Path == path })
	}
	for i := range files[:min(len(files), tracedFiles)] {
		file := &files[i]
		if i > 0 && file.Score < tracedScore {
			break
		}
		if err := addCallers(s.Graph, file); err != nil {
			return err
		}
		imports, err := s.Graph.Imports(file.Path)
		if err != nil {
			return err
		}
		// Imports that match the task too come first, then those that it takes most from.
		slices.SortStableFunc(imports, func(a, b graph.Edge) int {
			return cmp.Or(trueFirst(listed(a.To), listed(b.To)), len(b.Names)-len(a.Names))
		})
		for _, edge := range imports {
			file.Imports = append(file.Imports, edge.To)
		}
		file.Related, err = related(s, file)
		if err != nil {
			return err
		}
	}
	return nil
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

func addCallers(g *graph.Graph, file *File) error {
	if len(file.Symbols) == 0 {
		return nil
	}
	name := file.Symbols[0].Name
	sites, skipped, err := g.NearestCallers(graph.Symbol{Path: file.Path, Name: name}, callerFiles)
	for _, site := range sites {
		file.Callers = append(file.Callers, Caller{Path: site.Path, Name: site.Name, Line: site.Line, Of: name})
	}
	file.MoreCallers = skipped > 0
	return err
}

// related returns the source files of the same folder that change with a file or use it.
func related(s *project.Snapshot, file *File) (related []string, err error) {
	note := func(path string) {
		other := s.Index.File(path)
		if other != nil && other.Category == files.Source && files.Dir(path) == files.Dir(file.Path) &&
			!slices.Contains(related, path) {
			related = append(related, path)
		}
	}
	for _, partner := range s.History.Partners([]string{file.Path}) {
		note(partner.Path)
	}
	importers, err := s.Graph.Importers(file.Path)
	for _, edge := range importers {
		note(edge.From)
	}
	return related, err
}

// importersIn tells the ranker which files use one, be it through a re-export.
func importersIn(x *index.Index) rank.Importers {
	return func(file string) (paths []string, err error) {
		edges, err := x.EdgesTo(file)
		for _, edge := range edges {
			paths = append(paths, edge.From)
		}
		return paths, err
	}
}

// Trace is the code around a located file: what point-trace adds to its likeliest files.
type Trace struct {
	// Callers are those of the file's best symbol. MoreCallers is set when not every file was searched.
	Callers     []Caller `json:"callers,omitempty"`
	MoreCallers bool     `json:"-"`
	Imports     []string `json:"imports,omitempty"`
	// Related are files of the same folder that use it or change with it.
	Related []string `json:"related,omitempty"`
}

// Caller is a place that refers to the symbol Of.
type Caller struct {
	Path string `json:"path"`
	Name string `json:"name"`
	Line int    `json:"line"`
	Of   string `json:"of"`
}

// tracedItems is how many of each kind of neighbour a traced file shows.
const tracedItems = 5

func (a *Result) draftTrace(d *render.Draft, head *render.Line, trace Trace, position int) {
	priority := priorityDetails + render.Fraction(2+3*position)
	if len(trace.Callers) > 0 {
		label := "  callers of " + render.Visible(trace.Callers[0].Of) + ":"
		if trace.MoreCallers || len(trace.Callers) > tracedItems {
			label = "  nearest " + label[2:len(label)-1] + " (cairn symbol lists all):"
		}
		heading := d.Heading(head, label)
		for i, caller := range trace.Callers[:min(len(trace.Callers), tracedItems)] {
			text := strings.TrimRight(fmt.Sprintf("    %s:%d %s", render.Path(caller.Path), caller.Line,
				render.Visible(caller.Name)), " ")
			d.Add(render.Line{
				Text: text, Priority: priority + render.Fraction(i), Under: heading, Kind: "callers",
				Keep: func() { a.last().Callers = append(a.last().Callers, caller) },
			})
		}
	}
	if len(trace.Imports) > 0 {
		d.Add(render.Line{
			Text: "  imports: " + render.Some(trace.Imports, tracedItems), Priority: priority + 0.1, Under: head,
			Kind: "import_lists", Keep: func() {
				a.last().Imports = trace.Imports[:min(len(trace.Imports), tracedItems)]
			},
		})
	}
	if len(trace.Related) > 0 {
		d.Add(render.Line{
			Text: "  related in its folder: " + render.Some(trace.Related, tracedItems), Priority: priority + 0.1,
			Under: head, Kind: "related_lists", Keep: func() {
				a.last().Related = trace.Related[:min(len(trace.Related), tracedItems)]
			},
		})
	}
}
