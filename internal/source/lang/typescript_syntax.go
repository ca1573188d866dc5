package lang

import (
	"strings"
	"unicode"
)

// hideNewerTypeScript blanks what the grammar predates: the "in" and "out" of type parameters, as in
// "<in out T>", and the "type" of "export type *".
func hideNewerTypeScript(text string) string {
	p := patch{text: text}
	for _, word := range [...]string{"in out ", "out ", "in "} {
		for at := range p.find(word) {
			if opensTypeParameter(text[:at]) && isTypeParameter(text[at+len(word):]) {
				p.blank(at, len(word))
			}
		}
	}
	for at := range p.find("export type *") {
		p.blank(at+len("export "), len("type"))
	}
	return p.String()
}

// separateSignatures puts a semicolon before a generic call signature that opens its line. In code without
// semicolons the grammar would take its type parameters for the arguments of the type above.
func separateSignatures(text string) string {
	p := patch{text: text}
	for _, opening := range [...]string{"  <", "\t<"} {
		for at := range p.find(opening) {
			before := strings.TrimRight(text[:at], " \t")
			after := text[at+len(opening):]
			if strings.HasSuffix(before, "\n") && opensSignature(after) && endsMember(codeBefore(before)) {
				p.put(at, ";")
			}
		}
	}
	return p.String()
}

func opensSignature(after string) bool {
	return after != "" && (after[0] == '\r' || after[0] == '\n' || isCapitalized(after) || strings.HasPrefix(after, "const "))
}

// endsMember reports whether code ends in a type, and not in the name or operator that "<T>" would go on from.
func endsMember(code string) bool {
	rest := strings.TrimRightFunc(code, isNamePart)
	if rest == code {
		return endsInAny(code, ">", ")", "]", "}", `"`, "'") && !strings.HasSuffix(code, "=>")
	}
	return endsInAny(strings.TrimRight(rest, " "), ":", "=>", "|", "&", ".", " is", "typeof", "keyof")
}

func isNamePart(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '$'
}

// opensTypeParameter reports whether a text ends in a bracket, a comma or a comment. No operand does.
func opensTypeParameter(before string) bool {
	code := strings.TrimRight(before, blanks)
	if endsInAny(code, "<", ",", "*/") {
		return true
	}
	return strings.Contains(before[len(code):], "\n") && strings.HasPrefix(strings.TrimSpace(code[strings.LastIndexByte(code, '\n')+1:]), "//")
}

// isTypeParameter reports whether a text starts with a capitalized name and what may follow it in such a list.
func isTypeParameter(text string) bool {
	rest := strings.TrimLeftFunc(text, isNamePart)
	if len(rest) == len(text) || unicode.IsLower(rune(text[0])) {
		return false
	}
	rest = strings.TrimLeft(rest, blanks)
	return rest != "" && strings.ContainsAny(rest[:1], ",=>") && !strings.HasPrefix(rest, "==") || strings.HasPrefix(rest, "extends ")
}
