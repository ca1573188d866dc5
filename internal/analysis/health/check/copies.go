package check

import (
	"context"
	"fmt"
	"slices"

	"cairn/internal/analysis/health"
	"cairn/internal/analysis/health/clones"
)

// gram is the length of the runs of tokens that are counted before and after a change.
const gram = 10

// growth says how many more times each gram occurs than at the base.
type growth map[uint64]int

func (g growth) add(tokens []clones.Token, weight int) {
	for i := 0; i+gram <= len(tokens); i++ {
		g[clones.Hash(tokens[i:i+gram])] += weight
	}
}

// added counts the tokens of a run that start a gram which became more common.
func (g growth) added(run []clones.Token) (n int) {
	for i := 0; i+gram <= len(run); i++ {
		if g[clones.Hash(run[i:i+gram])] > 0 {
			n++
		}
	}
	return n
}

// duplication reports a copy whose code occurs more often than it did. A move leaves the count as
// it was, and the same edit to both sides of an old copy changes little of it.
func (c *Change) duplication(ctx context.Context) (findings []Finding, err error) {
	overall := growth{}
	perFile := map[string]growth{}
	tokens := map[string][]clones.Token{}
	for _, file := range c.files {
		tokens[file.Path] = clones.Tokenize(c.project.Index.ReadAs(file.Path), c.project.Index.Text(file.File))
		perFile[file.Path] = growth{}
	}
	count := func(path string, run []clones.Token, weight int) {
		if overall.add(run, weight); perFile[path] != nil {
			perFile[path].add(run, weight)
		}
	}
	for path, version := range c.before {
		count(c.now(path), clones.Tokenize(c.project.Index.ReadAs(path), version.Text), -1)
	}
	for path, run := range tokens {
		count(path, run, 1)
	}
	enough := (c.project.Settings.Health.DuplicateTokens - gram) * 4 / 5
	grew := func(file *health.File) bool { return perFile[file.Path].added(tokens[file.Path]) >= enough }
	if !slices.ContainsFunc(c.files, grew) {
		return nil, nil
	}
	if err := c.project.ReadFacts(ctx, c.project.Files); err != nil {
		return nil, err
	}
	pairs, err := c.project.Copies(ctx, grew, nil)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(pairs, func(a, b clones.Pair) int { return b.Tokens - a.Tokens })
	reported := health.Marks{}
	for _, pair := range pairs {
		added := func(place clones.Place) int {
			path := c.project.Files[place.Source].Path
			if len(tokens[path]) < place.Token+pair.Tokens {
				return 0
			}
			run := tokens[path][place.Token : place.Token+pair.Tokens]
			return min(overall.added(run), perFile[path].added(run))
		}
		original := pair.A
		copied := pair.B
		if added(original) > added(copied) {
			original, copied = copied, original
		}
		span := c.project.Span(copied)
		if n := added(copied); n >= enough && 2*n > pair.Tokens && 2*reported.Add(span) > span.Lines() {
			message := fmt.Sprintf("%d lines (%d tokens) are a copy of %s; share the code", span.Lines(), pair.Tokens,
				c.project.Span(original))
			findings = append(findings, newFinding(Duplication, span.File, span.Line, Warning, message))
		}
	}
	return findings, nil
}
