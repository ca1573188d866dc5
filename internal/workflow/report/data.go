package report

import (
	"cmp"
	"encoding/json"
	"slices"

	"cairn/internal/analysis/health"
	"cairn/internal/analysis/memory"
	"cairn/internal/analysis/memory/cite"
	"cairn/internal/analysis/memory/document"
	"cairn/internal/command/routes"
	"cairn/internal/project/assess"
)

// Data is what the page shows. web/types.js describes it to the scripts.
type Data struct {
	Name    string         `json:"name"`
	Commit  string         `json:"commit"`
	Date    string         `json:"date"`
	Summary health.Summary `json:"summary"`
	Files   []File         `json:"files"`
	Commits []Commit       `json:"commits"`
	Modules []Module       `json:"modules"`
	// Layers start with the top one.
	Layers    []Layer        `json:"layers"`
	Links     []Link         `json:"links"`
	Cycles    []Cycle        `json:"cycles"`
	Broken    []Finding      `json:"broken"`
	FixFirst  []Finding      `json:"fixFirst"`
	Routes    []routes.Route `json:"routes"`
	Trends    []Trend        `json:"trends"`
	Decisions []Decision     `json:"decisions"`
	Progress  document.Tasks `json:"progress"`
	// Runs are the finished runs of cook, which are no tasks.
	Runs     []string             `json:"runs"`
	Slices   []memory.SliceStatus `json:"slices"`
	Warnings []string             `json:"warnings"`
	// CoverageFault and HistoryFault say why a coverage report or the metrics' history could not be used.
	CoverageFault string `json:"coverageFault"`
	HistoryFault  string `json:"historyFault"`
}

// File is one source file.
type File struct {
	Path string `json:"path"`
	// Module is a place in Modules.
	Module    int        `json:"module"`
	Lines     int        `json:"lines"`
	Risk      float64    `json:"risk"`
	Reasons   []string   `json:"reasons,omitempty"`
	Risks     []string   `json:"risks,omitempty"`
	Coverage  *float64   `json:"coverage"`
	Stale     bool       `json:"stale,omitempty"`
	Changes   int        `json:"changes"`
	Functions []Function `json:"functions,omitempty"`
	Symbols   []Symbol   `json:"symbols,omitempty"`
	Imports   []Import   `json:"imports,omitempty"`
	// Fixes are places in Commits, the newest first.
	Fixes []int `json:"fixes,omitempty"`
}

// Function is one function's metrics.
type Function assess.FunctionHealth

// MarshalJSON writes a list, since keys would be most of a large page.
func (f Function) MarshalJSON() ([]byte, error) {
	return json.Marshal([]any{f.Name, f.Line, f.Cyclomatic, f.Cognitive, f.TooComplex, f.Coverage})
}

// Symbol is the name, the line and the kind of a definition that is no Function.
type Symbol [3]any

// Import is the place in Files of what is used, the line that uses it, and its marks.
type Import [3]int

// The marks of an Import.
const (
	inCycle = 1 << iota
	breaksRule
)

// Commit is one fix.
type Commit struct {
	ID      string `json:"id"`
	Date    string `json:"date"`
	Subject string `json:"subject"`
}

// Module is a box of the diagram: a folder, or a path that a declared layer names.
type Module struct {
	Path string `json:"path"`
	// Broken is set if a file in it breaks a rule.
	Broken bool `json:"broken"`
}

// Layer holds places in Modules.
type Layer struct {
	Name    string `json:"name"`
	Modules []int  `json:"modules"`
}

// Link is one module's dependency on another. Marks has those of all its imports.
type Link struct {
	From    int `json:"from"`
	To      int `json:"to"`
	Imports int `json:"imports"`
	Marks   int `json:"marks"`
}

// Cycle is a group of files that all depend on each other, and one way round it.
type Cycle struct {
	Files int      `json:"files"`
	Loop  []string `json:"loop"`
}

// Finding is something wrong at a place.
type Finding struct {
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Text   string `json:"text"`
	Advice string `json:"advice"`
}

// Trend is one metric over time.
type Trend struct {
	Name string `json:"name"`
	Unit string `json:"unit"`
	// Good is 1 if more is better, -1 if less is, and 0 if neither. A change within Band is none.
	Good   int       `json:"good"`
	Band   float64   `json:"band"`
	Dates  []string  `json:"dates"`
	Values []float64 `json:"values"`
	Note   string    `json:"note"`
}

// Decision is one entry of the timeline.
type Decision struct {
	ID           string       `json:"id"`
	Title        string       `json:"title"`
	Date         string       `json:"date"`
	Agent        string       `json:"agent"`
	Text         string       `json:"text"`
	Why          string       `json:"why"`
	Context      string       `json:"context"`
	Alternatives string       `json:"alternatives"`
	Impact       string       `json:"impact"`
	Status       string       `json:"status"`
	Supersedes   string       `json:"supersedes"`
	SupersededBy string       `json:"supersededBy"`
	Freshness    string       `json:"freshness"`
	Cites        []cite.State `json:"cites"`
}

type counts struct{ files, functions, symbols, imports int }

func (d *Data) count() counts {
	c := counts{files: len(d.Files)}
	for _, file := range d.Files {
		c.functions += len(file.Functions)
		c.symbols += len(file.Symbols)
		c.imports += len(file.Imports)
	}
	return c
}

// shrink drops a third or so of what takes the most space, and reports whether there was any.
func (d *Data) shrink() bool {
	switch c := d.count(); {
	case c.symbols > c.functions/2:
		for i := range d.Files {
			d.Files[i].Symbols = d.Files[i].Symbols[:len(d.Files[i].Symbols)/2]
		}
	case c.functions > 0 && c.functions >= c.files:
		d.dropSimpleFunctions()
	case c.imports > 0: // They refer to files by place, so they go before any file does.
		for i := range d.Files {
			d.Files[i].Imports = d.Files[i].Imports[:len(d.Files[i].Imports)/2]
		}
	case c.files > 0:
		slices.SortStableFunc(d.Files, func(a, b File) int { return cmp.Compare(b.Lines, a.Lines) })
		d.Files = d.Files[:len(d.Files)*2/3]
	default:
		return false
	}
	return true
}

func (d *Data) dropSimpleFunctions() {
	var scores []int
	for _, file := range d.Files {
		for _, f := range file.Functions {
			scores = append(scores, f.Cyclomatic+f.Cognitive)
		}
	}
	slices.Sort(scores)
	for i := range d.Files {
		d.Files[i].Functions = slices.DeleteFunc(d.Files[i].Functions, func(f Function) bool {
			return f.Cyclomatic+f.Cognitive <= scores[len(scores)/3]
		})
	}
}
