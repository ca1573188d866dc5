package lang

import (
	"go/ast"
	"go/parser"
	gotoken "go/token"
	"strconv"
	"strings"
)

// goWalker reports Go's own syntax tree to the collector. Go's parser is four times as fast
// as tree-sitter's, and knows the newest syntax.
type goWalker struct {
	*collector
	// shift turns a position in the parsed text into an offset in the file, which end bounds.
	shift, end int
	// function is the name by which the current function would call itself.
	function string
}

func extractGo(c *collector) error {
	if err := c.scanGo(); err != nil {
		return err
	}
	w := goWalker{collector: c, shift: -1, end: len(c.text)}
	file, err := parser.ParseFile(gotoken.NewFileSet(), "", c.text, parser.SkipObjectResolution)
	c.facts.Package = file.Name.Name
	if err == nil {
		w.declarations(file)
		return nil
	}
	// One missing brace makes the parser swallow the rest, so each declaration is parsed alone.
	const header = "package p;"
	c.facts.Partial = true
	starts := c.goDeclarationStarts()
	for i, start := range starts[:len(starts)-1] {
		w.shift = start - len(header) - 1
		w.end = starts[i+1]
		if docStart := c.starts[c.commentsAbove(w.end)-1]; w.end < len(c.text) && docStart > start {
			w.end = docStart
		}
		file, _ = parser.ParseFile(gotoken.NewFileSet(), "", header+c.text[start:w.end], parser.SkipObjectResolution|parser.AllErrors)
		w.declarations(file)
	}
	return nil
}

func (w *goWalker) offset(p gotoken.Pos) int {
	if !p.IsValid() {
		return w.end
	}
	return min(max(int(p)+w.shift, 0), w.end)
}

func (w *goWalker) span(n ast.Node) span {
	start := w.offset(n.Pos())
	end := w.offset(n.End())
	if end <= start {
		end = w.end
	}
	return span{start, end}
}

func (w *goWalker) declarations(file *ast.File) {
	for _, declaration := range file.Decls {
		switch d := declaration.(type) {
		case *ast.FuncDecl:
			w.funcDecl(d)
		case *ast.GenDecl:
			w.genDecl(d)
		}
		w.current = TopLevel
	}
}

func (w *goWalker) defineAt(n ast.Node, name string, kind Kind, body gotoken.Pos, keyword string) {
	s := w.span(n)
	_, last := Expr(name).Cut()
	w.define(definition{
		name: name, kind: kind, exported: ast.IsExported(last), keyword: keyword,
		lead: s.start, start: s.start, body: min(w.offset(body), s.end), end: s.end,
	})
}

func (w *goWalker) funcDecl(d *ast.FuncDecl) {
	defer w.closeScope(w.openScope())
	name := d.Name.Name
	kind := Function
	w.function = name
	if d.Recv != nil && len(d.Recv.List) > 0 {
		name = qualify(w.receiverType(d.Recv.List[0].Type), name)
		kind = Method
		w.function = ""
	}
	w.defineAt(d, name, kind, d.Type.End(), "")
	w.typeParameters(d.Type.TypeParams)
	w.fields(d.Recv)
	w.declareType(name, w.funcBody(name, d, d.Type, d.Body)...)
}

// receiverType names a method's type, and puts the type's parameters in scope.
func (w *goWalker) receiverType(e ast.Expr) string {
	var parameters []ast.Expr
	for {
		switch t := e.(type) {
		case *ast.StarExpr:
			e = t.X
		case *ast.ParenExpr:
			e = t.X
		case *ast.IndexExpr:
			e = t.X
			parameters = []ast.Expr{t.Index}
		case *ast.IndexListExpr:
			e = t.X
			parameters = t.Indices
		case *ast.Ident:
			for _, p := range parameters {
				w.bindExpr(p, unknown)
			}
			return t.Name
		default:
			return ""
		}
	}
}

// funcBody walks a function, and returns its result types. A closure is measured with its parent.
func (w *goWalker) funcBody(name string, n ast.Node, t *ast.FuncType, body *ast.BlockStmt) []route {
	defer w.closeScope(w.openScope())
	// All types are read before any name is bound: in "func(url url.URL) url.URL" each is the package.
	parameters := w.fieldTypes(t.Params)
	results := w.fieldTypes(t.Results)
	w.bindFields(t.Params, parameters)
	w.bindFields(t.Results, results)
	switch {
	case body == nil:
	case w.measuring == 0:
		outer := w.startFunction(name, w.span(n))
		m := w.measure()
		m.Params = len(parameters)
		m.TypedParams = len(parameters)
		m.TypedResult = true
		w.statements(body.List)
		w.meter = outer
	default:
		w.nested(body)
	}
	return results
}

// fieldTypes returns a type for each name in the list, or for each field without one.
func (w *goWalker) fieldTypes(list *ast.FieldList) (types []route) {
	if list == nil {
		return nil
	}
	for _, field := range list.List {
		t := w.use(field.Type)
		if w.lastStep(t) == StepElement {
			t = w.steps[t].parent // type arguments
		}
		for range max(len(field.Names), 1) {
			types = append(types, t)
		}
	}
	return types
}

func (w *goWalker) bindFields(list *ast.FieldList, types []route) {
	if list == nil {
		return
	}
	for _, field := range list.List {
		for i, name := range field.Names {
			w.bind(name.Name, types[i])
		}
		types = types[max(len(field.Names), 1):]
	}
}

func (w *goWalker) fields(list *ast.FieldList) { w.bindFields(list, w.fieldTypes(list)) }

func (w *goWalker) typeParameters(list *ast.FieldList) {
	w.bindFields(list, make([]route, list.NumFields()))
	w.fieldTypes(list)
}

func (w *goWalker) genDecl(d *ast.GenDecl) {
	if d.Tok == gotoken.IMPORT {
		w.importSpans = append(w.importSpans, w.span(d))
	}
	var repeated ast.Expr
	for _, spec := range d.Specs {
		var whole ast.Node = d
		keyword := ""
		if d.Lparen.IsValid() {
			whole = spec
			keyword = d.Tok.String() + " "
		}
		first := len(w.facts.Symbols)
		switch s := spec.(type) {
		case *ast.ImportSpec:
			w.importSpec(s)
		case *ast.TypeSpec:
			w.typeSpec(s, whole, keyword)
		case *ast.ValueSpec:
			if s.Type != nil || len(s.Values) > 0 {
				repeated = s.Type // a constant without a value repeats the one before
			}
			w.valueSpec(s, repeated, d.Tok, whole, keyword)
		}
		if start := w.offset(d.Pos()); first < len(w.facts.Symbols) && w.commentsAbove(start) < w.line(start) {
			w.facts.Symbols[first].Documented = true // by the comment on its group
		}
	}
}

func (w *goWalker) importSpec(s *ast.ImportSpec) {
	path, err := strconv.Unquote(s.Path.Value)
	if err != nil {
		return
	}
	// Without an alias the name is the imported package's own, which only the graph can know.
	binding := Binding{Name: Whole}
	if s.Name != nil {
		binding.Alias = s.Name.Name
	}
	if binding.Alias == "." {
		binding = Binding{Name: Everything}
	}
	w.addImport(Import{Path: path, Names: []Binding{binding}}, w.span(s))
}

func (w *goWalker) typeSpec(s *ast.TypeSpec, whole ast.Node, keyword string) {
	defer w.closeScope(w.openScope())
	name := s.Name.Name
	kind := Type
	body := s.End()
	var members *ast.FieldList
	switch t := s.Type.(type) {
	case *ast.StructType:
		members = t.Fields
		body = t.Fields.Opening
	case *ast.InterfaceType:
		kind = Interface
		members = t.Methods
		body = t.Methods.Opening
	}
	w.defineAt(whole, name, kind, body, keyword)
	w.typeParameters(s.TypeParams)
	switch {
	case members != nil:
		for _, member := range members.List {
			w.member(name, kind, member)
		}
	case s.Assign.IsValid():
		w.inherit(name, w.use(s.Type), Use, w.offset(s.Pos()))
	default:
		w.declareType(name, w.use(s.Type))
	}
}

func (w *goWalker) member(owner string, kind Kind, member *ast.Field) {
	if signature, ok := member.Type.(*ast.FuncType); ok && kind == Interface && len(member.Names) > 0 {
		outer := w.current
		name := qualify(owner, member.Names[0].Name)
		w.defineAt(member, name, Method, member.End(), "")
		w.declareType(name, w.funcBody(name, member, signature, nil)...)
		w.current = outer
		return
	}
	if len(member.Names) > 0 {
		fieldType := w.use(member.Type)
		for _, name := range member.Names {
			w.declareField(qualify(owner, name.Name), fieldType)
		}
	} else if embedded := w.namedType(member.Type); isName(w.lastStep(embedded)) {
		w.inherit(owner, embedded, Extend, w.offset(member.Pos()))
		w.declareField(qualify(owner, w.lastStep(embedded)), embedded)
	}
}

func (w *goWalker) valueSpec(s *ast.ValueSpec, declared ast.Expr, tok gotoken.Token, whole ast.Node, keyword string) {
	w.function = ""
	for i, name := range s.Names {
		var value ast.Expr
		if i < len(s.Values) {
			value = s.Values[i]
		}
		kind := Variable
		body := s.End()
		if tok == gotoken.CONST {
			kind = Const
		}
		switch v := value.(type) {
		case *ast.FuncLit:
			body = v.Type.End()
		case *ast.CompositeLit:
			body = v.Lbrace
		}
		w.current = TopLevel
		if name.Name != "_" {
			w.defineAt(whole, name.Name, kind, body, keyword)
		}
		if literal, ok := value.(*ast.FuncLit); ok {
			w.funcBody(name.Name, literal, literal.Type, literal.Body)
		} else if t := w.typeOf(declared, value); name.Name != "_" {
			w.declareType(name.Name, t)
		}
	}
}

// typeOf walks both parts of "var x T = v", and prefers the stated type.
func (w *goWalker) typeOf(declared, value ast.Expr) route {
	t := w.use(value)
	if declared != nil {
		return w.use(declared)
	}
	return t
}

// goDeclarationStarts returns the offsets of declaration keywords in the first column, then the text's end.
func (c *collector) goDeclarationStarts() (starts []int) {
	for _, t := range c.tokens {
		switch c.text[t.start:t.end] {
		case "func", "type", "var", "const", "import":
			if t.start == 0 || strings.HasSuffix(c.text[:t.start], "\n") {
				starts = append(starts, int(t.start))
			}
		}
	}
	return append(starts, len(c.text))
}
