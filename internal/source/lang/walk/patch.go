package walk

import (
	"iter"
	"strings"
	"unicode"
)

// Patch overwrites parts of a text for the parser's sake. It copies the text only once it must.
type Patch struct {
	Text    string
	patched []byte
}

// Put overwrites as many bytes as it is given.
func (p *Patch) Put(at int, with string) {
	if p.patched == nil {
		p.patched = []byte(p.Text)
	}
	copy(p.patched[at:], with)
}

// Blank overwrites bytes with spaces.
func (p *Patch) Blank(at, length int) { p.Put(at, strings.Repeat(" ", length)) }

func (p *Patch) String() string {
	if p.patched == nil {
		return p.Text
	}
	return string(p.patched)
}

// Find yields each offset of a piece in the text as it was.
func (p *Patch) Find(piece string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; ; at += len(piece) {
			next := strings.Index(p.Text[at:], piece)
			at += next
			if next < 0 || !yield(at) {
				return
			}
		}
	}
}

// Blanks are the bytes of white space.
const Blanks = " \t\r\n"

// EndsInAny reports whether a text has one of the endings.
func EndsInAny(text string, endings ...string) bool {
	for _, ending := range endings {
		if strings.HasSuffix(text, ending) {
			return true
		}
	}
	return false
}

// EndAfter returns the offset after the next closer, or the text's end.
func EndAfter(text string, at int, closer string) int {
	if length := strings.Index(text[at:], closer); length >= 0 {
		return at + length + len(closer)
	}
	return len(text)
}

// BlockEnd returns the offset of the brace that closes the one at an offset, or 0. It looks a few pages ahead.
func BlockEnd(text string, open int) int {
	const reach = 64 << 10
	depth := 0
	for at := open; at < min(len(text), open+reach); at++ {
		switch text[at] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return at
			}
		}
	}
	return 0
}

// IsNamePart reports whether a character may be in a name, in most languages.
func IsNamePart(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '$'
}
