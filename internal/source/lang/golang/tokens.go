package golang

import "cairn/internal/source/lang/walk"

// scanGo reports Go's tokens. The parser keeps none, and running go/scanner again would cost
// half as much as the parse, because it copies every name.
func scanGo(c *walk.Collector) error {
	text := c.Text
	depth := 0
	for at := 0; at < len(text); {
		start := at
		b := text[at]
		at++
		switch {
		case b <= ' ' || b == ';':
		case walk.IsWordByte(b):
			for at < len(text) && (walk.IsWordByte(text[at]) || text[at] == '.' && walk.IsDigit(b)) {
				at++
			}
			c.AddToken(start, at)
		case b == '"' || b == '\'' || b == '`':
			at = goStringEnd(text, at, b)
			c.AddString(start, at)
		case b == '/' && at < len(text) && (text[at] == '/' || text[at] == '*'):
			at = goCommentEnd(text, at)
			c.Comments = append(c.Comments, walk.Span{Start: start, End: at})
		default:
			at = goOperatorEnd(text, start)
			c.AddToken(start, at)
			depth += bracketStep(b)
			if depth > walk.DepthLimit {
				return walk.ErrTooComplex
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
		return walk.EndAfter(text, at, "`")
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
		return walk.EndAfter(text, second+1, "*/")
	}
	return walk.EndAfter(text, second, "\n")
}
