package facts

import "strings"

// Links is what ties a file to others, before anything is resolved.
type Links struct {
	// Package is the declared package or first namespace, with dots between its parts.
	Package string
	// Namespaces is set where a file's top-level symbols lie in several: each Name has its namespace as Alias.
	Namespaces []Binding
	Imports    []Import
	// Exports give names under which other files see something: "export { a as b }", "module.exports = a".
	Exports []Binding
	// Declared holds the known types of symbols and fields.
	Declared []Declared
}

// ImportKind says how a file is brought in.
type ImportKind uint8

// The kinds of import.
const (
	// Static is an ordinary import, require or include.
	Static ImportKind = iota
	// Deferred runs later than the file's loading: "import()", or an import inside a function.
	Deferred
	// Reexport passes names on to the file's importers.
	Reexport
	// Submodule is Rust's "mod name;". Its path starts with "./" if an attribute names the file.
	Submodule
	// Searched is looked for on a search path only: C's <name>, Ruby's require.
	Searched
)

// Import is one import as written.
type Import struct {
	// Path names the module. Names in a qualified path are joined by dots, whatever the language writes.
	Path     string
	Line     int
	Kind     ImportKind
	TypeOnly bool
	// TestOnly is set for a Rust module under "#[cfg(test)]".
	TestOnly bool
	// Required is set for a call of "require".
	Required bool
	Names    []Binding
	// NameLines holds the line of each of Names. It is nil if they all stand on Line.
	NameLines []int
}

// LineOf returns the line of the nth of Names.
func (i *Import) LineOf(n int) int {
	if n < len(i.NameLines) {
		return i.NameLines[n]
	}
	return i.Line
}

// Binding makes Name known as Alias.
type Binding struct {
	// Name is a member of the imported module, or Whole, or Everything.
	Name  string
	Alias string
}

// Names with a meaning of their own in a Binding.
const (
	// Whole is the imported module or item itself.
	Whole = ""
	// Everything is each of its members, under their own names.
	Everything = "*"
	// Default is JavaScript's default export, and the value of module.exports.
	Default = "default"
)

// Declared is what the source states or shows about the type of a symbol or field.
type Declared struct {
	// Name is qualified like a symbol's.
	Name string
	// Types holds a function's results, the type of a variable or field, or what a named type stands for.
	Types []Expr
	// Bases are the types that it extends, implements or embeds.
	Bases []Expr
}

// A Declared whose name starts with one of these is no symbol's.
const (
	// ExtensionPrefix: Types are pairs of a type and the function that extends it by a method of the name.
	ExtensionPrefix = "this."
	// FixturePrefix: Types is the function that pytest calls for a parameter of the name.
	FixturePrefix = "@."
	// AutousePrefix: pytest calls the function of the name for every test.
	AutousePrefix = "@autouse."
	// NamespacePrefix: the file opens a C++ namespace of the name.
	NamespacePrefix = "namespace."
)

// Expr is an access path from a name that is not local to a value, as steps joined by dots. Locals are
// replaced by what they hold, so after "c := http.NewClient()" the target of "c.Do()" is
// "http.NewClient.(0).Do". A type and its instances have the same access path.
type Expr string

// The steps of an Expr that are not names. A call's step is "(N)", for its Nth result.
const (
	// StepUnknown starts an access path whose receiver has no known type.
	StepUnknown = "?"
	// StepGlobal starts an access path at the outermost namespace, as a leading "::" or backslash does.
	StepGlobal = "@"
	// StepCall takes the first result of a call, or an instance of a class.
	StepCall = "(0)"
	// StepMany wraps a type in a collection.
	StepMany = "<>"
	// StepElement takes an element of a collection.
	StepElement = "[]"
	// StepSuper moves to a type's bases.
	StepSuper = "^"
	// StepInside stands in an anonymous subclass of a type. The next name is the type's member, or else a bare name.
	StepInside = "{}"
)

// ModuleJoint stands for the dots of an Elixir module's name, which is one step.
const ModuleJoint = "/"

// Cut splits off the last step. The receiver of a bare name is "".
func (e Expr) Cut() (receiver Expr, last string) {
	dot := strings.LastIndexByte(string(e), '.')
	return e[:max(dot, 0)], string(e[dot+1:])
}

// RefKind says how a name is used.
type RefKind uint8

// The kinds of reference.
const (
	Use RefKind = iota
	Call
	Instantiate
	Extend
	Implement
	Write
	// Initialize is a key of a literal or a constructor's keyword, which counts only if it names a field.
	Initialize
	// Imported is a name in an import or export statement.
	Imported
)

// Runs reports whether a reference of the kind runs its target.
func (k RefKind) Runs() bool { return k == Call || k == Instantiate }

// IsBase reports whether a reference of the kind names a base of a type.
func (k RefKind) IsBase() bool { return k == Extend || k == Implement }

func (k RefKind) String() string {
	return [...]string{
		"uses", "calls", "instantiates", "extends", "implements", "writes", "initializes", "imports",
	}[k]
}

// TopLevel stands in for a symbol's index where code is outside every symbol.
const TopLevel = -1

// Ref is one use of a name.
type Ref struct {
	Target Expr
	Kind   RefKind
	// Line is that of the target's last name.
	Line int
	// From indexes the innermost symbol around the use, or is TopLevel.
	From int
	Args Args
}
