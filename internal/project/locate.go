package project

import (
	"math"
	"strings"

	"cairn/internal/analysis/rank"
	"cairn/internal/base/secret"
	"cairn/internal/index"
	"cairn/internal/project/render"
)

// Bounds on excerpts: files, symbols of each, lines of each, and bytes of a line.
const (
	excerptFiles   = 5
	excerptSymbols = 3
	excerptLines   = 240
	excerptWidth   = 200
)

// locate fills in the files that fit the task.
func (p *Project) locate(found *render.Findings, request ContextRequest, module string) error {
	if len(request.Task) > rank.MaxTask {
		p.notify("only the first %d KiB of the task were read", rank.MaxTask>>10)
	}
	limit := defaultLimit
	if request.Mode != render.PointTrace {
		limit = sideLimit
	}
	result, err := rank.Search(
		rank.Source{Index: p.index, History: p.history, Text: p.text, Importers: importersIn(p.index)},
		rank.Request{Task: request.Task, Within: module, Limit: request.limit(limit)},
	)
	found.Confidence = string(result.Confidence)
	found.Beyond = result.Beyond
	for i, match := range result.Matches {
		file := render.File{Path: match.File.Path, Score: math.Round(match.Score*1e4) / 1e4, Why: match.Why, Tests: match.Tests}
		for _, symbol := range match.Symbols {
			file.Symbols = append(file.Symbols, render.SymbolOf(symbol.Symbol))
		}
		if request.Excerpts && i < excerptFiles {
			p.addExcerpts(match.File, file.Symbols[:min(len(file.Symbols), excerptSymbols)])
		}
		found.Files = append(found.Files, file)
	}
	return err
}

// addExcerpts reads the symbols' code from disk, since the index holds none.
func (p *Project) addExcerpts(file *index.File, symbols []render.Symbol) {
	lines := strings.Split(strings.ReplaceAll(string(p.text(file)), "\r\n", "\n"), "\n")
	shownTo := map[int]int{} // From each excerpt's first line to its last.
	for i := range symbols {
		symbol := &symbols[i]
		end := min(symbol.EndLine, symbol.Line+excerptLines-1, len(lines))
		for from, to := range shownTo {
			if symbol.Line <= to && from <= symbol.Line {
				end = 0
			} else if symbol.Line < from {
				end = min(end, from-1)
			}
		}
		if symbol.Line < 1 || end < symbol.Line {
			continue
		}
		shownTo[symbol.Line] = end
		symbol.Excerpt = excerpt(lines[symbol.Line-1 : end])
	}
}

// excerpt takes off the indent that the lines share, cuts long ones, and removes credentials.
func excerpt(lines []string) string {
	indent := lines[0][:len(lines[0])-len(strings.TrimLeft(lines[0], " \t"))]
	cut := make([]string, len(lines))
	for i, line := range lines {
		cut[i] = strings.TrimPrefix(line, indent)
	}
	text, _ := secret.Redact(strings.Join(cut, "\n"))
	cut = strings.Split(text, "\n")
	for i, line := range cut {
		if len(line) > excerptWidth {
			cut[i] = strings.ToValidUTF8(line[:excerptWidth], "") + "..."
		}
	}
	return strings.Join(cut, "\n")
}
