package walk

import "cairn/internal/source/lang/facts"

// The rules in this file measure control flow.

// Conditional is the rule of "if". One that continues a chain as "else if" costs no nesting.
func Conditional(w *Walker, n Node) AccessPath {
	w.CountStructure()
	w.branches(n)
	return Unknown
}

func (w *Walker) branches(n Node) {
	defer w.closeBlock(w.OpenScope())
	w.CountPath()
	afterElse := false
	for child := n.First(); child.Exists(); child = child.Next() {
		switch {
		case child.Is("", "else") && child.IsLeaf():
			afterElse = child.Text() == "else"
		case w.Table.lexical[child.KindID()] == lexicalComment:
		case afterElse || child.Role() == "alternative":
			w.otherwise(child, n.Kind())
		default:
			w.part(child)
		}
	}
}

func (w *Walker) otherwise(n Node, ifKind string) {
	w.CountJump()
	if n.Is("else_clause", "control_structure_body") && n.Head().Is(ifKind) && !n.Has("{") {
		n = n.Head()
	}
	if !n.Is(ifKind, "elif_clause", "else_if_clause", "elsif") {
		w.nested(n)
	} else if w.Descend() {
		w.branches(n)
		w.Depth--
	}
}

// part walks one child of a control structure: its head at the same depth, the rest one deeper.
func (w *Walker) part(n Node) {
	switch n.Role() {
	case "condition", "initializer", "init", "increment", "update", "value", "subject":
		w.Use(n)
	default:
		w.nested(n)
	}
}

func (w *Walker) nested(n Node) {
	w.Nesting++
	w.Use(n)
	w.Nesting--
}

// Selection is the rule of a switch, which costs once however many cases it has.
func Selection(w *Walker, n Node) AccessPath {
	defer w.closeBlock(w.OpenScope())
	w.CountStructure()
	for child := range n.Children() {
		w.part(child)
	}
	return Unknown
}

// Branch is the rule of a loop, a ternary or an exception handler.
func Branch(w *Walker, n Node) AccessPath {
	w.CountPath()
	return Selection(w, n)
}

// ForEach is the rule of a loop that binds the elements of a collection. The arguments are roles.
func ForEach(variableRole, collectionRole string) Rule {
	return func(w *Walker, n Node) AccessPath {
		defer w.closeBlock(w.OpenScope())
		w.CountPath()
		w.CountStructure()
		variable := n.Field(variableRole)
		collection := n.Field(collectionRole)
		declared := n.Field("type")
		value := w.Step(w.Use(collection), facts.StepElement)
		if n.Has("in") && n.Is("for_in_statement") {
			value = Unknown // JavaScript's keys
		}
		if t := w.Use(declared); t != Unknown {
			value = t
		}
		w.BindPattern(variable, value)
		w.Nesting++
		w.ChildrenBut(n, variable, collection, declared)
		w.Nesting--
		return Unknown
	}
}

// Choice is the rule of a node that adds a path and nothing else, such as a case.
func Choice(w *Walker, n Node) AccessPath {
	w.CountPath()
	return w.Children(n)
}

// CaseLabel is choice, for a kind that also stands for the default case.
func CaseLabel(w *Walker, n Node) AccessPath {
	if label := n.First().Text(); label != "default" && label != "else" && label != "_" && !n.Has("default") {
		w.CountPath()
	}
	return w.Children(n)
}

// LabelledJump is the rule of "break" and "continue", which cost only with a label.
func LabelledJump(labelKind string) Rule {
	return func(w *Walker, n Node) AccessPath {
		label := n.Child(labelKind)
		if label.Exists() {
			w.CountJump()
		}
		w.ChildrenBut(n, label)
		return Unknown
	}
}

// Operation is the rule of a node that may be a logical operator.
func Operation(w *Walker, n Node) AccessPath {
	if logicalOperator(n) == "" {
		return w.Children(n)
	}
	outer := w.Operator
	w.Operator = ""
	w.condition(n)
	w.Operator = outer
	return Unknown
}

func logicalOperator(n Node) string {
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
func (w *Walker) condition(n Node) {
	operator := logicalOperator(n)
	if operator == "" {
		w.Use(n)
	} else if w.Descend() {
		w.condition(n.Head())
		w.CountLogical(operator)
		w.condition(n.Tail())
		w.Depth--
	}
}
