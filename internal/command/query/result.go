package query

import (
	"fmt"
	"strings"

	"cairn/internal/project/render"
)

// Structure is the result of query --scope structure.
type Structure struct {
	Scope   string    `json:"scope"`
	Count   int       `json:"count"`
	Results []FileRow `json:"results"`
	Omitted int       `json:"omitted"`
}

// FileRow is one file. A source file has its exported symbols.
type FileRow struct {
	Path      string          `json:"path"`
	FileType  string          `json:"file_type"`
	Extension string          `json:"extension"`
	Category  string          `json:"category"`
	SizeBytes int64           `json:"size_bytes"`
	Symbols   []render.Symbol `json:"symbols,omitzero"`
}

// Text implements render.Result.
func (a *Structure) Text() string {
	var out strings.Builder
	for _, file := range a.Results {
		fmt.Fprintf(&out, "%s (%s, %s)\n", render.Path(file.Path), file.Category,
			render.Count(int(file.SizeBytes), "byte"))
		for _, symbol := range file.Symbols {
			fmt.Fprintf(&out, "  %d %s\n", symbol.Line, symbol.Label())
		}
	}
	return out.String() + rowsFooter(a.Count, a.Omitted)
}

func rowsFooter(count, omitted int) string {
	switch {
	case count == 0:
		return "nothing matches\n"
	case omitted > 0:
		return fmt.Sprintf("left out: %d more; --limit 0 shows all\n", omitted)
	}
	return ""
}

// Meta is the result of query --scope meta.
type Meta struct {
	Scope   string    `json:"scope"`
	Count   int       `json:"count"`
	Results []MetaRow `json:"results"`
	Omitted int       `json:"omitted"`
}

// MetaRow is one fact about the project.
type MetaRow struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// Text implements render.Result.
func (a *Meta) Text() string {
	var out strings.Builder
	for _, row := range a.Results {
		fmt.Fprintf(&out, "%s: %s\n", row.Key, render.Visible(row.Value))
	}
	return out.String() + rowsFooter(a.Count, a.Omitted)
}
