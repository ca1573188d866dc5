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
	if !utf8.ValidString(file) || strings.HasPrefix(file, `"`) || strings.TrimSpace(file) != file || strings.ContainsFunc(file, hidden) {
		return strconv.Quote(file)
	}
	return file
}

// Paths prints a list of paths.
func Paths(files []string) string {
	printed := make([]string, len(files))
	for i, file := range files {
		printed[i] = Path(file)
	}
	return strings.Join(printed, ", ")
}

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
	return unicode.IsControl(r) || r > unicode.MaxASCII && r != nonJoiner && r != joiner && unicode.In(r, unicode.Cf, unicode.Zl, unicode.Zp)
}

// Count gives "1 file" or "2 files".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
