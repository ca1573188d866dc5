package render

import (
	"cmp"
	"fmt"
	"strings"

	"cairn/internal/source/lang"
)

// Symbol is a definition as answers show it.
type Symbol struct {
	Name      string `json:"name"`
	Kind      string `json:"kind"`
	Line      int    `json:"line"`
	EndLine   int    `json:"end_line"`
	Signature string `json:"signature"`
	Exported  bool   `json:"exported"`
	// Excerpt is the symbol's code, or its start, when that was asked for.
	Excerpt string `json:"excerpt,omitempty"`
}

// SymbolOf converts a symbol of the index.
func SymbolOf(s lang.Symbol) Symbol {
	return Symbol{Name: s.Name, Kind: string(s.Kind), Line: s.Line, EndLine: s.EndLine, Signature: s.Signature, Exported: s.Exported}
}

// Symbols converts a list, which is never nil.
func Symbols(symbols []lang.Symbol) []Symbol {
	converted := make([]Symbol, len(symbols))
	for i, symbol := range symbols {
		converted[i] = SymbolOf(symbol)
	}
	return converted
}

// At is the symbol's line in an answer: "path:line signature", and its type if the signature lacks it.
func (s Symbol) At(path string) string {
	return fmt.Sprintf("%s:%d %s", Path(path), s.Line, s.qualified())
}

func (s Symbol) qualified() string {
	text := s.label()
	if owner := s.owner(); owner != "" && !strings.Contains(s.Signature, owner) {
		text += " (in " + Visible(owner) + ")"
	}
	return text
}

func (s Symbol) label() string { return Visible(cmp.Or(s.Signature, s.Name)) }

func (s Symbol) owner() string {
	if cut := strings.LastIndexByte(s.Name, '.'); cut > 0 && s.Kind != string(lang.Heading) {
		return s.Name[:cut]
	}
	return ""
}

// Outline is the answer of outline.
type Outline struct {
	Files []FileOutline `json:"files"`
}

// FileOutline is one file's symbols.
type FileOutline struct {
	Path    string   `json:"path"`
	Symbols []Symbol `json:"symbols"`
	// Note says why symbols may be missing.
	Note string `json:"note,omitempty"`
}

// Text implements Answer.
func (a *Outline) Text() string {
	if len(a.Files) == 0 {
		return "no parsed files there\n"
	}
	var out strings.Builder
	for _, file := range a.Files {
		out.WriteString(Path(file.Path))
		if file.Note != "" || len(file.Symbols) == 0 {
			out.WriteString(" (" + cmp.Or(file.Note, "no symbols") + ")")
		}
		out.WriteByte('\n')
		var open []int // The end lines of the symbols around the one in hand.
		for _, symbol := range file.Symbols {
			for len(open) > 0 && (open[len(open)-1] < symbol.EndLine || symbol.owner() == "" && symbol.Kind != string(lang.Heading)) {
				open = open[:len(open)-1]
			}
			open = append(open, symbol.EndLine)
			fmt.Fprintf(&out, "%s%d-%d %s\n", strings.Repeat("  ", len(open)), symbol.Line, symbol.EndLine, symbol.label())
		}
	}
	return out.String()
}

// Structure is the answer of query --scope structure.
type Structure struct {
	Scope   string    `json:"scope"`
	Count   int       `json:"count"`
	Results []FileRow `json:"results"`
	Omitted int       `json:"omitted"`
}

// FileRow is one file. A source file has its exported symbols.
type FileRow struct {
	Path      string   `json:"path"`
	FileType  string   `json:"file_type"`
	Extension string   `json:"extension"`
	Category  string   `json:"category"`
	SizeBytes int64    `json:"size_bytes"`
	Symbols   []Symbol `json:"symbols,omitzero"`
}

// Text implements Answer.
func (a *Structure) Text() string {
	var out strings.Builder
	for _, file := range a.Results {
		fmt.Fprintf(&out, "%s (%s, %s)\n", Path(file.Path), file.Category, Count(int(file.SizeBytes), "byte"))
		for _, symbol := range file.Symbols {
			fmt.Fprintf(&out, "  %d %s\n", symbol.Line, symbol.label())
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

// Meta is the answer of query --scope meta.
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

// Text implements Answer.
func (a *Meta) Text() string {
	var out strings.Builder
	for _, row := range a.Results {
		fmt.Fprintf(&out, "%s: %s\n", row.Key, Visible(row.Value))
	}
	return out.String() + rowsFooter(a.Count, a.Omitted)
}
