package csharp

import (
	"strings"

	. "cairn/internal/source/lang/walk"
)

func prepare(text string) string {
	return hideExtensionBlocks(hideEmptyCollections(HideSplitConditions(text)))
}

// hideEmptyCollections writes a number for the expression "[]", which the grammar predates.
func hideEmptyCollections(text string) string {
	p := Patch{Text: text}
	for at := range p.Find("[]") {
		before := strings.TrimRight(text[:at], Blanks)
		if EndsInAny(before, "=", "=>", "(", ",", ":", "??", " ?", " return", "\treturn") {
			p.Put(at, "00")
		}
	}
	return p.String()
}

// hideExtensionBlocks blanks the head and the braces of "extension(T name) { ... }", which the grammar predates.
func hideExtensionBlocks(text string) string {
	p := Patch{Text: text}
	for at := range p.Find("extension") {
		after := text[at+len("extension"):]
		brace := strings.IndexAny(after, "{;=")
		if !strings.HasSuffix(strings.TrimRight(text[:at], " \t"), "\n") || brace <= 0 || after[brace] != '{' ||
			after[0] != '(' && after[0] != '<' {
			continue
		}
		brace += len(text) - len(after)
		if end := BlockEnd(text, brace); end > 0 {
			p.Blank(at, brace+1-at)
			p.Blank(end, 1)
		}
	}
	return p.String()
}
