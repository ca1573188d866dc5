package lang

import (
	"fmt"
	"strings"
	"testing"
)

func TestSyntaxThatTheGrammarsLack(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"overloads.ts", "export const map: {\n  (a: 1): Box<1>\n  /** Two. */\n  <A>(a: A): void\n  // Three.\n  " +
			"<\n    B\n  >(b: B): B[]\n\t<C>(c: C): C\n} = make()\nfunction last() {}\n", "map:1-10 last:11-11"},
		{"continued.ts", "const id =\n  <A>(a: A) => a\nconst make = () =>\n  <A>(a: A) => a\nfunction pair\n  " +
			"<A>(a: A) {}\n", "id:1-2 make:3-4 pair:5-6"},
		{"types.ts", "export type * from './a'\nexport type * as b from './b'\nfunction last() {}\n", "last:3-3"},
		{"Job.kt", "fun interface Job {\n  fun run()\n}\n", "Job:1-3 Job.run:2-2"},
		{"Commas.kt", "@Tables(all = [\n  A::class,\n])\nclass Db\nfun f(x: Int) = when (x) {\n  1,\n  -> 2\n  else " +
			"-> 3\n}\n", "Db:4-4 f:5-9"},
		{"Actual.kt", "actual class Stop(\n  internal actual val job: Job\n) {\n  fun go() {}\n}\n",
			"Stop:1-5 Stop.go:4-4"},
		{"Annotated.kt", "@A\n@B\nprivate fun view() {\n  draw()\n}\n\n@A\n@B(1)\ninternal class Box {\n  fun " +
			"open() {}\n}\n\n@A\n@B\nprivate val late by lazy { 1 }\n\nfun last() {}\n",
			"view:3-5 Box:9-11 Box.open:10-10 late:15-15 last:17-17"},
		{"Empty.cs", "class A {\n  int[] a = [];\n  int[] B() => F([], new int[] { 1 });\n}\n", "A:1-4 A.B:3-3"},
		{"Bases.cs", "class A : B\n#if X\n  , C\n#else\n  , D\n#endif\n{\n  void M() {}\n}\n", "A:1-9 A.M:8-8"},
		{"Headers.cs", "class A {\n#if X\n  void New() {\n#else\n  void Old() {\n#endif\n  }\n}\n", "A:1-8 A.New:3-7"},
		{"Else.cs", "class A {\n  void M() {\n    if (a) {}\n#if X\n    else if (b) {}\n#endif\n    else {}\n  }\n}\n",
			"A:1-9 A.M:2-8"},
		{"Block.cs", "static class A {\n  extension<T>(T t) {\n    int B() { return 1; }\n  }\n}\n", "A:1-5 A.B:3-3"},
		{"Hooks.php", "<?php\nclass A {\n  public int $a { get { return 1; } }\n  function b() {}\n}\n",
			"A:2-5 A.b:4-4"},
		{"store.ts", "const s = create<S>()(keep((set) => ({\n  a: 1,\n  b: () => set(),\n})))\n", "s:1-4 s.b:3-3"},
		{"kernel.cu", "__global__ void a(float* __restrict__ p) {}\n__device__ int b() {}\n", "a:1-1 b:2-2"},
		{"enum.hpp", "enum class API Mode { A };\nenum struct API Kind : int { B };\n", "Mode:1-1 Kind:2-2"},
		{"split.c", "#  ifdef A\nint a(int x) {\n#  else\nint a(void) {\n#  endif\n}\n#if B\nint b() {}\n#else\n" +
			"int c() {}\n#endif\n", "a:2-6 b:8-8 c:10-10"},
		{"attributes.c", "API INLINE U32 a(char* RESTRICT p, int q UNUSED) PURE;\nAPI(int) WINAPI b(void) {\n" +
			"  each(x, list) { f(); }\n  LOCK(m)\n  return 1;\n}\n", "a:1-1 b:2-6"},
		{"linkage.h", "#ifdef __cplusplus\nextern \"C\" {\n#endif\n#define N 1 /* a */ + 2\nint a(void);\n" +
			"#ifdef __cplusplus\n}\n#endif\n", "N:4-4 a:5-5"},
		{"reflected.hpp", "CLASS()\nclass A : B {\n  BODY()\npublic:\n  PROPERTY(a, b=\"c\")\n  int x;\n" +
			"  template <class T, ENABLE_IF(a<T>::b && !c)> CONSTEXPR T f() const NOEXCEPT {}\n};\n", "A:2-8 A.f:7-7"},
		{"wrapped.h", "UNUSED(static int a(int x)) {\n  return x;\n}\nTRAIT(long long, b);\n", "a:1-3"},
		{"newer.cc", "extern template int a<char>();\nint b(T t = {}) {\n  if CONSTEXPR (c) return (unsigned(d) << " +
			"1);\n" +
			"  TRY { e(); } CATCH(...) {}\n}\n", "b:2-5"},
		{"Whole.cs", "/*\n Prose\n*/\n#if X\nclass New {}\n#else\nclass Old {}\n#endif\n", "New:5-5 Old:7-7"},
	} {
		parsed, err := Parse(c.file, []byte(c.text))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, s := range parsed.Symbols {
			got = append(got, fmt.Sprintf("%s:%d-%d", s.Name, s.Line, s.EndLine))
		}
		if parsed.Partial || strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %v, partial %v; want %s", c.file, got, parsed.Partial, c.want)
		}
		for _, i := range parsed.Imports {
			if !i.TypeOnly {
				t.Errorf("%s: the export of %s is not type-only", c.file, i.Path)
			}
		}
	}
}

func TestWhatARepairBlanksStillCountsInFingerprints(t *testing.T) {
	first := mustParse(t, "a.c", "API INLINE int a(void) PURE {}\n").Symbols[0]
	second := mustParse(t, "a.c", "API OUTLINE int a(void) PURE {}\n").Symbols[0]
	if first.Fingerprint == second.Fingerprint || first.Signature != "API INLINE int a(void) PURE" {
		t.Errorf("got %+v and %+v", first, second)
	}
}
