package facts

// Health holds a file's measurements.
type Health struct {
	// CodeLines and CommentLines count lines; one that holds both is a code line.
	CodeLines, CommentLines int
	// Functions are in source order.
	Functions []Measure
	Markers   []Marker
	// Idioms counts each idiom in the file, indexed by Idiom.
	Idioms [IdiomCount]int
	// Clones are sampled so that two runs of MinCloneTokens equal tokens share at least one.
	Clones []Clone
}

// Anonymous is the last part of the name of a function that has none.
const Anonymous = "(anonymous)"

// Measure describes one function body. Nested functions have their own in Python and JavaScript;
// in other languages closures count towards the function around them.
type Measure struct {
	// Name is the symbol's, or for a nested function the enclosing symbol's, a dot, and its own.
	Name          string
	Line, EndLine int
	// Cyclomatic counts paths, Cognitive weighs them by nesting, and Nesting is the deepest level.
	Cyclomatic, Cognitive, Nesting int
	// Params leaves out the receiver. TypedParams of them have a declared type.
	Params, TypedParams int
	// TypedResult is set when the result's type is declared.
	TypedResult bool
}

// Marker is a comment line that starts with TODO, FIXME, HACK, XXX or BUG.
type Marker struct {
	Kind string
	Line int
}

// Clone is the hash of CloneGram tokens.
type Clone struct {
	Hash uint32
	// Token is the index of the first of them in what Tokens returns.
	Token int
}

// Idiom is a way of writing code whose uses are counted.
type Idiom int

// The idioms.
const (
	// IdiomErrorCheck is Go's "err != nil".
	IdiomErrorCheck Idiom = iota
	// IdiomErrorWrap adds context to an error: "%w", "raise from", ".context()", ".map_err()".
	IdiomErrorWrap
	// IdiomPropagate is Rust's "?".
	IdiomPropagate
	// IdiomUnwrap is Rust's ".unwrap()" and ".expect()".
	IdiomUnwrap
	IdiomPanic
	IdiomThrow
	IdiomCatch
	// IdiomPromiseChain is ".then()" and ".catch()".
	IdiomPromiseChain
	IdiomAwait
	// IdiomCleanup is "defer", "with", "using" and try-with-resources.
	IdiomCleanup
	IdiomGoroutine
	// IdiomCount is the number of idioms.
	IdiomCount
)

func (i Idiom) String() string {
	return [IdiomCount]string{
		"error_check", "error_wrap", "propagate", "unwrap", "panic", "throw", "catch",
		"promise_chain", "await", "scoped_cleanup", "goroutine",
	}[i]
}

// Token is one token of a file's code.
type Token struct {
	Hash uint64
	// Line and EndLine differ only for a string of several lines.
	Line, EndLine int32
	// Word is set for a name or keyword, and not for a literal or punctuation.
	Word bool
}
