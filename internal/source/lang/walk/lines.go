package walk

import (
	"slices"
	"sort"
	"strings"

	"cairn/internal/source/lang/facts"
)

// lineTable maps byte offsets to lines.
type lineTable struct {
	Starts []int
	// recent is the last answer. Questions come mostly in order, so it is often the next one too.
	recent int
}

func (t *lineTable) indexLines(text string) {
	t.Starts = append(t.Starts[:0], 0)
	t.recent = 1
	for at := 0; ; {
		length := strings.IndexByte(text[at:], '\n')
		if length < 0 {
			break
		}
		at += length + 1
		t.Starts = append(t.Starts, at)
	}
	t.Starts = append(t.Starts, len(text)+1)
}

func (t *lineTable) Line(offset int) int {
	for line := t.recent; line < min(t.recent+3, len(t.Starts)) && t.Starts[line-1] <= offset; line++ {
		if offset < t.Starts[line] {
			t.recent = line
			return line
		}
	}
	line, _ := slices.BinarySearch(t.Starts, offset+1)
	t.recent = min(max(line, 1), len(t.Starts)-1)
	return t.recent
}

// LastLine is the line of a span's last byte that is not white space.
func (c *Collector) LastLine(s Span) int {
	return c.Line(max(s.Start, len(strings.TrimRight(c.Text[:s.End], " \t\r\n"))-1))
}

// codeEnd is lastLine without the comments that a parser counts into an indented block.
func (c *Collector) codeEnd(s Span) int {
	next := sort.Search(len(c.Comments), func(i int) bool { return c.Comments[i].Start >= s.End })
	for _, comment := range slices.Backward(c.Comments[:next]) {
		if c.Text[comment.Start] != '#' || comment.Start <= s.Start ||
			len(strings.TrimRight(c.Text[:s.End], " \t\r\n")) > comment.End {
			break
		}
		s.End = comment.Start
	}
	return c.LastLine(s)
}

// opensLine reports whether only white space stands before the offset on its line.
func (c *Collector) opensLine(offset int) bool {
	before := strings.TrimRight(c.Text[:offset], " \t")
	return before == "" || before[len(before)-1] == '\n'
}

// CommentsAbove returns the first line of the comments that stand right above an offset.
func (c *Collector) CommentsAbove(offset int) int {
	next := sort.Search(len(c.Comments), func(i int) bool { return c.Comments[i].Start >= offset })
	for _, comment := range slices.Backward(c.Comments[:next]) {
		if comment.End > offset || len(strings.TrimRight(c.Text[:offset], " \t\r\n")) > comment.End ||
			c.LastLine(comment) < c.Line(offset)-1 || !c.opensLine(comment.Start) ||
			strings.HasPrefix(c.Text[comment.Start:], "#!") {
			break
		}
		offset = comment.Start
	}
	return c.Line(offset)
}

func (c *Collector) countLines() {
	isCode := make([]bool, len(c.Starts))
	for _, t := range c.Tokens {
		first := c.Line(int(t.Start))
		last := first
		if t.class == stringToken {
			last = c.Line(int(t.End) - 1)
		}
		for line := first; line <= last; line++ {
			if !isCode[line] && t.End > t.Start {
				isCode[line] = true
				c.Facts.CodeLines++
			}
		}
	}
	counted := 0
	for _, comment := range c.Comments {
		for line, last := max(c.Line(comment.Start), counted+1), c.LastLine(comment); line <= last; line++ {
			counted = line
			if !isCode[line] {
				c.countCommentLine(line)
			}
		}
	}
}

func (c *Collector) countCommentLine(line int) {
	f := c.Facts
	f.CommentLines++
	if last := len(f.Comments) - 1; last >= 0 && f.Comments[last].Last == line-1 {
		f.Comments[last].Last = line
	} else {
		f.Comments = append(f.Comments, facts.Lines{First: line, Last: line})
	}
}

var markerKinds = [...]string{"TODO", "FIXME", "HACK", "XXX", "BUG"}

// findMarkers looks at the first word of each comment line: prose that mentions a marker is not one.
func (c *Collector) findMarkers() {
	for _, comment := range c.Comments {
		if first := c.Text[comment.Start]; first != '/' && first != '#' && first != '=' {
			continue // a docstring
		}
		at := comment.Start
		for line := range strings.Lines(c.Text[comment.Start:comment.End]) {
			if kind := markerKind(strings.TrimLeft(line, "/*#!- \t")); kind != "" {
				c.Facts.Markers = append(c.Facts.Markers, facts.Marker{Kind: kind, Line: c.Line(at)})
			}
			at += len(line)
		}
	}
}

// markerKind accepts "TODO", and in other cases "@todo", "todo:" and "todo(name)".
func markerKind(line string) string {
	line, tagged := strings.CutPrefix(line, "@")
	length := 0
	for length < len(line) && IsWordByte(line[length]) {
		length++
	}
	word := line[:length]
	rest := line[length:]
	labelled := tagged || strings.HasPrefix(rest, ":") || strings.HasPrefix(rest, "(")
	for _, kind := range markerKinds {
		if word == kind || labelled && kind != "BUG" && strings.EqualFold(word, kind) {
			return kind
		}
	}
	return ""
}
