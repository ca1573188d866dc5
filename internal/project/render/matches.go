package render

import (
	"fmt"
	"strings"
)

// File is one file of a context answer.
type File struct {
	Path string `json:"path"`
	// Score is the chance that this is the file to change, or 0 where there is no task.
	Score   float64  `json:"score"`
	Why     []string `json:"why"`
	Symbols []Symbol `json:"symbols"`
	Tests   []string `json:"tests"`
	Risks   []string `json:"risks"`
	Trace
}

// firstFiles is how many files, each with its best symbol, come before everything else.
const firstFiles = 3

func lead(found *Findings) string {
	switch {
	case len(found.Files) == 0:
		return "Nothing matches this task. Name a symbol, a file or an error message, or run cairn context with no task for a map."
	case found.Confidence == "none":
		return "Nothing matches this task well. The nearest files:"
	case found.Confidence == "low":
		return "Files for this task, best first (confidence low: no one file stands out):"
	}
	return "Files for this task, best first (confidence high):"
}

func (a *Context) draftMatches(d *draft, found *Findings) {
	intro := d.add(line{text: lead(found), urgency: urgentFirstFiles + 0.001})
	if found.Confidence == "none" {
		intro.urgency = urgentLead
	}
	for i := range found.Files {
		a.draftMatch(d, &found.Files[i], i)
	}
}

// last is the file that the JSON form is being given details of.
func (a *Context) last() *File { return &a.Files[len(a.Files)-1] }

func (a *Context) draftMatch(d *draft, file *File, place int) {
	order := fraction(place)
	own := urgentFiles + order
	detail := urgentDetails + order
	if place < firstFiles {
		own = urgentFirstFiles + order
	}
	head := d.add(line{text: fmt.Sprintf("\n%d. %s", place+1, Path(file.Path)), urgency: own, noun: "file", keep: func() {
		a.Files = append(a.Files, File{Path: file.Path, Score: file.Score})
	}})
	d.add(line{text: "  why: " + Visible(strings.Join(file.Why, "; ")), urgency: detail, under: head, keep: func() { a.last().Why = file.Why }})
	for i, symbol := range file.Symbols {
		urgency := urgentDetails + fraction(place+i)
		if i == 0 && place < firstFiles {
			urgency = urgentFirstFiles + 0.5 + order
		}
		shown := a.draftSymbol(d, head, file.Path, symbol, urgency)
		// The best symbols' code is worth more than the details of unlikely files.
		a.draftExcerpt(d, shown, symbol, urgentDetails+0.15+fraction(place+2*i))
	}
	if len(file.Tests) > 0 {
		d.add(line{text: "  tests: " + Paths(file.Tests), urgency: detail, under: head, noun: "test list", keep: func() { a.last().Tests = file.Tests }})
	}
	a.draftTrace(d, head, file.Trace, place)
	if len(file.Risks) > 0 {
		d.add(line{text: "  risks: " + Visible(strings.Join(file.Risks, "; ")), urgency: detail, under: head, noun: "risk list", keep: func() { a.last().Risks = file.Risks }})
	}
}

func (a *Context) draftSymbol(d *draft, head *line, path string, symbol Symbol, urgency float64) *line {
	symbol.Excerpt = ""
	return d.add(line{text: "  " + symbol.At(path), urgency: urgency, under: head, noun: "symbol", keep: func() {
		a.last().Symbols = append(a.last().Symbols, symbol)
	}})
}

// excerptPiece is how many lines of code stay or go together.
const excerptPiece = 12

func (a *Context) draftExcerpt(d *draft, above *line, symbol Symbol, urgency float64) {
	code := strings.Split(Visible(symbol.Excerpt), "\n")
	for start := 0; symbol.Excerpt != "" && start < len(code); start += excerptPiece {
		piece := code[start:min(start+excerptPiece, len(code))]
		numbered := make([]string, len(piece))
		for i, text := range piece {
			numbered[i] = fmt.Sprintf("    %d| %s", symbol.Line+start+i, text)
		}
		above = d.add(line{text: strings.Join(numbered, "\n"), urgency: urgency, under: above, noun: "code excerpt", keep: func() {
			kept := &a.last().Symbols[len(a.last().Symbols)-1]
			kept.Excerpt += strings.Join(piece, "\n") + "\n"
		}})
		urgency += 0.04
	}
}
