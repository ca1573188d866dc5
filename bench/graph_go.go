package main

import (
	"context"
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"path/filepath"
	"strconv"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"

	"cairn/internal/analysis/graph"
	"cairn/internal/index"
	"cairn/internal/source/lang/facts"
)

// goTruth is what go list and go/types know of a module and its tests.
type goTruth struct {
	root  string
	set   *token.FileSet
	built map[string]bool
	// imports lead from files to folders, and uses to the files that define the names used, in
	// the file's own package or one that it imports.
	imports, uses pairs
	// blank holds the imports that use no name.
	blank pairs
	// calls include those of interface methods, and static ones do not.
	calls, static pairs
}

func (c *comparison) compareGo(ctx context.Context) error {
	truth := &goTruth{
		root: c.project.Root, set: token.NewFileSet(), built: map[string]bool{},
		imports: pairs{}, uses: pairs{}, blank: pairs{}, calls: pairs{}, static: pairs{},
	}
	loaded, err := packages.Load(&packages.Config{
		Context: ctx, Dir: truth.root, Fset: truth.set, Tests: true, Mode: packages.LoadAllSyntax,
	}, "./...")
	if err != nil {
		return err
	}
	if packages.PrintErrors(loaded) > 0 {
		return errors.New("the module does not build")
	}
	for _, pkg := range loaded {
		for _, file := range pkg.Syntax {
			truth.read(pkg, file)
		}
	}
	imports := pairs{}
	uses, err := c.edges(func(e graph.Edge) bool {
		folder := pair{e.From, path.Dir(e.To)}
		if truth.built[e.From] && e.Type == index.Import {
			imports[folder] = true
		}
		return truth.built[e.From] && truth.built[e.To] && !truth.blank[folder]
	})
	if err != nil {
		return err
	}
	c.report("imports", imports, truth.imports, truth.imports)
	c.report("defining files", uses, truth.uses, truth.uses)
	calls, err := c.goCalls(truth.built)
	c.report("static calls", calls, truth.calls, truth.static)
	return err
}

// goCalls lists the graph's calls of functions and methods. A caller that is neither is its file.
func (c *comparison) goCalls(built map[string]bool) (pairs, error) {
	callable := map[string]bool{}
	for file := range built {
		symbols, err := c.index.BareSymbols(c.index.File(file))
		if err != nil {
			return nil, err
		}
		for _, s := range symbols {
			callable[file+"#"+s.Name] = s.Kind.IsCallable()
		}
	}
	calls := pairs{}
	for file := range built {
		references, err := c.graph.References(file)
		if err != nil {
			return nil, err
		}
		for _, r := range references {
			caller := file + "#" + r.From
			if !callable[caller] {
				caller = file
			}
			for _, target := range r.Targets {
				if callee := target.Path + "#" + target.Name; r.Kind == facts.Call && callable[callee] {
					calls[pair{caller, callee}] = true
				}
			}
		}
	}
	return calls, nil
}

// local gives a path from the root, or "" for one outside it.
func (t *goTruth) local(file string) string {
	if relative, err := filepath.Rel(t.root, file); err == nil && filepath.IsLocal(relative) {
		return filepath.ToSlash(relative)
	}
	return ""
}

func (t *goTruth) fileOf(position token.Pos) string {
	return t.local(t.set.PositionFor(position, false).Filename)
}

func (t *goTruth) read(pkg *packages.Package, file *ast.File) {
	from := t.fileOf(file.Pos())
	if from == "" {
		return
	}
	t.built[from] = true
	visible := map[string]bool{pkg.PkgPath: true}
	for _, spec := range file.Imports {
		importPath, _ := strconv.Unquote(spec.Path.Value)
		visible[importPath] = true
		if imported := pkg.Imports[importPath]; imported != nil && t.local(imported.Dir) != "" {
			edge := pair{from, t.local(imported.Dir)}
			t.imports[edge] = true
			t.blank[edge] = spec.Name != nil && spec.Name.Name == "_"
		}
	}
	for _, declaration := range file.Decls {
		caller := from
		if function, ok := declaration.(*ast.FuncDecl); ok {
			caller = t.nameOf(pkg.TypesInfo.Defs[function.Name].(*types.Func))
		}
		ast.Inspect(declaration, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.Ident:
				if used := pkg.TypesInfo.Uses[n]; used != nil && used.Pkg() != nil && visible[used.Pkg().Path()] {
					if to := t.fileOf(used.Pos()); to != "" && to != from {
						t.uses[pair{from, to}] = true
					}
				}
			case *ast.CallExpr:
				t.readCall(caller, pkg.TypesInfo, n)
			}
			return true
		})
	}
}

func (t *goTruth) readCall(caller string, info *types.Info, call *ast.CallExpr) {
	if callee, ok := typeutil.Callee(info, call).(*types.Func); ok && t.fileOf(callee.Pos()) != "" {
		edge := pair{caller, t.nameOf(callee)}
		t.calls[edge] = true
		if typeutil.StaticCallee(info, call) != nil {
			t.static[edge] = true
		}
	}
}

func (t *goTruth) nameOf(function *types.Func) string {
	name := function.Name()
	if receiver := function.Origin().Signature().Recv(); receiver != nil {
		owner := receiver.Type()
		if pointer, ok := owner.(*types.Pointer); ok {
			owner = pointer.Elem()
		}
		if named, ok := owner.(interface{ Obj() *types.TypeName }); ok {
			name = named.Obj().Name() + "." + name
		}
	}
	return t.fileOf(function.Pos()) + "#" + name
}
