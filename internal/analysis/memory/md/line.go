package md

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// firstLine returns the first line of text with its line end.
func firstLine(text string) string {
	if i := strings.IndexByte(text, '\n'); i >= 0 {
		return text[:i+1]
	}
	return text
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

// contentEnd returns where the last line of text that is not blank ends.
func contentEnd(text string) int {
	end := len(strings.TrimRightFunc(text, unicode.IsSpace))
	if end == 0 {
		return 0
	}
	return end + len(firstLine(text[end:]))
}

// unindent drops the up to three spaces that Markdown allows ahead of a marker.
func unindent(line string) string {
	for i := 0; i < 3 && strings.HasPrefix(line, " "); i++ {
		line = line[1:]
	}
	return line
}

// run counts the bytes at the start of text that equal c.
func run(text string, c byte) int {
	n := 0
	for n < len(text) && text[n] == c {
		n++
	}
	return n
}

// fenceSize returns the length of the code fence that text starts with. A fence that is never
// closed counts as none: it would swallow every entry that is added after it.
func fenceSize(text string) int {
	open := unindent(text)
	if !strings.HasPrefix(open, "```") && !strings.HasPrefix(open, "~~~") {
		return 0
	}
	mark := open[0]
	width := run(open, open[0])
	if mark == '`' && strings.Contains(firstLine(open[width:]), "`") {
		return 0
	}
	size := len(firstLine(text))
	openers := 0
	for line := range strings.Lines(text[size:]) {
		size += len(line)
		line = unindent(line)
		n := run(line, mark)
		if n < width {
			continue
		}
		if isBlank(line[n:]) {
			return size
		}
		openers++
		if openers > maxOpeners {
			break
		}
	}
	return 0
}

// maxOpeners is how many more fences may open before a fence is taken to be unclosed. Without a bound, each of many
// unclosed fences would be followed to the end of the file.
const maxOpeners = 16

// commentSize returns the length of the comment of several lines that text starts with. Like a fence, one that is
// never closed counts as none.
func commentSize(text string) int {
	if !strings.HasPrefix(unindent(text), "<!--") || strings.Contains(firstLine(text), "-->") {
		return 0
	}
	size := len(firstLine(text))
	for line := range strings.Lines(text[size:]) {
		size += len(line)
		if strings.Contains(line, "<!--") {
			break
		}
		if strings.HasSuffix(strings.TrimSpace(line), "-->") {
			return size
		}
	}
	return 0
}

// heading reads the heading that text starts with; level is 0 when there is none.
func heading(text string, afterBlank bool) (level int, title string, size int) {
	line := firstLine(text)
	bare := unindent(line)
	if strings.HasPrefix(bare, colourCode) {
		bare = Printable(bare)
	}
	if n := run(bare, '#'); n > 0 {
		if next, _ := utf8.DecodeRuneInString(bare[n:]); n > 6 || n < len(bare) && !unicode.IsSpace(next) {
			return 0, "", 0
		}
		return n, closingHashes(strings.TrimSpace(bare[n:])), len(line)
	}
	if !afterBlank {
		return 0, "", 0
	}
	under := firstLine(text[len(line):])
	if !isRule(under) || isBlank(line) || structural(line) || strings.HasPrefix(bare, " ") {
		return 0, "", 0
	}
	level = strings.IndexByte("=-", strings.TrimSpace(under)[0]) + 1
	return level, strings.TrimSpace(line), len(line) + len(under)
}

// IsHeading reports whether text starts with a heading.
func IsHeading(text string) bool {
	level, _, _ := heading(text, true)
	return level > 0
}

func closingHashes(title string) string {
	if bare := strings.TrimRight(title, "#"); strings.HasSuffix(bare, " ") {
		return strings.TrimSpace(bare)
	}
	return title
}

// isRule reports whether a line is a horizontal rule or a heading's underline.
func isRule(line string) bool {
	line = strings.TrimSpace(line)
	return len(line) >= 3 && strings.IndexByte("-=*_", line[0]) >= 0 && run(line, line[0]) == len(line)
}

// bullet returns the length of the list marker that line starts with, with the space after it.
func bullet(line string) int {
	bare := unindent(line)
	n := 0
	for n < len(bare) && n < 9 && bare[n] >= '0' && bare[n] <= '9' {
		n++
	}
	marks := "-*+"
	if n > 0 {
		marks = ".)"
	}
	if n+1 >= len(bare) || strings.IndexByte(marks, bare[n]) < 0 || bare[n+1] != ' ' && bare[n+1] != '\t' {
		return 0
	}
	return len(line) - len(bare) + n + 2
}

const (
	maxLabel = 40
	// wideColon is what Chinese and Japanese keyboards type.
	wideColon = "："
)

// boldLabel reads "**Label:** value" in its usual spellings, and returns where the value starts.
func boldLabel(line string) (label string, value int) {
	rest := unindent(line[bullet(line):])
	if !strings.HasPrefix(rest, "**") && !strings.HasPrefix(rest, "__") {
		return "", 0
	}
	label, after, closed := strings.Cut(rest[2:], rest[:2])
	label = strings.TrimSpace(label)
	inside := false
	outside := false
	for _, colon := range [...]string{":", wideColon} {
		if !inside && !outside {
			label, inside = strings.CutSuffix(label, colon)
		}
		if !inside && !outside {
			after, outside = strings.CutPrefix(strings.TrimLeft(after, " "), colon)
		}
	}
	if !closed || !inside && !outside || label == "" || len(label) > maxLabel {
		return "", 0
	}
	return strings.TrimSpace(label), len(line) - len(after)
}

// plainLabel reads "Label: value", where the label is up to three words.
func plainLabel(line string) (label string, value int) {
	label, after, found := strings.Cut(line[bullet(line):], ":")
	if strings.Contains(label, wideColon) {
		label, after, found = strings.Cut(line[bullet(line):], wideColon)
	}
	notWord := func(r rune) bool { return !unicode.IsLetter(r) && r != ' ' && r != '-' }
	if !found || label == "" || label[0] == ' ' || strings.Count(label, " ") > 2 || strings.HasPrefix(after, "//") ||
		strings.ContainsFunc(label, notWord) {
		return "", 0
	}
	return strings.TrimSpace(label), len(line) - len(after)
}

// Name reduces a label or title to lower-case words, so that spellings of it compare equal.
func Name(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return strings.ToLower(strings.Join(words, " "))
}

// SameName reports whether two labels or titles are spellings of one name.
func SameName(a, b string) bool { return strings.EqualFold(a, b) || Name(a) == Name(b) }

// Unit returns the first line of text, or the whole code fence or comment that it opens.
func Unit(text string) string {
	return text[:max(len(firstLine(text)), fenceSize(text), commentSize(text))]
}
