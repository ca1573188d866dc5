// Package facts declares what a parse of one file yields, and how that is stored.
package facts

// Facts is all that one parse of one file version yields.
type Facts struct {
	// Language is the registry's name for the file, or "" for plain text.
	Language string
	// Symbols are in source order, a container before its members.
	Symbols []Symbol
	// Partial is set when the parser met syntax errors and kept what it could.
	Partial bool
	// Fingerprint hashes the file's tokens, so formatting and comments leave it unchanged.
	Fingerprint uint64

	Links
	// Refs are the names that the code uses: one per symbol, target and kind, at its first line.
	Refs []Ref
	Health
}

// Kind says what a symbol is.
type Kind string

// The kinds of symbol.
const (
	Function  Kind = "function"
	Method    Kind = "method"
	Class     Kind = "class"
	Interface Kind = "interface"
	Type      Kind = "type"
	Enum      Kind = "enum"
	Const     Kind = "const"
	Variable  Kind = "variable"
	Component Kind = "component"
	Heading   Kind = "heading"
	Macro     Kind = "macro"
	Module    Kind = "module"
)

// Symbol is one definition.
type Symbol struct {
	// Name is "Type.member" for a member.
	Name string
	Kind Kind
	// Line and EndLine count from 1 and are inclusive.
	Line, EndLine int
	// DocLine is where the symbol's leading comments and decorators start; Line when it has none.
	DocLine int
	// Signature is one line, and holds no string values.
	Signature string
	Exported  bool
	// Documented is set when a comment stands right above the symbol, or a docstring inside it.
	Documented bool
	// Fingerprint hashes the symbol's tokens, so formatting and comments leave it unchanged.
	Fingerprint uint64
}

// IsType reports whether symbols of the kind can have members and be extended.
func (k Kind) IsType() bool { return k == Class || k == Interface || k == Type || k == Enum }

// IsCallable reports whether symbols of the kind have a body that runs when called.
func (k Kind) IsCallable() bool { return k == Function || k == Method || k == Component }
