package lang

import "strings"

// scanGo reports Go's tokens. The parser keeps none, and running go/scanner again would cost
// half as much as the parse, because it copies every name.
func (c *collector) scanGo() error {
	text := c.text
	depth := 0
	for at := 0; at < len(text); {
		start := at
		b := text[at]
		at++
		switch {
		case b <= ' ' || b == ';':
		case isWordByte(b):
			for at < len(text) && (isWordByte(text[at]) || text[at] == '.' && isDigit(b)) {
				at++
			}
			c.addToken(start, at)
		case b == '"' || b == '\'' || b == '`':
			at = goStringEnd(text, at, b)
			c.addString(start, at)
		case b == '/' && at < len(text) && (text[at] == '/' || text[at] == '*'):
			at = goCommentEnd(text, at)
			c.comments = append(c.comments, span{start, at})
		default:
			at = goOperatorEnd(text, start)
			c.addToken(start, at)
			depth += bracketStep(b)
			if depth > depthLimit {
				return ErrTooComplex
			}
		}
	}
	return nil
}

func bracketStep(b byte) int {
	switch b {
	case '(', '[', '{':
		return 1
	case ')', ']', '}':
		return -1
	}
	return 0
}

func goOperatorEnd(text string, start int) int {
	if start+1 < len(text) {
		switch text[start : start+2] {
		case ":=", "==", "!=", "<=", ">=", "&&", "||", "++", "--", "+=", "-=", "|=", "<-", "<<", ">>":
			return start + 2
		}
	}
	return start + 1
}

func goStringEnd(text string, at int, quote byte) int {
	if quote == '`' {
		return endAfter(text, at, "`")
	}
	for ; at < len(text) && text[at] != '\n'; at++ {
		switch text[at] {
		case quote:
			return at + 1
		case '\\':
			at++
		}
	}
	return min(at, len(text))
}

func goCommentEnd(text string, second int) int {
	if text[second] == '*' {
		return endAfter(text, second+1, "*/")
	}
	return endAfter(text, second, "\n")
}

// endAfter returns the offset after the next closer, or the text's end.
func endAfter(text string, at int, closer string) int {
	if length := strings.Index(text[at:], closer); length >= 0 {
		return at + length + len(closer)
	}
	return len(text)
}
