package modules

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"cairn/internal/base/secret"
	"cairn/internal/index"
)

// purposeLength is the most bytes of a purpose.
const purposeLength = 110

// Purpose is the first sentence by which a folder describes itself, in its package's comment or
// its README, or "". text reads a file of the index, and gives nil for nil.
func Purpose(x *index.Index, dir string, text func(*index.File) []byte) string {
	for _, source := range []struct{ name, opener string }{
		{"doc.go", "// Package "}, {path.Base(dir) + ".go", "// Package "}, {"__init__.py", `"""`}, {"mod.rs", "//! "}, {"lib.rs", "//! "},
		{"src/lib.rs", "//! "}, {"README.md", ""},
	} {
		if sentence := firstSentence(string(text(x.File(path.Join(dir, source.name)))), source.opener); sentence != "" {
			sentence, _ = secret.Redact(sentence)
			return shorten(sentence)
		}
	}
	return ""
}

// firstSentence reads the first paragraph of prose that starts with opener, near the top of a text.
func firstSentence(text, opener string) string {
	var paragraph []string
	headings := 0
	fenced := false
	for line := range strings.Lines(text[:min(len(text), 2000)]) {
		if paragraph == nil && opener == "" {
			fenced = fenced != strings.HasPrefix(line, "```")
			if fenced {
				continue
			}
			if isHeading(line) && !isAboutHeading(line) {
				headings++
			}
			if headings > 1 {
				return "" // What follows is about installing or using it.
			}
		}
		if paragraph == nil {
			if !opens(line, opener) {
				continue
			}
			paragraph = []string{}
		} else if strings.HasPrefix(opener, "//") && !strings.HasPrefix(line, "//") {
			break
		}
		line, _, closed := strings.Cut(strings.TrimLeft(strings.TrimPrefix(line, `"""`), "/! "), `"""`)
		words := strings.Fields(line)
		paragraph = append(paragraph, words...)
		if closed || len(words) == 0 && len(paragraph) > 0 {
			break
		}
	}
	sentence, _, _ := strings.Cut(strings.Join(paragraph, " "), ". ")
	if len(paragraph) < 3 || strings.Contains(sentence, "Copyright") || strings.Contains(sentence, "](") ||
		opener == "" && isInstruction(sentence) {
		return ""
	}
	return strings.TrimRight(sentence, ".:=- ")
}

func isHeading(line string) bool {
	return line[0] == '#' || strings.HasPrefix(line, "---") || strings.HasPrefix(line, "===") || strings.HasPrefix(line, "<h")
}

func isAboutHeading(line string) bool {
	title := strings.ToLower(strings.Trim(line, "# \r\n"))
	return title == "about" || title == "overview" || title == "introduction" || title == "description"
}

// isInstruction tells a sentence that speaks to the reader from one that describes.
func isInstruction(sentence string) bool {
	first, _, _ := strings.Cut(sentence, " ")
	starts := []string{"If", "To", "You", "Please", "See", "Run", "Install", "Note", "Note:", "First", "First,", "Make"}
	return slices.Contains(starts, first) || strings.HasSuffix(sentence, ":")
}

func opens(line, opener string) bool {
	if opener == "" {
		return unicode.IsLetter(rune(line[0])) && strings.Count(line, " ") > 2
	}
	return strings.HasPrefix(line, opener)
}

func shorten(sentence string) string {
	if len(sentence) <= purposeLength {
		return sentence
	}
	return strings.ToValidUTF8(sentence[:max(strings.LastIndexByte(sentence[:purposeLength], ' '), purposeLength/2)], "") + "..."
}
