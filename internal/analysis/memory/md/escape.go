package md

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// structural reports whether a reader, or git, could take the line for more than text.
func structural(line string) bool {
	bare := strings.TrimSpace(line)
	if bare == "" {
		return false
	}
	if label, _ := boldLabel(bare); label != "" || bare[0] == '#' || isRule(bare) {
		return true
	}
	for _, mark := range [...]string{"```", "~~~", "<!--", "<<<<<<<", "=======", ">>>>>>>", "|||||||"} {
		if strings.HasPrefix(bare, mark) {
			return true
		}
	}
	return false
}

// Escape puts a backslash ahead of each line that would be read as a heading, a field, a fence or a
// conflict marker. Lines that already have backslashes there get one more, so Unescape is exact.
func Escape(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		if structural(strings.TrimLeft(line, `\`)) {
			out.WriteByte('\\')
		}
		out.WriteString(line)
	}
	return out.String()
}

// Unescape turns raw text into the value that it stands for.
func Unescape(raw string) string {
	text := Printable(raw)
	if !strings.Contains(text, `\`) {
		return strings.TrimSpace(text)
	}
	var out strings.Builder
	for line := range strings.Lines(text) {
		if line[0] == '\\' && structural(strings.TrimLeft(line, `\`)) {
			line = line[1:]
		}
		out.WriteString(line)
	}
	return strings.TrimSpace(out.String())
}

const colourCode = "\x1b["

// Printable drops the characters that steer a terminal or hide text from a reader, and reads bytes
// that are not UTF-8 as Windows-1252, which is what older editors save.
func Printable(text string) string {
	plain := 0
	for plain < len(text) && (text[plain] >= ' ' && text[plain] < 0x7f || text[plain] == '\n') {
		plain++
	}
	if plain == len(text) {
		return text
	}
	out := []byte(text[:plain])
	for at := plain; at < len(text); {
		if rest, ok := strings.CutPrefix(text[at:], colourCode); ok {
			if after, ended := strings.CutPrefix(strings.TrimLeft(rest, "0123456789;"), "m"); ended {
				at = len(text) - len(after)
				continue
			}
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		if !hidden(r) {
			out = utf8.AppendRune(out, r)
		}
		at += size
	}
	return string(out)
}

// hidden spares the joiners, which emoji and several scripts need.
func hidden(r rune) bool {
	if r == '\n' || r == '\t' || r == '\u200c' || r == '\u200d' {
		return false
	}
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Cf, r)
}

// OneLine joins the lines of text with spaces.
func OneLine(text string) string {
	if !strings.Contains(text, "\n") {
		return text
	}
	return strings.Join(strings.Fields(text), " ")
}
