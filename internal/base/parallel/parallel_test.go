package parallel

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
)

func TestPanicBecomesAnError(t *testing.T) {
	var group Group
	finished := false
	group.Go(func() error { panic("out of range") })
	group.Go(func() error {
		finished = true
		return nil
	})
	if err := group.Wait(); err == nil || !strings.Contains(err.Error(), "out of range") || !finished {
		t.Errorf("got %v; the other goroutine finished: %v", err, finished)
	}
}

func TestLowerLayersStartGoroutinesOnlyInAGroup(t *testing.T) {
	positions := token.NewFileSet()
	check := func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.GoStmt:
			t.Errorf("%s: use parallel.Group", positions.Position(n.Pos()))
		case *ast.SelectorExpr:
			if from, ok := n.X.(*ast.Ident); ok && (from.Name == "errgroup" || n.Sel.Name == "WaitGroup") {
				t.Errorf("%s: use parallel.Group", positions.Position(n.Pos()))
			}
		}
		return true
	}
	for _, layer := range []string{"analysis", "index", "source"} {
		err := filepath.WalkDir(filepath.Join("..", "..", layer), func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(positions, path, nil, 0)
			if err == nil {
				ast.Inspect(file, check)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
