package kotlin

import (
	"regexp"
	"strings"
	"sync"

	. "cairn/internal/source/lang/walk"
)

const (
	kotlinGap        = `\s+|//[^\n]*\n|/\*(?:[^*]|\*+[^*/])*\*+/`
	kotlinAnnotation = `@[\w.:]+(?:\((?:[^()]|\([^()]*\))*\))?`
)

// kotlinBreaks match the headers that the grammar ends too early. The first group holds the line break.
var kotlinBreaks = sync.OnceValue(func() map[string]*regexp.Regexp {
	return map[string]*regexp.Regexp{
		"constructor": regexp.MustCompile(
			`(?m)^[^/\n]*\bclass\s+\w+(?:\s*<[^{}()]*>)?((?:` + kotlinGap + `|` + kotlinAnnotation +
				`|public|private|protected|internal|actual)+)constructor\b`,
		),
		"where": regexp.MustCompile(`(?m)^[^/\n]*[\w)>?]((?:` + kotlinGap + `)+)where \w+ ?:`),
	}
})

var kotlinPieces = sync.OnceValue(
	func() *regexp.Regexp { return regexp.MustCompile(kotlinAnnotation + `|` + kotlinGap) },
)

// joinHeaders blanks the line breaks and comments before a class's "constructor" and before a "where".
func joinHeaders(text string) string {
	for _, word := range [...]string{"constructor", "where"} {
		if !strings.Contains(text, word) {
			continue
		}
		p := Patch{Text: text}
		for _, at := range kotlinBreaks()[word].FindAllStringSubmatchIndex(text, -1) {
			p.Put(at[2], kotlinPieces().ReplaceAllStringFunc(text[at[2]:at[3]], func(piece string) string {
				if piece[0] == '@' {
					return piece
				}
				return strings.Repeat(" ", len(piece))
			}))
		}
		text = p.String()
	}
	return text
}

// hideNewerKotlin blanks what the grammar predates: the "fun" of "fun interface", a comma before "]" or "->",
// and the "actual" of a constructor's property.
func hideNewerKotlin(text string) string {
	p := Patch{Text: text}
	for at := range p.Find("fun interface ") {
		p.Blank(at, len("fun"))
	}
	for at := range p.Find(",") {
		if after := strings.TrimLeft(text[at+1:], Blanks); strings.HasPrefix(after, "]") ||
			strings.HasPrefix(after, "->") {
			p.Blank(at, 1)
		}
	}
	for at := range p.Find(" actual va") {
		p.Blank(at, len(" actual"))
	}
	return p.String()
}
