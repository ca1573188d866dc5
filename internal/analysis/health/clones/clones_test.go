package clones

import (
	"fmt"
	"strings"
	"testing"

	"cairn/internal/source/lang"
)

func find(t *testing.T, texts ...string) (found []string) {
	var sources []Source
	for _, text := range texts {
		facts, err := lang.Parse("a.py", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		sources = append(sources, Source{facts.Clones, func() []Token { return Tokenize("a.py", []byte(text)) }, true})
	}
	pairs, _ := Find(t.Context(), sources, 60)
	for _, p := range pairs {
		found = append(found,
			fmt.Sprintf("%d:%d-%d %d:%d-%d", p.A.Source, p.A.Line, p.A.EndLine, p.B.Source, p.B.Line, p.B.EndLine))
	}
	return found
}

func TestFind(t *testing.T) {
	body := ""
	for i := range 30 {
		body += fmt.Sprintf("v%d = call(a, b%d)\n", i, i)
	}
	for want, texts := range map[string][]string{
		"[0:1-30 1:3-32]":  {body, "# A comment.\nother\n" + strings.ReplaceAll(body, ", ", ",") + "more\n"},
		"[0:1-30 0:32-61]": {body + "between\n" + body},
		"[]": {
			strings.Repeat("total = add(total, x)\n", 5000), "table = [" + strings.Repeat("1, 2,\n", 30000) + "]",
		},
	} {
		if got := fmt.Sprint(find(t, texts...)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestHeaderEnd(t *testing.T) {
	for _, c := range []struct {
		file, text string
		line, want int
	}{
		{"a.py", "def f(a):\n    g(\n        a)\n", 1, 1},
		{"a.py", "def f(\n    a=(),\n    b={},\n) -> None:\n    pass\n", 1, 4},
		{"a.go", "package a\nfunc (t T) f(\n\ta int,\n\tb interface{},\n) {\n\tg()\n}\n", 2, 5},
		{"a.js", "function F({\n  a,\n  b,\n}) {\n  g();\n}\n", 1, 4},
		{"a.js", "run(function (a) {\n  g();\n});\nh();\n", 1, 1},
		{"a.js", "run((a) => (\n  g()\n));\nh();\n", 1, 1},
	} {
		if got := HeaderEnd(Tokenize(c.file, []byte(c.text)), c.line); got != c.want {
			t.Errorf("%q: got line %d, want %d", c.text, got, c.want)
		}
	}
}
