package c

import (
	"strings"

	. "cairn/internal/source/lang/walk"
)

// hideMacros blanks the macros that most often derail the parser: the one in "class EXPORT Name {",
// and a line such as "LIB_BEGIN_NAMESPACE" or "Q_OBJECT".
func hideMacros(text string) string {
	p := Patch{Text: text}
	at := 0
	for line := range strings.Lines(text) {
		if macro := strayMacro(line); macro != "" {
			p.Blank(at+strings.Index(line, macro), len(macro))
		}
		at += len(line)
	}
	return p.String()
}

func strayMacro(line string) string {
	code := strings.TrimSpace(line)
	if code == "Q_OBJECT" ||
		code != "" && line[0] == code[0] && isMacroName(code) &&
			(strings.Contains(code, "BEGIN") || strings.Contains(code, "END")) {
		return code
	}
	code = strings.TrimPrefix(code, "enum ")
	if !strings.HasPrefix(code, "class ") && !strings.HasPrefix(code, "struct ") {
		return ""
	}
	head, _, _ := strings.Cut(strings.ReplaceAll(code, "::", "_"), ":")
	head, _, _ = strings.Cut(head, "{")
	words := strings.Fields(strings.TrimSuffix(strings.TrimSpace(head), " final"))
	if len(words) == 3 && isMacroName(words[1]) && Dotted(words[2]) == words[2] {
		return words[1]
	}
	return ""
}

func isMacroName(word string) bool {
	return IsUpperCase(word) && strings.Trim(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == ""
}
