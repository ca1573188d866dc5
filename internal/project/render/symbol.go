package render

import (
	"cmp"
	"fmt"
	"strings"

	"cairn/internal/source/lang/facts"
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
func SymbolOf(s facts.Symbol) Symbol {
	return Symbol{
		Name: s.Name, Kind: string(s.Kind), Line: s.Line, EndLine: s.EndLine, Signature: s.Signature,
		Exported: s.Exported,
	}
}

// Symbols converts a list, which is never nil.
func Symbols(symbols []facts.Symbol) []Symbol { return Map(symbols, SymbolOf) }

// At is the symbol's line in a result: "path:line signature", and its type if the signature lacks it.
func (s Symbol) At(path string) string {
	return fmt.Sprintf("%s:%d %s", Path(path), s.Line, s.Qualified())
}

// Qualified is the symbol's label, and its type if the label lacks it.
func (s Symbol) Qualified() string {
	text := s.Label()
	if owner := s.Owner(); owner != "" && !strings.Contains(s.Signature, owner) {
		text += " (in " + Visible(owner) + ")"
	}
	return text
}

// Label is the symbol's signature, or else its name.
func (s Symbol) Label() string { return Visible(cmp.Or(s.Signature, s.Name)) }

// Owner is the name of the type that the symbol is a member of, or "".
func (s Symbol) Owner() string {
	if cut := strings.LastIndexByte(s.Name, '.'); cut > 0 && s.Kind != string(facts.Heading) {
		return s.Name[:cut]
	}
	return ""
}

// Skipped is a file that is listed without its contents or its symbols.
type Skipped struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}
