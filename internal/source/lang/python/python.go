// Package python reads Python.
package python

import (
	"slices"
	"strings"

	"cairn/internal/source/lang/facts"
	"cairn/internal/source/lang/treesitter"
	. "cairn/internal/source/lang/walk"
)

// Language tells the walker how to read the grammar's trees.
var Language = &Table{
	Grammar:            treesitter.Python,
	Rules:              pythonRules,
	Comments:           "comment",
	Literals:           "string",
	IndentedBlock:      "block",
	OptionalSemicolons: true,
	SeparateFunctions:  true,
	FunctionScope:      true,
	Hoisted:            pythonHoisted,
	ResultField:        "return_type",
	Wrappers:           []string{"decorated_definition", "expression_statement"},
	Keywords:           "def=function class=class",
	Exported:           func(_ *Walker, _ Node, name string) bool { return IsPublicInPython(name) },
	IsType:             isLiteralType,
	Finish:             applyPublicNames,
}

func pythonRules() Rules {
	const wrappers = "Optional Annotated Final ClassVar Type type Awaitable"
	const collections = "list List Sequence Iterable Iterator set Set frozenset Collection"
	isWrapper := WordSet(wrappers)
	isCollection := WordSet(collections)
	return Rules{
		"function_definition":   pythonFunction,
		"class_definition":      pythonClass,
		"decorated_definition":  pythonDecorated,
		"lambda":                Closure,
		"assignment":            pythonAssignment,
		"augmented_assignment":  Assignment,
		"named_expression":      LocalVariable,
		"as_pattern":            pythonAs,
		"type_alias_statement":  pythonAlias,
		"import_statement":      pythonImport,
		"import_from_statement": pythonImportFrom,

		"identifier":               Identifier,
		"attribute member_type":    Member,
		"call":                     pythonCall,
		"parenthesized_expression": First,
		"await":                    Counted(facts.IdiomAwait, First),
		"keyword_argument":         func(w *Walker, n Node) AccessPath { w.Use(n.Field("value")); return Unknown },
		"type":                     pythonType,
		"generic_type":             Generic(wrappers, collections),
		"union_type":               Union,
		"subscript": func(w *Walker, n Node) AccessPath {
			if name := LastName(n.Head().Text()); isWrapper[name] || isCollection[name] {
				return w.Applied(w.Use(n.Head()), w.Use(n.Field("subscript")), isWrapper, isCollection)
			}
			if n.Parent().Role() == "superclasses" {
				return First(w, n)
			}
			return Element(w, n)
		},

		"global_statement nonlocal_statement future_import_statement": Skip,

		"if_statement":                      pythonIf,
		"for_statement":                     pythonLoop(ForEach("left", "right")),
		"while_statement":                   pythonLoop(Branch),
		"conditional_expression":            Branch,
		"except_clause except_group_clause": Counted(facts.IdiomCatch, Branch),
		"try_statement":                     pythonLoop(Descendants),
		"match_statement":                   Selection,
		"case_pattern":                      pythonPattern,
		"case_clause":                       pythonCase,
		"boolean_operator":                  Operation,
		"if_clause":                         Choice,
		"assert_statement":                  pythonAssert,
		"with_statement":                    Counted(facts.IdiomCleanup, Descendants),
		"raise_statement":                   pythonRaise,

		"list_comprehension set_comprehension dictionary_comprehension generator_expression": pythonComprehension,
	}
}

// isLiteralType recognizes the strings of "Literal[...]", and a type in quotes.
func isLiteralType(n Node) bool {
	holder := n.Parent()
	return holder.Is("type") || holder.Is("subscript") && LastName(holder.Head().Text()) == "Literal"
}

func applyPublicNames(w *Walker) {
	if len(w.PublicNames) == 0 {
		return
	}
	for i, s := range w.Facts.Symbols {
		if !strings.Contains(s.Name, ".") {
			w.Facts.Symbols[i].Exported = w.PublicNames[s.Name]
		}
	}
}

// pythonDecorated walks the definition first, so that its decorators count as its references.
func pythonDecorated(w *Walker, n Node) AccessPath {
	definition := n.Field("definition")
	outer := w.Current
	index := len(w.Spans)
	w.Use(definition)
	if index < len(w.Spans) {
		w.Current = index
	}
	w.ChildrenBut(n, definition)
	w.Current = outer
	return Unknown
}

func pythonFunction(w *Walker, n Node) AccessPath {
	f := w.FunctionAt(n)
	f.Receiver = w.InType
	for d := n.Parent().First(); d.Is("decorator", "comment") && n.Parent().Is("decorated_definition"); d = d.Next() {
		f.Receiver = f.Receiver && d.Head().Text() != "staticmethod"
		f.ClassReceiver = f.ClassReceiver || d.Head().Text() == "classmethod"
	}
	index := len(w.Spans)
	w.DefineFunction(f)
	if index < len(w.Spans) {
		requestFixtures(w, f, index)
	}
	return Unknown
}

func pythonClass(w *Walker, n Node) AccessPath {
	superclasses := n.Field("superclasses")
	kind := facts.Class
	for base := range superclasses.Children() {
		switch name, _, _ := strings.Cut(base.Text(), "["); LastName(name) {
		case "Enum", "IntEnum", "StrEnum", "Flag", "IntFlag":
			kind = facts.Enum
		case "Protocol":
			kind = facts.Interface
		}
	}
	w.DefineType(n, n, n.Field("name").Text(), kind, func() {
		if superclasses.Head().Text() != "object" {
			Bases(facts.Extend)(w, superclasses)
		}
		w.Use(n.Field("body"))
	})
	return Unknown
}

func pythonAlias(w *Walker, n Node) AccessPath {
	name, _, _ := strings.Cut(n.Head().Text(), "[")
	w.DefineType(n, n, name, facts.Type, func() { w.Use(n.Tail()) })
	return Unknown
}

func pythonAssignment(w *Walker, n Node) AccessPath {
	v := VariableAt(n)
	name := v.Target.Text()
	switch {
	case v.Target.Is("attribute"):
		if t := w.ValueOf(v); w.Use(v.Target.Head()) == w.Self {
			w.AssignMember(n, v.Target.Tail(), t)
		} else {
			w.Write(v.Target)
		}
	case name == "__all__" && v.Value.Is("list", "tuple"):
		w.PublicNames = map[string]bool{}
		for item := range v.Value.Children() {
			w.PublicNames[StringValue(item)] = true
		}
	case IsUpperCase(name):
		w.DefineVariable(v, facts.Const)
	default:
		w.DefineVariable(v, facts.Variable)
	}
	return Unknown
}

// pythonAs binds "with x as name" and "except E as name". A context manager mostly returns itself.
func pythonAs(w *Walker, n Node) AccessPath {
	w.BindPattern(n.Tail(), w.Use(n.Head()))
	return Unknown
}

func pythonType(w *Walker, n Node) AccessPath {
	switch inner := n.Head(); inner.Kind() {
	case "string":
		if name := StringValue(inner); name != "" && Dotted(name) == name {
			return w.SpellDotted(NoReceiver, name, inner.Start()+1)
		}
		return Unknown
	case "binary_operator":
		return Union(w, inner)
	}
	return First(w, n)
}

func pythonCall(w *Walker, n Node) AccessPath {
	switch callee := n.Head(); callee.Text() {
	case "super":
		return Super(w, n)
	case "cls":
		class := w.LookUp("cls")
		w.ReferWith(class, facts.Instantiate, n.Start(), Arguments(n))
		w.ChildrenBut(n, callee)
		return class
	}
	result := Call(w, n)
	if class := w.Receiver(result); class != NoReceiver && IsCapitalized(w.LastStep(class)) {
		for argument := range n.Child("argument_list").Children() {
			if argument.Is("keyword_argument") {
				w.InitializeField(class, argument.Head().Text(), argument.Start())
			}
		}
	}
	return result
}

func pythonIf(w *Walker, n Node) AccessPath {
	if LastName(n.Field("condition").Text()) != "TYPE_CHECKING" {
		return Conditional(w, n)
	}
	w.CountPath()
	w.CountStructure()
	guarded := n.Field("consequence")
	outer := w.TypeOnly
	w.TypeOnly = true
	w.Use(guarded)
	w.TypeOnly = outer
	w.ChildrenBut(n, guarded)
	return Unknown
}

// pythonLoop counts the "else" of a loop or "try" as a path.
func pythonLoop(r Rule) Rule {
	return func(w *Walker, n Node) AccessPath {
		if n.Child("else_clause").Exists() {
			w.CountPath()
		}
		return r(w, n)
	}
}

func pythonCase(w *Walker, n Node) AccessPath {
	if n.Head().Text() != "_" {
		w.CountPath()
	}
	return w.Children(n)
}

// pythonCapture returns a pattern's bare name, which captures and does not compare, or "".
func pythonCapture(pattern Node) string {
	if name := pattern.Head(); name.Is("dotted_name") && !strings.Contains(name.Text(), ".") {
		return name.Text()
	}
	return ""
}

func pythonPattern(w *Walker, n Node) AccessPath {
	if name := pythonCapture(n); name != "" {
		w.Bind(name, Unknown)
		return Unknown
	}
	return w.Children(n)
}

// pythonAssert counts one path, whatever the assertion holds.
func pythonAssert(w *Walker, n Node) AccessPath {
	paths := w.Measure().Cyclomatic
	w.Children(n)
	w.Measure().Cyclomatic = paths + 1
	return Unknown
}

func pythonRaise(w *Walker, n Node) AccessPath {
	if w.CountIdiom(facts.IdiomThrow); n.Has("from") {
		w.CountIdiom(facts.IdiomErrorWrap)
	}
	return w.Children(n)
}

// pythonComprehension binds the loops' variables before it walks the expression in front of them.
func pythonComprehension(w *Walker, n Node) AccessPath {
	defer w.CloseScope(w.OpenScope())
	body := n.Field("body")
	for child := range n.Children() {
		if child.Is("for_in_clause") {
			w.CountPath()
			w.CountJump()
			w.BindPattern(child.Field("left"), w.Step(w.Use(child.Field("right")), facts.StepElement))
		} else if child != body {
			w.Use(child)
		}
	}
	w.Use(body)
	return Unknown
}

func pythonImportOf(w *Walker, path string, names []facts.Binding, n Node) {
	i := facts.Import{Path: path, Names: names, TypeOnly: w.TypeOnly}
	if w.Measuring != 0 {
		i.Kind = facts.Deferred
		w.Confine(names)
	}
	w.AddImport(i, n.Span())
}

// pythonImport gives "import a.b" no alias: it binds "a", through which "a.b" is reached.
func pythonImport(w *Walker, n Node) AccessPath {
	for child := range n.Children() {
		path := Dotted(child.Field("name").Or(child).Text())
		pythonImportOf(w, path, []facts.Binding{{Name: facts.Whole, Alias: child.Field("alias").Text()}}, n)
	}
	return Unknown
}

func pythonImportFrom(w *Walker, n Node) AccessPath {
	var names []facts.Binding
	for child := range n.Children() {
		if child.Is("wildcard_import") {
			names = append(names, facts.Binding{Name: facts.Everything})
		} else if child.Role() == "name" {
			name := child.Field("name").Or(child)
			names = append(names, facts.Binding{Name: name.Text(), Alias: child.Field("alias").Or(name).Text()})
		}
	}
	pythonImportOf(w, strings.ReplaceAll(n.Field("module_name").Text(), " ", ""), names, n)
	return Unknown
}

// pythonHoisted lists the names that a function binds anywhere, unless it declares them as another scope's.
func pythonHoisted(body Node) (names []string) {
	shared := map[string]bool{}
	expressionsBind := strings.Contains(body.Text(), ":=")
	body.Walk(func(n Node) bool {
		switch n.Kind() {
		case "function_definition", "class_definition":
			names = append(names, n.Field("name").Text())
			return false
		case "assignment", "for_statement", "named_expression":
			names = AppendBound(names, n.Field("left").Or(n.Field("name")))
		case "as_pattern":
			names = AppendBound(names, n.Tail())
		case "case_pattern":
			if name := pythonCapture(n); name != "" {
				names = append(names, name)
			}
		case "aliased_import":
			names = append(names, n.Field("alias").Text())
		case "dotted_name":
			if n.Role() == "name" && n.Parent().Is("import_from_statement") {
				names = append(names, n.Text())
			}
		case "global_statement", "nonlocal_statement":
			for name := range n.Children() {
				shared[name.Text()] = true
			}
		case "lambda":
			return false
		case "call", "attribute", "string":
			return expressionsBind
		}
		return true
	})
	return slices.DeleteFunc(names, func(name string) bool { return shared[name] })
}
