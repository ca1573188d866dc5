// Package passage finds the lines of the likeliest files that a task concerns. It cuts each file into passages
// at statement boundaries, gives each its signals, and lets a small learned model weigh them.
package passage

import (
	_ "embed"
	"encoding/json"
	"runtime"
	"slices"
	"sync"

	"cairn/internal/analysis/rank"
	"cairn/internal/base/parallel"
	"cairn/internal/source/lang"
)

// Passage is a short function, or a few statements.
type Passage struct {
	Span
	// Signatures are the first lines of the symbols that it lies in, innermost first.
	Signatures []Span
	Signals    []float32
	// IsTest is set inside the tests of a source file, unless the task is about tests.
	IsTest bool
}

// File is one file's passages, which cover it in order.
type File struct {
	Path string
	// Score is the chance that this is the file to change.
	Score    float64
	Passages []Passage
	// Sizes holds the bytes of each line, and 0 for a blank one.
	Sizes []int32
	// Pins are single lines that the task or the caller's terms spell out, the surest first.
	Pins []Passage
	// Surroundings are the functions that hold a rare one of the caller's terms.
	Surroundings []Passage
	// Exact holds the lines that match each of the caller's terms.
	Exact [][]int
}

//go:embed model.json
var modelFile []byte

// Model weighs the passages of one file against each other. "go run ./bench train" writes it.
var Model = sync.OnceValue(func() *rank.Model {
	var m rank.Model
	if err := json.Unmarshal(modelFile, &m); err != nil {
		panic("passage: model.json: " + err.Error())
	}
	return &m
})

// WorthReading returns the first matches: those that are likely enough for a passage of theirs to be shown.
func WorthReading(matches []rank.Match) []rank.Match {
	const maxFiles, minScore = 6, 0.01
	count := min(len(matches), 1)
	for count < min(len(matches), maxFiles) && matches[count].Score >= minScore {
		count++
	}
	return matches[:count]
}

// Measure cuts and measures the files of some matches, whose evidence must hold their text.
func Measure(query rank.Query, matches []rank.Match) ([]File, error) {
	t := newTask(query)
	files := make([]File, len(matches))
	var work parallel.Group
	work.SetLimit(runtime.GOMAXPROCS(0))
	for i := range matches {
		work.Go(func() error {
			files[i] = t.measureFile(&matches[i])
			return nil
		})
	}
	return files, work.Wait()
}

func (t *task) measureFile(match *rank.Match) File {
	e := &match.Evidence
	m := measurer{task: t, layout: newLayout(e.Text, e.Symbols), evidence: e}
	tests := lang.InlineTestModules(match.File.Language, e.Symbols)
	for _, span := range m.cut() {
		p := Passage{Span: span, Signatures: m.signatures(span.Line)}
		for _, module := range tests {
			p.IsTest = p.IsTest || !t.AboutTests && Span{module.DocLine, module.EndLine}.holds(span.Line)
		}
		m.passages = append(m.passages, p)
	}
	m.measure()
	file := File{Path: match.File.Path, Score: match.Score, Passages: m.passages, Pins: m.pins(), Exact: e.Exact}
	file.Surroundings = m.surroundings()
	file.Sizes = make([]int32, len(m.layout.lines))
	for i, l := range m.layout.lines {
		if l.text != "" {
			file.Sizes[i] = int32(l.size)
		}
	}
	return file
}

// passageAt finds the passage that holds a line, or gives -1.
func passageAt(passages []Passage, line int) int {
	at, _ := slices.BinarySearchFunc(passages, line, func(p Passage, line int) int { return p.EndLine - line })
	if at == len(passages) || !passages[at].holds(line) {
		return -1
	}
	return at
}
