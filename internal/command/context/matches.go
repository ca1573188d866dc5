package context

import (
	"fmt"
	"strings"

	"cairn/internal/project/render"
)

// File is one file of a context answer.
type File struct {
	Path string `json:"path"`
	// Score is the chance that this is the file to change, or 0 where there is no task.
	Score   float64         `json:"score"`
	Why     []string        `json:"why"`
	Symbols []render.Symbol `json:"symbols"`
	Tests   []string        `json:"tests"`
	Risks   []string        `json:"risks"`
	Trace
}

// firstFiles is how many files, each with its best symbol, come before everything else.
const firstFiles = 3

func lead(found *findings) string {
	switch {
	case len(found.Files) == 0:
		return "Nothing matches this task. Name a symbol, a file or an error message, or run cairn context with no " +
			"task for a map."
	case found.Confidence == "none":
		return "Nothing matches this task well. The nearest files:"
	case found.Confidence == "low":
		return "Files for this task, best first (confidence low: no one file stands out):"
	}
	return "Files for this task, best first (confidence high):"
}

func (a *Result) draftMatches(d *render.Draft, found *findings) {
	intro := d.Add(render.Line{Text: lead(found), Priority: priorityFirstFiles + 0.001})
	if found.Confidence == "none" {
		intro.Priority = priorityLead
	}
	for i := range found.Files {
		a.draftMatch(d, &found.Files[i], i)
	}
}

// last is the file that the JSON form is being given details of.
func (a *Result) last() *File { return &a.Files[len(a.Files)-1] }

func (a *Result) draftMatch(d *render.Draft, file *File, position int) {
	order := render.Fraction(position)
	own := priorityFiles + order
	detail := priorityDetails + order
	if position < firstFiles {
		own = priorityFirstFiles + order
	}
	head := d.Add(render.Line{
		Text: fmt.Sprintf("\n%d. %s", position+1, render.Path(file.Path)), Priority: own, Kind: "files", Keep: func() {
			a.Files = append(a.Files, File{Path: file.Path, Score: file.Score})
		},
	})
	d.Add(render.Line{
		Text: "  why: " + render.Visible(strings.Join(file.Why, "; ")), Priority: detail, Under: head,
		Keep: func() { a.last().Why = file.Why },
	})
	for i, symbol := range file.Symbols {
		priority := priorityDetails + render.Fraction(position+i)
		if i == 0 && position < firstFiles {
			priority = priorityFirstFiles + 0.5 + order
		}
		shown := a.draftSymbol(d, head, file.Path, symbol, priority)
		// The best symbols' code is worth more than the details of unlikely files.
		a.draftExcerpt(d, shown, symbol, priorityDetails+0.15+render.Fraction(position+2*i))
	}
	if len(file.Tests) > 0 {
		d.Add(render.Line{
			Text: "  tests: " + render.Paths(file.Tests), Priority: detail, Under: head, Kind: "test_lists",
			Keep: func() { a.last().Tests = file.Tests },
		})
	}
	a.draftTrace(d, head, file.Trace, position)
	if len(file.Risks) > 0 {
		d.Add(render.Line{
			Text: "  risks: " + render.Visible(strings.Join(file.Risks, "; ")), Priority: detail, Under: head,
			Kind: "risk_lists", Keep: func() { a.last().Risks = file.Risks },
		})
	}
}

func (a *Result) draftSymbol(d *render.Draft, head *render.Line, path string, symbol render.Symbol,
	priority float64) *render.Line {
	symbol.Excerpt = ""
	return d.Add(render.Line{
		Text: "  " + symbol.At(path), Priority: priority, Under: head, Kind: "symbols", Keep: func() {
			a.last().Symbols = append(a.last().Symbols, symbol)
		},
	})
}

// excerptPiece is how many lines of code stay or go together.
const excerptPiece = 12

func (a *Result) draftExcerpt(d *render.Draft, above *render.Line, symbol render.Symbol, priority float64) {
	code := strings.Split(render.Visible(symbol.Excerpt), "\n")
	for start := 0; symbol.Excerpt != "" && start < len(code); start += excerptPiece {
		piece := code[start:min(start+excerptPiece, len(code))]
		numbered := make([]string, len(piece))
		for i, text := range piece {
			numbered[i] = fmt.Sprintf("    %d| %s", symbol.Line+start+i, text)
		}
		above = d.Add(render.Line{
			Text: strings.Join(numbered, "\n"), Priority: priority, Under: above, Kind: "code_excerpts", Keep: func() {
				kept := &a.last().Symbols[len(a.last().Symbols)-1]
				kept.Excerpt += strings.Join(piece, "\n") + "\n"
			},
		})
		priority += 0.04
	}
}
