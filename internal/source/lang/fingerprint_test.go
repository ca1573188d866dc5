package lang

import (
	"testing"

	"github.com/zeebo/xxh3"
)

// Users' memory files hold fingerprints. If one of these values changes, every citation of that
// kind in every project turns stale: fix the code, not the test.
func TestFingerprintsArePinned(t *testing.T) {
	for _, c := range []struct {
		file, text, plain string
		want              uint64
	}{
		{"a.go", "package a\nfunc F(a, b int) string { return `x` }", `func F(a,b int)string{return"x"}`,
			0xadcce1270f8093eb},
		{"a.py", "def f(a):\n    'doc'\n    if a:\n        return f'x'\n", `def f(a):if a:returnf"x"}}`,
			0x262587681fa14841},
		{"a.ts", "export const f = (a: number) => [a, 'x',];", `export const f=(a:number)=>[a,"x"]`,
			0x7cf3e9fcb3e6932d},
		{"A.java", "@B class A { int x = 1; }", `@B class A{int x=1;}`, 0xa86be0b98b8d6046},
		{"a.rs", "#[inline] fn f() -> u8 { 1 }", `#[inline]fn f()->u8{1}`, 0x52e1f1eb7c01f5c5},
		{"a.md", "# A\n\nsome  text\n", `#Asometext`, 0xbbc59dd7fb0d561c},
	} {
		got := mustParse(t, c.file, c.text).Symbols[0].Fingerprint
		if got != c.want || got != xxh3.HashString(c.plain) {
			t.Errorf("%s: got %#x, want %#x, the hash of %s", c.file, got, c.want, c.plain)
		}
	}
}

func TestFilesKeepTheFingerprintFromBeforeTheirParser(t *testing.T) {
	const text = "a { b = 'c'; } # d\n"
	for _, file := range []string{"a.ex", "a.proto", "a.scala", "a.sh", "a.sql", "a.tf"} {
		if got, want := mustParse(t, file, text).Fingerprint, xxh3.HashString("a{b='c';}#d"); got != want {
			t.Errorf("%s: got %#x, want %#x", file, got, want)
		}
	}
}

func TestFingerprintsFollowMeaningOnly(t *testing.T) {
	for _, c := range []struct{ file, original, reformatted, changed string }{
		{"a.go", "package a\nfunc F(a int) { g(a, 1); h() }",
			"package a\n// Doc.\nfunc F(\n\ta int,\n) {\n\tg(a, 1) /* why */\n\th()\n}",
			"package a\nfunc F(a int) { g(a, 2); h() }"},
		{"a.py", "def f(a):\n  if a:\n    g('it\\'s')\n    h()",
			"def f(\n    a,\n):\n    \"\"\"Doc.\"\"\"\n    if a:  # why\n        g(\"it's\"); h()\n",
			"def f(a):\n  if a:\n    g('it\\'s')\n  h()"},
		{"a.py", "@cached\ndef f(): pass", "@cached  # why\ndef f():\n  pass", "@other\ndef f(): pass"},
		{"a.js", "function f() { g({a: 'x'}); }", "/** Doc. */\nfunction f() {\n  g({\n    a: \"x\",\n  })\n}",
			"function f() { g({a: 'y'}); }"},
		{"a.tsx", "const A = () => <p>one two</p>", "const A = () => <p>\n  one\n  two\n</p>;",
			"const A = () => <p>one three</p>"},
		{"A.java", "class A { List<List<B>> f() { return x; } }",
			"class A {\n  // why\n  List<List<B> > f() {\n    return x;\n  }\n}",
			"class A { List<List<B>> f() { return y; } }"},
		{"a.rs", "fn f(a: u8) { g(a) }", "/// Doc.\nfn f(\n  a: u8,\n) {\n  g(a)\n}", "fn f(a: u8) { g(a); }"},
		{"a.md", "# A\none two", "# A\n\none\ntwo\n", "# A\none three"},
		{"a.yml", "a:\n  b:\n  - 1\nc: 2", "a:\r\n    b:\r\n        - 1\r\n\r\nc:  2\r\n", "a:\n  b:\n  - 1\n  c: 2"},
		{"a.txt", "one two", "one  two\r\n", "one three"},
	} {
		prints := func(text string) (both [2]uint64) {
			parsed := mustParse(t, c.file, text)
			if both[0], both[1] = parsed.Fingerprint, parsed.Fingerprint; len(parsed.Symbols) > 0 {
				both[1] = parsed.Symbols[0].Fingerprint
			}
			return both
		}
		original, changed := prints(c.original), prints(c.changed)
		if prints(c.reformatted) != original {
			t.Errorf("formatting changed the fingerprint of %q", c.original)
		}
		if changed[0] == original[0] || changed[1] == original[1] {
			t.Errorf("%q has the fingerprint of %q", c.changed, c.original)
		}
	}
}
