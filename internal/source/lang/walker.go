package lang

// walker applies a table's rules to a tree. It is the one walk of all tree-sitter languages.
type walker struct {
	*collector
	table *table
	place
	// decoration covers the last run of attributes, which belongs to the definition after it.
	decoration span
	// openString covers a string that lacks its closing quote.
	openString span
	// publicNames is Python's __all__.
	publicNames map[string]bool
	// namespaces are those that a C++ file has opened.
	namespaces map[string]bool
	// namespace is C#'s or PHP's current one, and placed holds that of each top-level symbol so far.
	namespace string
	placed    []Binding
}

// place is where the walk stands. Whoever changes it puts it back.
type place struct {
	// owner qualifies the names defined here, and inType tells a type from a module.
	owner  string
	inType bool
	// local is set where definitions are not symbols.
	local bool
	// self is the route of "this".
	self route
	// function is the route by which the current function would call itself.
	function route
	// typeOnly is set where imports do not run.
	typeOnly bool
	// macroDepth counts the Rust macros around the items being walked.
	macroDepth int
	// private is set after Ruby's "private".
	private bool
	// module is the path of Rust's inline modules, or the current namespace.
	module string
}

// value walks a node without recording it as a use, for when it only starts a longer route.
func (w *walker) value(n node) route {
	r := w.table.byKind[n.KindID()]
	if r == nil && n.IsLeaf() || !w.descend() {
		return unknown
	}
	if r == nil {
		r = (*walker).children
	}
	result := r(w, n)
	w.depth--
	return result
}

// use walks a node, records what it names as a use, and returns its route.
func (w *walker) use(n node) route {
	r := w.value(n)
	if r != unknown && (!n.IsLeaf() || r != w.self && !w.isLocal(n.Text())) {
		w.refer(r, Use, n.Start())
	}
	return r
}

func (w *walker) children(n node) route {
	for child := n.First(); child.Exists(); child = child.Next() {
		w.use(child)
	}
	return unknown
}

// childrenBut walks the children that the rule has not dealt with itself.
func (w *walker) childrenBut(n node, done ...node) {
next:
	for child := n.First(); child.Exists(); child = child.Next() {
		for _, d := range done {
			if child == d {
				continue next
			}
		}
		w.use(child)
	}
}

// skip is the rule of a node that names nothing.
func skip(*walker, node) route { return unknown }

// scoped is the rule of a block, whose locals end with it.
func scoped(w *walker, n node) route {
	defer w.closeScope(w.openScope())
	return w.children(n)
}

// closeBlock ends the locals of a control structure, in languages where they end with it.
func (w *walker) closeBlock(mark int) {
	if !w.table.functionScope {
		w.closeScope(mark)
	}
}

// withScope gives a rule's node a scope of its own.
func withScope(r rule) rule {
	return func(w *walker, n node) route {
		defer w.closeScope(w.openScope())
		return r(w, n)
	}
}

// hoisting binds a block's functions first, since they hide outer names even above their own line.
func hoisting(kind string, r rule) rule {
	return withScope(func(w *walker, n node) route {
		for child := range n.Children() {
			if child.Is(kind) {
				w.bind(child.Field("name").Text(), unknown)
			}
		}
		return r(w, n)
	})
}

// counted counts an idiom, then applies a rule.
func counted(i Idiom, r rule) rule {
	return func(w *walker, n node) route {
		w.idiom(i)
		return r(w, n)
	}
}

// descendants is the default rule, for use inside others.
func descendants(w *walker, n node) route { return w.children(n) }
