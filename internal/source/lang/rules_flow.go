package lang

// The rules in this file measure control flow.

// conditional is the rule of "if". One that continues a chain as "else if" costs no nesting.
func conditional(w *walker, n node) route {
	w.structure()
	w.branches(n)
	return unknown
}

func (w *walker) branches(n node) {
	defer w.closeBlock(w.openScope())
	w.path()
	afterElse := false
	for child := n.First(); child.Exists(); child = child.Next() {
		switch {
		case child.Is("", "else") && child.IsLeaf():
			afterElse = child.Text() == "else"
		case w.table.lexical[child.KindID()] == lexicalComment:
		case afterElse || child.Role() == "alternative":
			w.otherwise(child, n.Kind())
		default:
			w.part(child)
		}
	}
}

func (w *walker) otherwise(n node, ifKind string) {
	w.jump()
	if n.Is("else_clause", "control_structure_body") && n.Head().Is(ifKind) && !n.Has("{") {
		n = n.Head()
	}
	if !n.Is(ifKind, "elif_clause", "else_if_clause", "elsif") {
		w.nested(n)
	} else if w.descend() {
		w.branches(n)
		w.depth--
	}
}

// part walks one child of a control structure: its head at the same depth, the rest one deeper.
func (w *walker) part(n node) {
	switch n.Role() {
	case "condition", "initializer", "init", "increment", "update", "value", "subject":
		w.use(n)
	default:
		w.nested(n)
	}
}

func (w *walker) nested(n node) {
	w.nesting++
	w.use(n)
	w.nesting--
}

// selection is the rule of a switch, which costs once however many cases it has.
func selection(w *walker, n node) route {
	defer w.closeBlock(w.openScope())
	w.structure()
	for child := range n.Children() {
		w.part(child)
	}
	return unknown
}

// branch is the rule of a loop, a ternary or an exception handler.
func branch(w *walker, n node) route {
	w.path()
	return selection(w, n)
}

// forEach is the rule of a loop that binds the elements of a collection. The arguments are roles.
func forEach(variableRole, collectionRole string) rule {
	return func(w *walker, n node) route {
		defer w.closeBlock(w.openScope())
		w.path()
		w.structure()
		variable := n.Field(variableRole)
		collection := n.Field(collectionRole)
		declared := n.Field("type")
		value := w.step(w.use(collection), StepElement)
		if n.Has("in") && n.Is("for_in_statement") {
			value = unknown // JavaScript's keys
		}
		if t := w.use(declared); t != unknown {
			value = t
		}
		w.bindPattern(variable, value)
		w.nesting++
		w.childrenBut(n, variable, collection, declared)
		w.nesting--
		return unknown
	}
}

// choice is the rule of a node that adds a path and nothing else, such as a case.
func choice(w *walker, n node) route {
	w.path()
	return w.children(n)
}

// caseLabel is choice, for a kind that also stands for the default case.
func caseLabel(w *walker, n node) route {
	if label := n.First().Text(); label != "default" && label != "else" && label != "_" && !n.Has("default") {
		w.path()
	}
	return w.children(n)
}

// labelledJump is the rule of "break" and "continue", which cost only with a label.
func labelledJump(labelKind string) rule {
	return func(w *walker, n node) route {
		label := n.Child(labelKind)
		if label.Exists() {
			w.jump()
		}
		w.childrenBut(n, label)
		return unknown
	}
}

// operation is the rule of a node that may be a logical operator.
func operation(w *walker, n node) route {
	if logicalOperator(n) == "" {
		return w.children(n)
	}
	outer := w.operator
	w.operator = ""
	w.condition(n)
	w.operator = outer
	return unknown
}

func logicalOperator(n node) string {
	operator := n.First().Next()
	for operator.Kind() != "" {
		operator = operator.Next() // a comment
	}
	switch text := operator.Text(); text {
	case "&&", "||", "??", "and", "or":
		return text
	}
	return ""
}

// condition walks a run of logical operators from left to right.
func (w *walker) condition(n node) {
	operator := logicalOperator(n)
	if operator == "" {
		w.use(n)
	} else if w.descend() {
		w.condition(n.Head())
		w.logical(operator)
		w.condition(n.Tail())
		w.depth--
	}
}
