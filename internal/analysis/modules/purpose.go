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
		{"doc.go", "// Package "}, {path.Base(dir) + ".go", "// Package "}, {"__init__.py", `"""`}, {"mod.rs", "//! "},
		{"lib.rs", "//! "},
		{"src/lib.rs", "//! "}, {"README.md", ""},
	} {
		if sentence := firstSentence(string(text(x.File(path.Join(dir, source.name)))), source.opener); sentence != "" {
			sentence, _ = secret.Redact(sentence)
			return shorten(sentence)
		}
	}
	return ""
}

// firstSentence reads the first paragraph near the top of a text that starts with opener, or with none a README's.
func firstSentence(text, opener string) string {
	text = strings.ReplaceAll(text[:min(len(text), 2000)], "\r\n", "\n")
	paragraph := comment(text, opener)
	if opener == "" {
		paragraph = description(text)
	}
	sentence, _, _ := strings.Cut(strings.Join(paragraph, " "), ". ")
	if len(paragraph) < 3 || strings.Contains(sentence, "Copyright") || strings.Contains(sentence, "](") ||
		opener == "" && isInstruction(sentence) {
		return ""
	}
	return strings.TrimRight(sentence, ".:=- ")
}

// comment returns the words of the first paragraph of a comment or docstring.
func comment(text, opener string) (paragraph []string) {
	start := strings.Index("\n"+text, "\n"+opener)
	if start < 0 {
		return nil
	}
	for line := range strings.Lines(text[start:]) {
		if strings.HasPrefix(opener, "//") && !strings.HasPrefix(line, "//") {
			break
		}
		line, _, closed := strings.Cut(strings.TrimLeft(strings.TrimPrefix(line, `"""`), "/! "), `"""`)
		words := strings.Fields(line)
		paragraph = append(paragraph, words...)
		if closed || len(words) == 0 && len(paragraph) > 0 {
			break
		}
	}
	return paragraph
}

// description returns the words of a README's first paragraph of prose. After its second heading, a README is about
// installing or using the thing.
func description(text string) (paragraph []string) {
	headings := 0
	fenced := false
	startsParagraph := true
	for line := range strings.Lines(strings.NewReplacer("__", "", "**", "").Replace(text)) {
		fenced = fenced != strings.HasPrefix(line, "```")
		words := strings.Fields(line)
		switch ends := len(words) == 0 || isHeading(line); {
		case fenced:
		case paragraph != nil && ends:
			return paragraph
		case ends:
			if len(words) > 0 && !isAboutHeading(line) {
				headings++
			}
			startsParagraph = true
		case paragraph != nil || startsParagraph && headings < 2 && isProse(line):
			paragraph = append(paragraph, words...)
		default:
			startsParagraph = line[0] == '[' || line[0] == '<' || line[0] == '!' // Badges stand right above the text.
		}
	}
	return paragraph
}

func isProse(line string) bool {
	return (unicode.IsLetter(rune(line[0])) || line[0] == '`' && line[1] != '`') && strings.Count(line, " ") > 2
}

func isHeading(line string) bool {
	return line[0] == '#' || strings.HasPrefix(line, "---") || strings.HasPrefix(line, "===") ||
		strings.HasPrefix(line, "<h")
}

func isAboutHeading(line string) bool {
	title := strings.ToLower(strings.Trim(line, "# \r\n"))
	return title == "about" || title == "overview" || title == "introduction" || title == "description"
}

// isInstruction tells a sentence that speaks to the reader, or of the page itself, from one that describes.
func isInstruction(sentence string) bool {
	first, _, _ := strings.Cut(sentence, " ")
	starts := []string{"If", "To", "You", "Please", "See", "Run", "Install", "Note", "Note:", "First", "First,", "Make"}
	return slices.Contains(starts, first) || strings.HasSuffix(sentence, ":") || strings.Contains(sentence, "README")
}

func shorten(sentence string) string {
	if len(sentence) <= purposeLength {
		return sentence
	}
	return strings.ToValidUTF8(sentence[:max(strings.LastIndexByte(sentence[:purposeLength], ' '), purposeLength/2)],
		"") + "..."
}
