package lang

import (
	"iter"
	"strings"
)

// patch overwrites parts of a text for the parser's sake. It copies the text only once it must.
type patch struct {
	text    string
	patched []byte
}

func (p *patch) put(at int, with string) {
	if p.patched == nil {
		p.patched = []byte(p.text)
	}
	copy(p.patched[at:], with)
}

func (p *patch) blank(at, length int) { p.put(at, strings.Repeat(" ", length)) }

func (p *patch) String() string {
	if p.patched == nil {
		return p.text
	}
	return string(p.patched)
}

// find yields each offset of a piece in the text as it was.
func (p *patch) find(piece string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; ; at += len(piece) {
			next := strings.Index(p.text[at:], piece)
			at += next
			if next < 0 || !yield(at) {
				return
			}
		}
	}
}

const blanks = " \t\r\n"

// codeBefore cuts the white space, and the comments on lines of their own, off the end of a text.
// It looks back a few pages at most, since it is asked many times.
func codeBefore(text string) string {
	const reach = 16 << 10
	for text = text[max(0, len(text)-reach):]; ; {
		text = strings.TrimRight(text, blanks)
		line := strings.LastIndexByte(text, '\n') + 1
		switch {
		case strings.HasSuffix(text, "*/") && strings.Contains(text, "/*"):
			text = text[:strings.LastIndex(text, "/*")]
		case strings.HasPrefix(strings.TrimLeft(text[line:], blanks), "//"):
			text = text[:line]
		default:
			return text
		}
	}
}

func endsInAny(text string, endings ...string) bool {
	for _, ending := range endings {
		if strings.HasSuffix(text, ending) {
			return true
		}
	}
	return false
}
