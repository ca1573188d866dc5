package context

import (
	"math"
	"strings"

	"cairn/internal/analysis/rank"
	"cairn/internal/base/secret"
	"cairn/internal/index"
	"cairn/internal/project"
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
func locate(s *project.Snapshot, found *findings, request Request, module string) error {
	if len(request.Task) > rank.MaxTask {
		s.Notify("only the first %d KiB of the task were read", rank.MaxTask>>10)
	}
	limit := defaultLimit
	if request.Mode != PointTrace {
		limit = sideLimit
	}
	result, err := rank.Search(
		rank.Source{Index: s.Index, History: s.History, Text: s.Index.Text, Importers: importersIn(s.Index)},
		rank.Request{Task: request.Task, Within: module, Limit: request.limit(limit)},
	)
	found.Confidence = string(result.Confidence)
	found.Beyond = result.Beyond
	for i, match := range result.Matches {
		file := File{
			Path: match.File.Path, Score: math.Round(match.Score*1e4) / 1e4, Why: match.Why, Tests: match.Tests,
		}
		for _, symbol := range match.Symbols {
			file.Symbols = append(file.Symbols, render.SymbolOf(symbol.Symbol))
		}
		if request.Excerpts && i < excerptFiles {
			addExcerpts(s, match.File, file.Symbols[:min(len(file.Symbols), excerptSymbols)])
		}
		found.Files = append(found.Files, file)
	}
	return err
}

// addExcerpts reads the symbols' code from disk, since the index holds none.
func addExcerpts(s *project.Snapshot, file *index.File, symbols []render.Symbol) {
	lines := strings.Split(strings.ReplaceAll(string(s.Index.Text(file)), "\r\n", "\n"), "\n")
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
		cut[i] = render.Shorten(line, excerptWidth)
	}
	return strings.Join(cut, "\n")
}

// Likeliest returns at most limit files for a task, and none unless the ranker is sure.
func Likeliest(s *project.Snapshot, task string, limit int) ([]File, error) {
	var found findings
	err := locate(s, &found, Request{Task: task, Mode: PointTrace, Limit: &limit}, ".")
	if found.Confidence != string(rank.High) {
		return nil, err
	}
	return found.Files, err
}
