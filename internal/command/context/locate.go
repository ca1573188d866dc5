package context

import (
	"math"

	"cairn/internal/analysis/passage"
	"cairn/internal/analysis/rank"
	"cairn/internal/project"
	"cairn/internal/project/excerpt"
	"cairn/internal/project/render"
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
	routes, err := namedRoutes(s, request.Task)
	if err != nil {
		return err
	}
	task := withHandlers(s, request.Task, routes)
	search := rank.Request{Task: task, Exact: found.hits, Within: module, Limit: request.limit(limit)}
	if found.vectors != nil {
		search.Likeness = found.vectors.Likeness
	}
	result, err := rank.Search(rank.Source{Index: s.Index, History: s.History}, search)
	if err != nil {
		return err
	}
	explainHandlers(result.Matches, routes)
	found.Confidence = string(result.Confidence)
	found.Beyond = result.Beyond
	found.ranked = result
	for _, match := range result.Matches {
		file := File{
			Path: match.File.Path, Score: math.Round(match.Score*1e4) / 1e4, Why: match.Why, Tests: match.Tests,
			lines: int(match.File.Lines),
		}
		for _, symbol := range match.Symbols {
			file.Symbols = append(file.Symbols, render.SymbolOf(symbol.Symbol))
		}
		found.Files = append(found.Files, file)
	}
	return nil
}

func addCode(s *project.Snapshot, found *findings, request Request) (err error) {
	if !request.NoCode {
		found.code, err = readCode(s, found.ranked)
	}
	return err
}

// Likeliest returns at most limit files for a task, and none unless the ranker is sure. The Code of each holds
// the ranges of its best few passages, without their text.
func Likeliest(s *project.Snapshot, task string, limit int) ([]File, error) {
	const passagesInFile = 3
	var found findings
	err := locate(s, &found, Request{Task: task, Mode: PointTrace, Limit: &limit}, ".")
	if found.Confidence != string(rank.High) {
		return nil, err
	}
	found.code, err = readCode(s, found.ranked)
	for i := range found.code.files {
		for _, span := range passage.Best(found.code.files, found.code.choices, i, passagesInFile) {
			found.Files[i].Code = append(found.Files[i].Code, excerpt.Code{Line: span.Line, EndLine: span.EndLine})
		}
	}
	return found.Files, err
}
