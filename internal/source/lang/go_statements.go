package lang

import (
	"go/ast"
	gotoken "go/token"
	"strconv"
)

func (w *goWalker) statements(list []ast.Stmt) {
	for _, s := range list {
		w.statement(s)
	}
}

func (w *goWalker) nested(body *ast.BlockStmt) {
	w.nesting++
	w.statement(body)
	w.nesting--
}

func (w *goWalker) statement(statement ast.Stmt) {
	switch s := statement.(type) {
	case nil:
	case *ast.ExprStmt:
		w.use(s.X)
	case *ast.AssignStmt:
		w.assign(s)
	case *ast.ReturnStmt:
		w.useAll(s.Results)
	case *ast.DeclStmt:
		w.localDecl(s.Decl)
	case *ast.IncDecStmt:
		w.use(s.X)
	case *ast.SendStmt:
		w.use(s.Chan)
		w.use(s.Value)
	case *ast.DeferStmt:
		w.idiom(IdiomCleanup)
		w.use(s.Call)
	case *ast.GoStmt:
		w.idiom(IdiomGoroutine)
		w.use(s.Call)
	case *ast.BranchStmt:
		if s.Label != nil {
			w.jump()
		}
	default:
		if w.descend() {
			mark := w.openScope()
			w.compound(statement)
			w.closeScope(mark)
			w.depth--
		}
	}
}

// compound walks a statement that has a scope of its own.
func (w *goWalker) compound(statement ast.Stmt) {
	switch s := statement.(type) {
	case *ast.BlockStmt:
		w.statements(s.List)
	case *ast.LabeledStmt:
		w.statement(s.Stmt)
	case *ast.IfStmt:
		w.ifChain(s)
	case *ast.ForStmt:
		w.path()
		w.structure()
		w.statement(s.Init)
		w.use(s.Cond)
		w.statement(s.Post)
		w.nested(s.Body)
	case *ast.RangeStmt:
		w.path()
		w.structure()
		if element := w.step(w.use(s.X), StepElement); s.Tok == gotoken.DEFINE {
			w.bindExpr(s.Key, unknown)
			w.bindExpr(s.Value, element)
		}
		w.nested(s.Body)
	case *ast.SwitchStmt:
		w.structure()
		w.statement(s.Init)
		w.use(s.Tag)
		w.nested(s.Body)
	case *ast.TypeSwitchStmt:
		w.typeSwitch(s)
	case *ast.SelectStmt:
		w.structure()
		w.nested(s.Body)
	case *ast.CaseClause:
		w.caseClause(s, nil)
	case *ast.CommClause:
		if s.Comm != nil {
			w.path()
		}
		w.statement(s.Comm)
		w.statements(s.Body)
	}
}

func (w *goWalker) ifChain(s *ast.IfStmt) {
	w.structure()
	for s != nil {
		w.path()
		w.statement(s.Init)
		w.use(s.Cond)
		w.nested(s.Body)
		if s.Else != nil {
			w.jump()
		}
		if block, ok := s.Else.(*ast.BlockStmt); ok {
			w.nested(block)
		}
		s, _ = s.Else.(*ast.IfStmt)
	}
}

func (w *goWalker) typeSwitch(s *ast.TypeSwitchStmt) {
	w.structure()
	w.statement(s.Init)
	w.statement(s.Assign)
	var subject ast.Expr
	if assign, ok := s.Assign.(*ast.AssignStmt); ok {
		subject = assign.Lhs[0]
	}
	w.nesting++
	for _, statement := range s.Body.List {
		if clause, ok := statement.(*ast.CaseClause); ok {
			mark := w.openScope()
			w.caseClause(clause, subject)
			w.closeScope(mark)
		}
	}
	w.nesting--
}

// caseClause walks one case. The subject of a type switch takes the type of a case that names one.
func (w *goWalker) caseClause(s *ast.CaseClause, subject ast.Expr) {
	if s.List != nil {
		w.path()
	}
	if len(s.List) == 1 {
		w.bindExpr(subject, w.use(s.List[0]))
	} else {
		w.useAll(s.List)
	}
	w.statements(s.Body)
}

func (w *goWalker) bindExpr(e ast.Expr, value route) {
	if name, ok := e.(*ast.Ident); ok && name.Name != "_" {
		w.bind(name.Name, value)
	}
}

func (w *goWalker) assign(s *ast.AssignStmt) {
	if s.Tok != gotoken.DEFINE {
		w.useAll(s.Lhs)
		w.useAll(s.Rhs)
		return
	}
	var buffer [4]route
	values := buffer[:0]
	for _, e := range s.Rhs {
		values = append(values, w.use(e))
	}
	for i, name := range s.Lhs {
		w.bindExpr(name, w.nthValue(values, i))
	}
}

// nthValue is what the nth name on the left of an assignment receives.
func (w *goWalker) nthValue(values []route, n int) route {
	switch {
	case n < len(values):
		return values[n]
	case len(values) == 1 && w.lastStep(values[0]) == StepCall:
		return w.step(w.steps[values[0]].parent, "("+strconv.Itoa(n)+")")
	}
	return unknown
}

func (w *goWalker) localDecl(declaration ast.Decl) {
	d, ok := declaration.(*ast.GenDecl)
	if !ok {
		return
	}
	for _, spec := range d.Specs {
		switch s := spec.(type) {
		case *ast.TypeSpec:
			w.bind(s.Name.Name, unknown)
			w.use(s.Type)
		case *ast.ValueSpec:
			w.localValues(s)
		}
	}
}

func (w *goWalker) localValues(s *ast.ValueSpec) {
	declared := w.use(s.Type)
	var values []route
	for _, e := range s.Values {
		values = append(values, w.use(e))
	}
	for i, name := range s.Names {
		if s.Type != nil {
			w.bindExpr(name, declared)
		} else {
			w.bindExpr(name, w.nthValue(values, i))
		}
	}
}
