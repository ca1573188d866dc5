package javascript

import (
	"strings"
	"unicode"

	. "cairn/internal/source/lang/walk"
)

// hideNewerTypeScript blanks what the grammar predates: the "in" and "out" of type parameters, as in
// "<in out T>", and the "type" of "export type *".
func hideNewerTypeScript(text string) string {
	p := Patch{Text: text}
	for _, word := range [...]string{"in out ", "out ", "in "} {
		for at := range p.Find(word) {
			if opensTypeParameter(text[:at]) && isTypeParameter(text[at+len(word):]) {
				p.Blank(at, len(word))
			}
		}
	}
	for at := range p.Find("export type *") {
		p.Blank(at+len("export "), len("type"))
	}
	return p.String()
}

// separateSignatures puts a semicolon before a generic call signature that opens its line. In code without
// semicolons the grammar would take its type parameters for the arguments of the type above.
func separateSignatures(text string) string {
	p := Patch{Text: text}
	for _, opening := range [...]string{"  <", "\t<"} {
		for at := range p.Find(opening) {
			before := strings.TrimRight(text[:at], " \t")
			after := text[at+len(opening):]
			if strings.HasSuffix(before, "\n") && opensSignature(after) && endsMember(codeBefore(before)) {
				p.Put(at, ";")
			}
		}
	}
	return p.String()
}

func opensSignature(after string) bool {
	return after != "" &&
		(after[0] == '\r' || after[0] == '\n' || IsCapitalized(after) || strings.HasPrefix(after, "const "))
}

// endsMember reports whether code ends in a type, and not in the name or operator that "<T>" would go on from.
func endsMember(code string) bool {
	rest := strings.TrimRightFunc(code, IsNamePart)
	if rest == code {
		return EndsInAny(code, ">", ")", "]", "}", `"`, "'") && !strings.HasSuffix(code, "=>")
	}
	return EndsInAny(strings.TrimRight(rest, " "), ":", "=>", "|", "&", ".", " is", "typeof", "keyof")
}

// opensTypeParameter reports whether a text ends in a bracket, a comma or a comment. No operand does.
func opensTypeParameter(before string) bool {
	code := strings.TrimRight(before, Blanks)
	if EndsInAny(code, "<", ",", "*/") {
		return true
	}
	return strings.Contains(before[len(code):], "\n") &&
		strings.HasPrefix(strings.TrimSpace(code[strings.LastIndexByte(code, '\n')+1:]), "//")
}

// isTypeParameter reports whether a text starts with a capitalized name and what may follow it in such a list.
func isTypeParameter(text string) bool {
	rest := strings.TrimLeftFunc(text, IsNamePart)
	if len(rest) == len(text) || unicode.IsLower(rune(text[0])) {
		return false
	}
	rest = strings.TrimLeft(rest, Blanks)
	return rest != "" && strings.ContainsAny(rest[:1], ",=>") && !strings.HasPrefix(rest, "==") ||
		strings.HasPrefix(rest, "extends ")
}

// codeBefore cuts the white space, and the comments on lines of their own, off the end of a text.
// It looks back a few pages at most, since it is asked many times.
func codeBefore(text string) string {
	const reach = 16 << 10
	for text = text[max(0, len(text)-reach):]; ; {
		text = strings.TrimRight(text, Blanks)
		line := strings.LastIndexByte(text, '\n') + 1
		switch {
		case strings.HasSuffix(text, "*/") && strings.Contains(text, "/*"):
			text = text[:strings.LastIndex(text, "/*")]
		case strings.HasPrefix(strings.TrimLeft(text[line:], Blanks), "//"):
			text = text[:line]
		default:
			return text
		}
	}
}
