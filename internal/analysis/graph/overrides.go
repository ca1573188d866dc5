package graph

import (
	"cmp"
	"go/ast"
	"go/parser"
	"slices"
	"strings"

	"cairn/internal/source/lang"
	"cairn/internal/source/lang/facts"
)

// overridden returns the methods of bases and interfaces whose calls can run this one.
func (g *Graph) overridden(method Symbol) ([]Symbol, error) {
	owner, name := facts.Expr(method.Name).Cut()
	file := g.index.File(method.Path)
	switch {
	case owner == "" || file == nil || isConstructor(name):
		return nil, nil
	case lang.Has(file.Language, lang.ImplicitInterfaces):
		return g.fulfilled(method, name)
	}
	return g.binder.Overridden(method)
}

// isConstructor knows the constructors that share one name. A call of one always says which it means.
func isConstructor(name string) bool {
	return slices.Contains([]string{"__init__", "__new__", "constructor", "initialize", "__construct"}, name)
}

// fulfilled goes by names and by the numbers of parameters and results, since a Go type does not
// say which interfaces it implements.
func (g *Graph) fulfilled(method Symbol, name string) (found []Symbol, err error) {
	candidates, err := g.interfaceMethods(name)
	for i := 0; err == nil && i < len(candidates); i++ {
		var pairs [][2]Symbol
		pairs, err = g.binder.Counterparts(method, candidates[i])
		if len(pairs) > 0 && candidates[i] != method && !slices.ContainsFunc(pairs, g.differInArity) {
			found = append(found, candidates[i])
		}
	}
	return found, err
}

// interfaceMethods returns the methods of this name in the project's Go interfaces.
func (g *Graph) interfaceMethods(name string) ([]Symbol, error) {
	methods, known := g.inInterfaces[name]
	if known {
		return methods, nil
	}
	ids, err := g.index.Defining(name)
	for _, id := range ids {
		file := &g.index.Files()[id]
		if !lang.Has(file.Language, lang.ImplicitInterfaces) {
			continue
		}
		symbols := g.outline(file.Path)
		for _, s := range symbols {
			if s.Kind == facts.Interface && symbols[s.Name+"."+name].Kind == facts.Method {
				methods = append(methods, Symbol{Path: file.Path, Name: s.Name + "." + name})
			}
		}
	}
	slices.SortFunc(methods, compareSymbols)
	if err == nil {
		g.inInterfaces[name] = methods
	}
	return methods, err
}

func compareSymbols(a, b Symbol) int {
	return cmp.Or(strings.Compare(a.Path, b.Path), strings.Compare(a.Name, b.Name))
}

// outline holds a file's symbols by name. A file that is gone or cannot be read has none.
func (g *Graph) outline(path string) map[string]facts.Symbol {
	byName, known := g.outlines[path]
	if file := g.index.File(path); !known && file != nil && file.Parsed {
		symbols, err := g.index.Symbols(file)
		if err != nil {
			return nil
		}
		byName = make(map[string]facts.Symbol, len(symbols))
		for _, s := range symbols {
			byName[s.Name] = s
		}
		g.outlines[path] = byName
	}
	return byName
}

func (g *Graph) differInArity(pair [2]Symbol) bool {
	a := g.goType(pair[0])
	b := g.goType(pair[1])
	return a != nil && b != nil &&
		(a.Params.NumFields() != b.Params.NumFields() || a.Results.NumFields() != b.Results.NumFields())
}

// goType parses a method's signature, or gives nil for one that was cut short.
func (g *Graph) goType(method Symbol) *ast.FuncType {
	_, name := facts.Expr(method.Name).Cut()
	_, rest, _ := strings.Cut(g.outline(method.Path)[method.Name].Signature, name+"(")
	parsed, err := parser.ParseExpr("func(" + rest)
	if function, ok := parsed.(*ast.FuncType); ok && err == nil {
		return function
	}
	return nil
}
