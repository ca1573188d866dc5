package origin

import (
	"context"
	"fmt"
	"slices"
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

// query is some lines of a file, in a commit or with none in the working tree.
type query struct {
	commit, file string
	// spans is empty for the whole file.
	spans []Span
}

// blame returns the hunks of the query's lines.
func (t *tracer) blame(ctx context.Context, q query, options ...string) ([]hunk, error) {
	args := append([]string{"blame", "--incremental", "-w", "--no-textconv", "--no-ignore-revs-file"}, options...)
	for _, span := range q.spans {
		args = append(args, "-L", fmt.Sprintf("%d,%d", span.First, span.Last))
	}
	if q.commit == "" {
		args = append(git.WithoutFilters(ctx, t.top), args...)
	} else {
		args = append(args, q.commit)
	}
	out, err := t.git(ctx, nil, append(args, "--", q.file)...)
	return parseBlame(string(out)), err
}

// splitMoved tells the lines that a commit moved, as they stood in its parent, from those that it wrote. Looking
// for moves is slow, so git is given this one commit.
func (t *tracer) splitMoved(ctx context.Context, q query) (moved []query, written []Span) {
	const margin = 4 // Git recognises only a block as moved, not one line.
	wide := query{commit: q.commit + "^!", file: q.file}
	for _, span := range q.spans {
		// Git cuts a span at the file's end.
		wide.spans = append(wide.spans, Span{max(1, span.First-margin), span.Last + margin})
	}
	hunks, err := t.blame(ctx, wide, "-M", "-C25") // Lines of 25 letters count as moved from another file.
	if err != nil {
		return nil, q.spans
	}
	for _, h := range clip(hunks, q.spans) {
		if h.commit == q.commit {
			written = append(written, Span{h.line, h.line + h.size() - 1})
			continue
		}
		at := slices.IndexFunc(moved, func(m query) bool { return m.commit == h.commit && m.file == h.file })
		if at < 0 {
			at = len(moved)
			moved = append(moved, query{commit: h.commit, file: h.file})
		}
		moved[at].spans = append(moved[at].spans, h.span)
	}
	return moved, written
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
