package lang

import (
	"strings"
	"unicode"
)

// hideVariance blanks the "in" and "out" of type parameters, as in "<in out T>", which the grammar predates.
func hideVariance(text string) string {
	var hidden []byte
	for _, word := range [...]string{"in out ", "out ", "in "} {
		for at := 0; ; at += len(word) {
			next := strings.Index(text[at:], word)
			if next < 0 {
				break
			}
			if at += next; opensTypeParameter(text[:at]) && isTypeParameter(text[at+len(word):]) {
				if hidden == nil {
					hidden = []byte(text)
				}
				copy(hidden[at:], strings.Repeat(" ", len(word)))
			}
		}
	}
	if hidden == nil {
		return text
	}
	return string(hidden)
}

// opensTypeParameter reports whether a text ends in a bracket, a comma or a comment. No operand does.
func opensTypeParameter(before string) bool {
	code := strings.TrimRight(before, " \t\r\n")
	if strings.HasSuffix(code, "<") || strings.HasSuffix(code, ",") || strings.HasSuffix(code, "*/") {
		return true
	}
	return strings.Contains(before[len(code):], "\n") && strings.HasPrefix(strings.TrimSpace(code[strings.LastIndexByte(code, '\n')+1:]), "//")
}

// isTypeParameter reports whether a text starts with a capitalized name and what may follow it in such a list.
func isTypeParameter(text string) bool {
	rest := strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '$' })
	if len(rest) == len(text) || unicode.IsLower(rune(text[0])) {
		return false
	}
	rest = strings.TrimLeft(rest, " \t\r\n")
	return rest != "" && strings.ContainsAny(rest[:1], ",=>") && !strings.HasPrefix(rest, "==") || strings.HasPrefix(rest, "extends ")
}
