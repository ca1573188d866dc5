package render

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Path prints a path so that it stays on its line and can be passed back as an argument.
func Path(file string) string {
	if !utf8.ValidString(file) || strings.HasPrefix(file, `"`) || strings.TrimSpace(file) != file ||
		strings.ContainsFunc(file, hidden) {
		return strconv.Quote(file)
	}
	return file
}

// Paths prints a list of paths.
func Paths(files []string) string { return strings.Join(Map(files, Path), ", ") }

// Visible drops the characters by which a repository's text could drive a terminal or hide words.
// Tabs and newlines stay.
func Visible(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && hidden(r) {
			return -1
		}
		return r
	}, text)
}

func hidden(r rune) bool {
	const nonJoiner, joiner = 0x200C, 0x200D // Some scripts and emoji need these two.
	return unicode.IsControl(r) || r > unicode.MaxASCII && r != nonJoiner && r != joiner &&
		unicode.In(r, unicode.Cf, unicode.Zl, unicode.Zp)
}

// Count gives "1 file" or "2 files".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Entry prints a label and a remembered text, or nothing for an empty one. Further lines are
// indented, so that no text can pass for another entry.
func Entry(label, text string) string {
	if text == "" {
		return ""
	}
	return label + strings.ReplaceAll(Visible(text), "\n", "\n    ") + "\n"
}

// Entries is an Entry for each text.
func Entries(label string, texts []string) string {
	return Lines(texts, func(text string) string { return Entry(label, text) })
}

// Shorten cuts text to about limit bytes, and marks the cut.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return strings.TrimSpace(text[:limit]) + "…"
}
