package lang

import "testing"

func TestOnlyCertainFaultsAreTheTextsOwn(t *testing.T) {
	for _, c := range []struct {
		file, text string
		certain    bool
	}{
		{"a.sh", "{{,us-}ascii,greek{,8}}\nmac {,cs}macintosh\n", false},
		{"a.ts", "export function money(n: number): string {\n  return \"$\" + n;\n", true},
		{"a.js", "function f() {\n  g(1;\n}\n", true},
		{"a.java", "class A {\n  void f() {\n}\n", true},
		{"a.rs", "fn f() {\n  g(1);\n", true},
		{"a.py", "class Cart\n    pass\n", true},
		{"a.rb", "def f\n  1\n", true},
		{"a.go", "package a\nfunc f() { return 1 + }\n", true},
		{"a.py", "def first[T = int](items):\n    pass\n", false},
		{"a.c", "#if A\nvoid f(int a) {\n#else\nvoid f() {\n#endif\n}\n", false},
	} {
		if got := FirstFault(c.file, []byte(c.text)); got.Certain != c.certain {
			t.Errorf("%s %q: got %+v, want certain %v", c.file, c.text, got, c.certain)
		}
	}
}
