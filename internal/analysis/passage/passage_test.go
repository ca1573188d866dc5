package passage

import (
	"slices"
	"strings"
	"testing"

	"cairn/internal/analysis/rank"
	"cairn/internal/index"
	"cairn/internal/source/lang/facts"
)

func TestModelWasTrainedOnTheseSignals(t *testing.T) {
	if !slices.Equal(Model().Inputs, SignalNames()) || len(SignalNames()) != signalCount {
		t.Error("the signals changed; run go run ./bench train")
	}
}

func measured(text string, symbols ...facts.Symbol) File {
	evidence := rank.Evidence{Text: text, Symbols: symbols, SymbolSignals: make([][]float32, len(symbols))}
	query := rank.Query{Text: "total", Terms: []rank.QueryTerm{{Stem: "total", Weight: 1, Learned: 1}}}
	return newTask(query).measureFile(&rank.Match{File: &index.File{}, Score: 1, Evidence: evidence})
}

func function(first, last int) facts.Symbol {
	return facts.Symbol{Name: "f", Kind: facts.Function, DocLine: first, Line: first, EndLine: last}
}

func TestAShortFunctionIsOnePassage(t *testing.T) {
	file := measured("def f():\n"+strings.Repeat("    step()\n", 14), function(1, 15))
	if len(file.Passages) != 1 {
		t.Errorf("got %d passages", len(file.Passages))
	}
}

func TestACommonTermBringsTheFunctionThatItNames(t *testing.T) {
	text := "def f():\n" + strings.Repeat("    step()\n", 40) + "f()\nf()\n"
	evidence := rank.Evidence{
		Text: text, Symbols: []facts.Symbol{function(1, 41)}, SymbolSignals: make([][]float32, 1),
		Exact: [][]int{{1, 42, 43}},
	}
	query := rank.Query{Text: "f", Names: map[string]bool{"f": true}}
	file := newTask(query).measureFile(&rank.Match{File: &index.File{}, Score: 1, Evidence: evidence})
	if len(file.Surroundings) != 1 || file.Surroundings[0].Span != (Span{1, 41}) {
		t.Errorf("got %v", file.Surroundings)
	}
}

func TestALongFunctionIsCutBetweenStatementsAndKeepsItsSignature(t *testing.T) {
	const statement = "    total = add(\n        total,\n        price,\n    )\n"
	file := measured("def f(\n    price,\n):\n"+strings.Repeat(statement, 10), function(1, 43))
	if len(file.Passages) < 4 {
		t.Fatalf("got %d passages", len(file.Passages))
	}
	for _, p := range file.Passages[1:] {
		if p.Line%4 != 0 {
			t.Errorf("a passage starts inside a statement, at line %d", p.Line)
		}
		if !slices.Equal(p.Signatures, []Span{{1, 3}}) {
			t.Errorf("lines %v have the signatures %v", p.Span, p.Signatures)
		}
	}
}

// FuzzPassagesCoverTheFile holds for any text, and for symbols of another version of the file.
func FuzzPassagesCoverTheFile(f *testing.F) {
	f.Add("def f():\n    \"\"\"total\n\n    \"\"\"\n    return (1,\n  2)\n", 1, 6, 200)
	f.Add("/* open\n"+strings.Repeat("x = '\\\n\n", 40), 30, 500, 90)
	f.Add("\xff\r\n\r\n})", 3, 1, 0)
	f.Fuzz(func(t *testing.T, text string, first, last, room int) {
		file := measured(text, function(first, last))
		next := 1
		for _, p := range file.Passages {
			if p.Line != next || p.EndLine < p.Line {
				t.Fatalf("lines %v follow line %d", p.Span, next-1)
			}
			next = p.EndLine + 1
		}
		if next != len(file.Sizes)+1 {
			t.Fatalf("the passages end at line %d of %d", next-1, len(file.Sizes))
		}
		files := []File{file}
		shown, _ := Pick(files, Rank(Model(), files), room)
		size := 0
		for _, span := range shown[0] {
			size += file.size(span)
		}
		if size > max(room, 0) {
			t.Errorf("%d bytes were picked for a room of %d", size, room)
		}
	})
}
