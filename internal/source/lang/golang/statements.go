package golang

import (
	"go/ast"
	gotoken "go/token"
	"strconv"

	"cairn/internal/source/lang/facts"
	"cairn/internal/source/lang/walk"
)

func (w *goWalker) statements(list []ast.Stmt) {
	for _, s := range list {
		w.statement(s)
	}
}

func (w *goWalker) nested(body *ast.BlockStmt) {
	w.Nesting++
	w.statement(body)
	w.Nesting--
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
		w.write(s.X)
	case *ast.SendStmt:
		w.use(s.Chan)
		w.use(s.Value)
	case *ast.DeferStmt:
		w.CountIdiom(facts.IdiomCleanup)
		w.use(s.Call)
	case *ast.GoStmt:
		w.CountIdiom(facts.IdiomGoroutine)
		w.use(s.Call)
	case *ast.BranchStmt:
		if s.Label != nil {
			w.CountJump()
		}
	default:
		if w.Descend() {
			mark := w.OpenScope()
			w.compound(statement)
			w.CloseScope(mark)
			w.Depth--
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
		w.CountPath()
		w.CountStructure()
		w.statement(s.Init)
		w.use(s.Cond)
		w.statement(s.Post)
		w.nested(s.Body)
	case *ast.RangeStmt:
		w.CountPath()
		w.CountStructure()
		if element := w.Step(w.use(s.X), facts.StepElement); s.Tok == gotoken.DEFINE {
			w.bindExpr(s.Key, walk.Unknown)
			w.bindExpr(s.Value, element)
		}
		w.nested(s.Body)
	case *ast.SwitchStmt:
		w.CountStructure()
		w.statement(s.Init)
		w.use(s.Tag)
		w.nested(s.Body)
	case *ast.TypeSwitchStmt:
		w.typeSwitch(s)
	case *ast.SelectStmt:
		w.CountStructure()
		w.nested(s.Body)
	case *ast.CaseClause:
		w.caseClause(s, nil)
	case *ast.CommClause:
		if s.Comm != nil {
			w.CountPath()
		}
		w.statement(s.Comm)
		w.statements(s.Body)
	}
}

func (w *goWalker) ifChain(s *ast.IfStmt) {
	w.CountStructure()
	for s != nil {
		w.CountPath()
		w.statement(s.Init)
		w.use(s.Cond)
		w.nested(s.Body)
		if s.Else != nil {
			w.CountJump()
		}
		if block, ok := s.Else.(*ast.BlockStmt); ok {
			w.nested(block)
		}
		s, _ = s.Else.(*ast.IfStmt)
	}
}

func (w *goWalker) typeSwitch(s *ast.TypeSwitchStmt) {
	w.CountStructure()
	w.statement(s.Init)
	w.statement(s.Assign)
	var subject ast.Expr
	if assign, ok := s.Assign.(*ast.AssignStmt); ok {
		subject = assign.Lhs[0]
	}
	w.Nesting++
	for _, statement := range s.Body.List {
		if clause, ok := statement.(*ast.CaseClause); ok {
			mark := w.OpenScope()
			w.caseClause(clause, subject)
			w.CloseScope(mark)
		}
	}
	w.Nesting--
}

// caseClause walks one case. The subject of a type switch takes the type of a case that names one.
func (w *goWalker) caseClause(s *ast.CaseClause, subject ast.Expr) {
	if s.List != nil {
		w.CountPath()
	}
	if len(s.List) == 1 {
		w.bindExpr(subject, w.use(s.List[0]))
	} else {
		w.useAll(s.List)
	}
	w.statements(s.Body)
}

func (w *goWalker) bindExpr(e ast.Expr, value walk.AccessPath) {
	if name, ok := e.(*ast.Ident); ok && name.Name != "_" {
		w.Bind(name.Name, value)
	}
}

func (w *goWalker) assign(s *ast.AssignStmt) {
	if s.Tok != gotoken.DEFINE {
		for _, target := range s.Lhs {
			w.write(target)
		}
		w.useAll(s.Rhs)
		return
	}
	var buffer [4]walk.AccessPath
	values := buffer[:0]
	for _, e := range s.Rhs {
		values = append(values, w.use(e))
	}
	for i, name := range s.Lhs {
		w.bindExpr(name, w.nthValue(values, i))
	}
}

// nthValue is what the nth name on the left of an assignment receives.
func (w *goWalker) nthValue(values []walk.AccessPath, n int) walk.AccessPath {
	switch {
	case n < len(values):
		return values[n]
	case len(values) == 1 && w.LastStep(values[0]) == facts.StepCall:
		return w.Step(w.Receiver(values[0]), "("+strconv.Itoa(n)+")")
	}
	return walk.Unknown
}

func (w *goWalker) localDecl(declaration ast.Decl) {
	d, ok := declaration.(*ast.GenDecl)
	if !ok {
		return
	}
	for _, spec := range d.Specs {
		switch s := spec.(type) {
		case *ast.TypeSpec:
			w.Bind(s.Name.Name, walk.Unknown)
			w.use(s.Type)
		case *ast.ValueSpec:
			w.localValues(s)
		}
	}
}

func (w *goWalker) localValues(s *ast.ValueSpec) {
	declared := w.use(s.Type)
	var values []walk.AccessPath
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
