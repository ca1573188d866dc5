package origin

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"cairn/internal/base/git"
)

// Span is a run of lines, counted from 1.
type Span struct{ First, Last int }

// hunk is a run of lines that one commit wrote.
type hunk struct {
	commit string
	// file and span are where the lines stood in that commit, and line is where they start in the blamed version.
	file string
	span Span
	line int
	// previous is the file before that commit, as "COMMIT:PATH", or "" if the commit made it.
	previous string
}

// query is some lines of a file. With a commit, it asks who wrote them before that commit did.
type query struct {
	commit, file string
	// spans is empty for the whole file.
	spans []Span
}

// margin is how many lines around a span are blamed with it: git recognises only a block as moved, not one line.
const margin = 4

// blame returns the hunks of the query's lines. The file has so many lines; 0 is unknown.
func (t *tracer) blame(ctx context.Context, q query, lines int) ([]hunk, error) {
	args := []string{"blame", "--incremental", "-w", "-M", "--no-textconv", "--no-ignore-revs-file"}
	if len(q.spans) > 0 {
		args = append(args, "-C25") // Lines of 25 letters count as moved from another file.
	}
	for _, span := range q.spans {
		last := span.Last + margin // Git cuts a span at the file's end.
		if lines > 0 {
			last = min(last, lines)
		}
		args = append(args, "-L", fmt.Sprintf("%d,%d", max(1, span.First-margin), last))
	}
	if q.commit == "" {
		args = append(git.WithoutFilters(ctx, t.top), args...)
	} else {
		args = append(args, "--ignore-rev", q.commit, q.commit)
	}
	out, err := t.git(ctx, nil, append(args, "--", q.file)...)
	return clip(parseBlame(string(out)), q.spans), err
}

// parseBlame reads git's incremental format: a line of numbers, then keys, of which "filename" is the last.
func parseBlame(out string) (hunks []hunk) {
	var h hunk
	for line := range strings.Lines(out) {
		key, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		switch {
		case h.commit == "":
			var count int
			if _, err := fmt.Sscan(value, &h.span.First, &h.line, &count); err == nil && count > 0 {
				h.commit = key
				h.span.Last = h.span.First + count - 1
			}
		case key == "previous":
			commit, file, _ := strings.Cut(value, " ")
			h.previous = commit + ":" + unquoted(file)
		case key == "filename":
			h.file = unquoted(value)
			hunks = append(hunks, h)
			h = hunk{}
		}
	}
	return hunks
}

func unquoted(file string) string {
	if plain, err := strconv.Unquote(file); err == nil && file[0] == '"' {
		return plain
	}
	return file
}

// clip keeps the parts of hunks that lie in the spans.
func clip(hunks []hunk, spans []Span) (kept []hunk) {
	if len(spans) == 0 {
		return hunks
	}
	for _, h := range hunks {
		for _, span := range spans {
			first := max(span.First, h.line)
			last := min(span.Last, h.line+h.size()-1)
			if first <= last {
				part := h
				part.span = Span{h.span.First + first - h.line, h.span.First + last - h.line}
				part.line = first
				kept = append(kept, part)
			}
		}
	}
	return kept
}

func (h hunk) size() int { return h.span.Last - h.span.First + 1 }
