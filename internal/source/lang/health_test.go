package lang

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"cairn/internal/source/lang/facts"
	"cairn/internal/source/lang/walk"
)

func TestCognitiveComplexity(t *testing.T) {
	for body, want := range map[string]int{
		"if (a) { if (b) { f() } }":                              3,
		"if (a) { f() } else if (b) { if (c) { f() } }":          4,
		"if (a) { f() } else { f(); if (b) { f() } }":            4,
		"if (a) { f() } else if (b) { f() } else if (c) { f() }": 3,
		"switch (a) { case 1: f(); case 2: f(); default: f() }":  1,
		"x = a && b && c":                1,
		"x = a && b && c || d":           2,
		"x = a && b || c && d":           3,
		"if (a) { subject() }":           2,
		"x = \"if (a) { b && c }\" // ?": 0,
	} {
		for file, text := range map[string]string{"a.go": "package a\nfunc subject() {\n%s\n}",
			"a.ts": "function subject() {\n%s\n}"} {
			if got := mustParse(t, file, fmt.Sprintf(text, body)).Functions[0].Cognitive; got != want {
				t.Errorf("%s: %s scores %d, want %d", file, body, got, want)
			}
		}
	}
}

func TestMarkersAreOnlyInComments(t *testing.T) {
	const text = "'''TODO in a docstring'''\nx = 'TODO in a string'\n# see the TODO list\n# Todos are kept\n# " +
		"FIXME: this\ny = 1  # todo(me) that\n"
	parsed := mustParse(t, "a.py", text)
	if want := []facts.Marker{{Kind: "FIXME", Line: 5}, {Kind: "TODO", Line: 6}}; !slices.Equal(parsed.Markers, want) ||
		parsed.CodeLines != 2 ||
		parsed.CommentLines != 4 {
		t.Errorf("got %v, %d lines of code and %d of comments", parsed.Markers, parsed.CodeLines, parsed.CommentLines)
	}
}

func TestShortestCopySharesAClone(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	// Each statement is one token.
	code := func(tokens int) (text string) {
		for range tokens {
			text += fmt.Sprintf("name%d\n", random.Int())
		}
		return text
	}
	for range 200 {
		copied := code(walk.MinCloneTokens)
		first, second := code(random.IntN(40))+copied+code(random.IntN(40)), "import os\n"+code(random.IntN(40))+copied
		if !slices.ContainsFunc(mustParse(t, "a.py", first).Clones, func(a facts.Clone) bool {
			clones := mustParse(t, "b.py", second).Clones
			at := slices.IndexFunc(clones, func(b facts.Clone) bool { return a.Hash == b.Hash })
			return at >= 0 && gramOf(t, first, a) == gramOf(t, second, clones[at])
		}) {
			t.Fatalf("nothing shared between\n%s\nand\n%s", first, second)
		}
	}
}

func gramOf(t *testing.T, text string, clone facts.Clone) (hashes [walk.CloneGram]uint64) {
	t.Helper()
	tokens, err := Tokens("a.py", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	for i := range hashes {
		hashes[i] = tokens[clone.Token+i].Hash
	}
	return hashes
}

func TestRepetitiveDataGivesFewClones(t *testing.T) {
	table := "x = [" + strings.Repeat("1, 'a', None, ", 20_000) + "]"
	code := strings.Repeat("a.b(c)\n", 20_000)
	for text, most := range map[string]int{table: 0, code: 8} {
		if got := len(mustParse(t, "a.py", text).Clones); got > most {
			t.Errorf("%.20s...: %d clones", text, got)
		}
	}
}
