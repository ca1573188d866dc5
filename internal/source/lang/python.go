package lang

import (
	"strings"

	"cairn/internal/source/lang/syntax"
)

var python = &table{
	grammar:            syntax.Python,
	rules:              pythonRules,
	comments:           "comment",
	literals:           "string",
	indentedBlock:      "block",
	optionalSemicolons: true,
	separateFunctions:  true,
	functionScope:      true,
	hoisted:            pythonHoisted,
	resultField:        "return_type",
	wrappers:           []string{"decorated_definition", "expression_statement"},
	keywords:           "def=function class=class",
	exported:           func(_ *walker, _ node, name string) bool { return isPublicInPython(name) },
	finish:             applyPublicNames,
}

func pythonRules() rules {
	const wrappers = "Optional Annotated Final ClassVar Type type Awaitable"
	const collections = "list List Sequence Iterable Iterator set Set frozenset Collection"
	isWrapper := wordSet(wrappers)
	isCollection := wordSet(collections)
	return rules{
		"function_definition":   pythonFunction,
		"class_definition":      pythonClass,
		"decorated_definition":  pythonDecorated,
		"lambda":                closure,
		"assignment":            pythonAssignment,
		"named_expression":      localVariable,
		"as_pattern":            pythonAs,
		"type_alias_statement":  pythonAlias,
		"import_statement":      pythonImport,
		"import_from_statement": pythonImportFrom,

		"identifier":               identifier,
		"attribute member_type":    member,
		"call":                     pythonCall,
		"parenthesized_expression": first,
		"await":                    counted(IdiomAwait, first),
		"keyword_argument":         func(w *walker, n node) route { w.use(n.Field("value")); return unknown },
		"type":                     pythonType,
		"generic_type":             generic(wrappers, collections),
		"union_type":               union,
		"subscript": func(w *walker, n node) route {
			if name := lastName(n.Head().Text()); isWrapper[name] || isCollection[name] {
				return w.applied(w.value(n.Head()), w.use(n.Field("subscript")), isWrapper, isCollection)
			}
			if n.Parent().Role() == "superclasses" {
				return first(w, n)
			}
			return element(w, n)
		},
		"global_statement nonlocal_statement future_import_statement": skip,

		"if_statement":                      pythonIf,
		"for_statement":                     pythonLoop(forEach("left", "right")),
		"while_statement":                   pythonLoop(branch),
		"conditional_expression":            branch,
		"except_clause except_group_clause": counted(IdiomCatch, branch),
		"try_statement":                     pythonLoop(descendants),
		"match_statement":                   selection,
		"case_pattern":                      pythonPattern,
		"case_clause":                       pythonCase,
		"boolean_operator":                  operation,
		"if_clause":                         choice,
		"assert_statement":                  pythonAssert,
		"with_statement":                    counted(IdiomCleanup, descendants),
		"raise_statement":                   pythonRaise,
		"list_comprehension set_comprehension dictionary_comprehension generator_expression": pythonComprehension,
	}
}

func isPublicInPython(name string) bool {
	return !strings.HasPrefix(name, "_") || strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__")
}

func applyPublicNames(w *walker) {
	if len(w.publicNames) == 0 {
		return
	}
	for i, s := range w.facts.Symbols {
		if !strings.Contains(s.Name, ".") {
			w.facts.Symbols[i].Exported = w.publicNames[s.Name]
		}
	}
}

// pythonDecorated walks the definition first, so that its decorators count as its references.
func pythonDecorated(w *walker, n node) route {
	definition := n.Field("definition")
	outer := w.current
	index := len(w.spans)
	w.use(definition)
	if index < len(w.spans) {
		w.current = index
	}
	w.childrenBut(n, definition)
	w.current = outer
	return unknown
}

func pythonFunction(w *walker, n node) route {
	f := w.functionAt(n)
	f.receiver = w.inType
	for d := n.Parent().First(); d.Is("decorator", "comment") && n.Parent().Is("decorated_definition"); d = d.Next() {
		f.receiver = f.receiver && d.Head().Text() != "staticmethod"
	}
	return w.defineFunction(f)
}

func pythonClass(w *walker, n node) route {
	superclasses := n.Field("superclasses")
	kind := Class
	for base := range superclasses.Children() {
		switch name, _, _ := strings.Cut(base.Text(), "["); lastName(name) {
		case "Enum", "IntEnum", "StrEnum", "Flag", "IntFlag":
			kind = Enum
		case "Protocol":
			kind = Interface
		}
	}
	w.defineType(n, n, n.Field("name").Text(), kind, func() {
		if superclasses.Head().Text() != "object" {
			bases(Extend)(w, superclasses)
		}
		w.use(n.Field("body"))
	})
	return unknown
}

func pythonAlias(w *walker, n node) route {
	name, _, _ := strings.Cut(n.Head().Text(), "[")
	w.defineType(n, n, name, Type, func() { w.use(n.Tail()) })
	return unknown
}

func pythonAssignment(w *walker, n node) route {
	v := variableAt(n)
	name := v.target.Text()
	switch {
	case v.target.Is("attribute"):
		if t := w.valueOf(v); w.value(v.target.Head()) == w.self {
			w.assignMember(v.target.Tail().Text(), t)
		} else {
			w.use(v.target)
		}
	case name == "__all__" && v.value.Is("list", "tuple"):
		w.publicNames = map[string]bool{}
		for item := range v.value.Children() {
			w.publicNames[stringValue(item)] = true
		}
	case isUpperCase(name):
		w.defineVariable(v, Const)
	default:
		w.defineVariable(v, Variable)
	}
	return unknown
}

// pythonAs binds "with x as name" and "except E as name". A context manager mostly returns itself.
func pythonAs(w *walker, n node) route {
	w.bindPattern(n.Tail(), w.use(n.Head()))
	return unknown
}

func pythonType(w *walker, n node) route {
	switch inner := n.Head(); inner.Kind() {
	case "string":
		if name := stringValue(inner); name != "" && dotted(name) == name {
			return w.global(name)
		}
		return unknown
	case "binary_operator":
		return union(w, inner)
	}
	return first(w, n)
}

func pythonCall(w *walker, n node) route {
	switch callee := n.Head(); callee.Text() {
	case "super":
		return super(w, n)
	case "cls":
		class := w.lookUp("cls")
		w.refer(class, Instantiate, n.Start())
		w.childrenBut(n, callee)
		return class
	}
	return call(w, n)
}

func pythonIf(w *walker, n node) route {
	if lastName(n.Field("condition").Text()) != "TYPE_CHECKING" {
		return conditional(w, n)
	}
	w.path()
	w.structure()
	guarded := n.Field("consequence")
	outer := w.typeOnly
	w.typeOnly = true
	w.use(guarded)
	w.typeOnly = outer
	w.childrenBut(n, guarded)
	return unknown
}

// pythonLoop counts the "else" of a loop or "try" as a path.
func pythonLoop(r rule) rule {
	return func(w *walker, n node) route {
		if n.Child("else_clause").Exists() {
			w.path()
		}
		return r(w, n)
	}
}

func pythonCase(w *walker, n node) route {
	if n.Head().Text() != "_" {
		w.path()
	}
	return w.children(n)
}

// pythonCapture returns a pattern's bare name, which captures and does not compare, or "".
func pythonCapture(pattern node) string {
	if name := pattern.Head(); name.Is("dotted_name") && !strings.Contains(name.Text(), ".") {
		return name.Text()
	}
	return ""
}

func pythonPattern(w *walker, n node) route {
	if name := pythonCapture(n); name != "" {
		w.bind(name, unknown)
		return unknown
	}
	return w.children(n)
}

// pythonAssert counts one path, whatever the assertion holds.
func pythonAssert(w *walker, n node) route {
	paths := w.measure().Cyclomatic
	w.children(n)
	w.measure().Cyclomatic = paths + 1
	return unknown
}

func pythonRaise(w *walker, n node) route {
	if w.idiom(IdiomThrow); n.Has("from") {
		w.idiom(IdiomErrorWrap)
	}
	return w.children(n)
}

// pythonComprehension binds the loops' variables before it walks the expression in front of them.
func pythonComprehension(w *walker, n node) route {
	defer w.closeScope(w.openScope())
	body := n.Field("body")
	for child := range n.Children() {
		if child.Is("for_in_clause") {
			w.path()
			w.jump()
			w.bindPattern(child.Field("left"), w.step(w.use(child.Field("right")), StepElement))
		} else if child != body {
			w.use(child)
		}
	}
	w.use(body)
	return unknown
}

func (w *walker) pythonImportOf(path string, names []Binding, n node) {
	i := Import{Path: path, Names: names, TypeOnly: w.typeOnly}
	if w.measuring != 0 {
		i.Kind = Deferred
		w.confine(names)
	}
	w.addImport(i, span{n.Start(), n.End()})
}

// pythonImport gives "import a.b" no alias: it binds "a", through which "a.b" is reached.
func pythonImport(w *walker, n node) route {
	for child := range n.Children() {
		path := dotted(child.Field("name").Or(child).Text())
		w.pythonImportOf(path, []Binding{{Whole, child.Field("alias").Text()}}, n)
	}
	return unknown
}

func pythonImportFrom(w *walker, n node) route {
	var names []Binding
	for child := range n.Children() {
		if child.Is("wildcard_import") {
			names = append(names, Binding{Name: Everything})
		} else if child.Role() == "name" {
			name := child.Field("name").Or(child)
			names = append(names, Binding{name.Text(), child.Field("alias").Or(name).Text()})
		}
	}
	w.pythonImportOf(strings.ReplaceAll(n.Field("module_name").Text(), " ", ""), names, n)
	return unknown
}
