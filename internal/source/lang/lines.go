package lang

import (
	"slices"
	"sort"
	"strings"
)

// lineTable maps byte offsets to lines.
type lineTable struct {
	starts []int
	// recent is the last answer. Questions come mostly in order, so it is often the next one too.
	recent int
}

func (t *lineTable) indexLines(text string) {
	t.starts = append(t.starts[:0], 0)
	t.recent = 1
	for at := 0; ; {
		length := strings.IndexByte(text[at:], '\n')
		if length < 0 {
			break
		}
		at += length + 1
		t.starts = append(t.starts, at)
	}
	t.starts = append(t.starts, len(text)+1)
}

func (t *lineTable) line(offset int) int {
	for line := t.recent; line < min(t.recent+3, len(t.starts)) && t.starts[line-1] <= offset; line++ {
		if offset < t.starts[line] {
			t.recent = line
			return line
		}
	}
	line, _ := slices.BinarySearch(t.starts, offset+1)
	t.recent = min(max(line, 1), len(t.starts)-1)
	return t.recent
}

// lastLine is the line of a span's last byte that is not white space.
func (c *collector) lastLine(s span) int {
	return c.line(max(s.start, len(strings.TrimRight(c.text[:s.end], " \t\r\n"))-1))
}

// codeEnd is lastLine without the comments that a parser counts into an indented block.
func (c *collector) codeEnd(s span) int {
	next := sort.Search(len(c.comments), func(i int) bool { return c.comments[i].start >= s.end })
	for _, comment := range slices.Backward(c.comments[:next]) {
		if c.text[comment.start] != '#' || comment.start <= s.start || len(strings.TrimRight(c.text[:s.end], " \t\r\n")) > comment.end {
			break
		}
		s.end = comment.start
	}
	return c.lastLine(s)
}

// opensLine reports whether only white space stands before the offset on its line.
func (c *collector) opensLine(offset int) bool {
	before := strings.TrimRight(c.text[:offset], " \t")
	return before == "" || before[len(before)-1] == '\n'
}

// commentsAbove returns the first line of the comments that stand right above an offset.
func (c *collector) commentsAbove(offset int) int {
	next := sort.Search(len(c.comments), func(i int) bool { return c.comments[i].start >= offset })
	for _, comment := range slices.Backward(c.comments[:next]) {
		if comment.end > offset || len(strings.TrimRight(c.text[:offset], " \t\r\n")) > comment.end ||
			c.lastLine(comment) < c.line(offset)-1 || !c.opensLine(comment.start) ||
			strings.HasPrefix(c.text[comment.start:], "#!") {
			break
		}
		offset = comment.start
	}
	return c.line(offset)
}

func (c *collector) countLines() {
	isCode := make([]bool, len(c.starts))
	for _, t := range c.tokens {
		first := c.line(int(t.start))
		last := first
		if t.class == stringToken {
			last = c.line(int(t.end) - 1)
		}
		for line := first; line <= last; line++ {
			if !isCode[line] && t.end > t.start {
				isCode[line] = true
				c.facts.CodeLines++
			}
		}
	}
	counted := 0
	for _, comment := range c.comments {
		for line, last := max(c.line(comment.start), counted+1), c.lastLine(comment); line <= last; line++ {
			counted = line
			if !isCode[line] {
				c.facts.CommentLines++
			}
		}
	}
}

var markerKinds = [...]string{"TODO", "FIXME", "HACK", "XXX", "BUG"}

// findMarkers looks at the first word of each comment line: prose that mentions a marker is not one.
func (c *collector) findMarkers() {
	for _, comment := range c.comments {
		if first := c.text[comment.start]; first != '/' && first != '#' && first != '=' {
			continue // a docstring
		}
		at := comment.start
		for line := range strings.Lines(c.text[comment.start:comment.end]) {
			if kind := markerKind(strings.TrimLeft(line, "/*#!- \t")); kind != "" {
				c.facts.Markers = append(c.facts.Markers, Marker{kind, c.line(at)})
			}
			at += len(line)
		}
	}
}

// markerKind accepts "TODO", and in other cases "@todo", "todo:" and "todo(name)".
func markerKind(line string) string {
	line, tagged := strings.CutPrefix(line, "@")
	length := 0
	for length < len(line) && isWordByte(line[length]) {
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
