package treesitter

import "strings"

type tokenType uint8

const (
	// symbolToken is a keyword, an operator or a bracket.
	symbolToken tokenType = iota
	nameToken
	numberToken
	stringToken
	newlineToken
	endToken
)

// pythonLexer holds the token that the parser is looking at.
type pythonLexer struct {
	// text ends early while the expression of an f-string is read.
	text       string
	typ        tokenType
	start, end int
	// symbol is the text of a symbolToken, and "" for any other.
	symbol string
	// brackets counts those that are open; inside them, line ends mean nothing.
	brackets int
	// indent is the column of the current logical line, or -1 at the end of the text.
	indent   int
	comments []Span
}

// declined is the panic by which the quick parser leaves a text to tree-sitter.
type declined struct{}

func require(condition bool) {
	if !condition {
		panic(declined{})
	}
}

func isNameByte(b byte) bool {
	return b|0x20 >= 'a' && b|0x20 <= 'z' || isDigit(b) || b == '_' || b >= 0x80
}

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

// startLine moves to the first token of the next line that has one.
func (l *pythonLexer) startLine() {
	for l.advance(); l.typ == newlineToken && l.start < len(l.text); {
		l.advance()
	}
	l.indent = 0
	if l.typ == newlineToken {
		l.typ = endToken
		l.indent = -1
	}
	for at := l.start - 1; l.typ != endToken && at >= 0 && l.text[at] != '\n'; at-- {
		if l.indent++; l.text[at] == '\t' {
			l.indent += 7
		}
	}
}

// advance reads the next token. The end of the text reads as a line end.
func (l *pythonLexer) advance() {
	text := l.text
	at := l.skipSpace(l.end)
	l.start = at
	l.symbol = ""
	if at == len(text) {
		l.typ = newlineToken
		l.end = at
		return
	}
	switch b := text[at]; {
	case b == '\n':
		l.typ = newlineToken
		l.end = at + 1
	case isDigit(b) || b == '.' && at+1 < len(text) && isDigit(text[at+1]):
		l.typ = numberToken
		l.end = numberEnd(text, at)
	case isNameByte(b):
		l.word()
	case b == '"' || b == '\'':
		l.typ = stringToken
		l.end = stringEnd(text, at)
	default:
		l.operator()
	}
}

func (l *pythonLexer) skipSpace(at int) int {
	for text := l.text; at < len(text); at++ {
		switch text[at] {
		case ' ', '\t', '\r', '\f':
		case '\n':
			if l.brackets == 0 {
				return at
			}
		case '#':
			end := len(text)
			if length := strings.IndexByte(text[at:], '\n'); length >= 0 {
				end = at + length
			}
			l.comments = append(l.comments, Span{at, end})
			at = end - 1
		case '\\':
			rest := strings.TrimPrefix(text[at+1:], "\r")
			require(strings.HasPrefix(rest, "\n"))
			at = len(text) - len(rest)
		default:
			return at
		}
	}
	return at
}

func (l *pythonLexer) word() {
	text := l.text
	end := l.start + 1
	for end < len(text) && isNameByte(text[end]) {
		end++
	}
	l.typ = nameToken
	l.end = end
	switch word := text[l.start:end]; word {
	case "and",
		"as",
		"assert",
		"async",
		"await",
		"break",
		"class",
		"continue",
		"def",
		"del",
		"elif",
		"else",
		"except",
		"finally",
		"for",
		"from",
		"global",
		"if",
		"import",
		"in",
		"is",
		"lambda",
		"nonlocal",
		"not",
		"or",
		"pass",
		"raise",
		"return",
		"try",
		"while",
		"with",
		"yield",
		"True",
		"False",
		"None":
		l.typ = symbolToken
		l.symbol = word
	default:
		if len(word) <= 2 && end < len(text) && (text[end] == '"' || text[end] == '\'') {
			require(strings.Trim(word, "rRbBuUfF") == "")
			l.typ = stringToken
			l.end = stringEnd(text, end)
		}
	}
}

func numberEnd(text string, start int) int {
	hexadecimal := start+1 < len(text) && text[start+1]|0x20 == 'x'
	at := start + 1
	for ; at < len(text); at++ {
		b := text[at]
		if exponentSign := (b == '+' || b == '-') && text[at-1]|0x20 == 'e' && !hexadecimal; !isNameByte(b) &&
			b != '.' &&
			!exponentSign {
			break
		}
	}
	return at
}

func stringEnd(text string, open int) int {
	closer := text[open : open+1]
	if open+2 < len(text) && text[open+1] == text[open] && text[open+2] == text[open] {
		closer = text[open : open+3]
	}
	for at := open + len(closer); at < len(text); at++ {
		switch b := text[at]; {
		case b == '\\':
			if at++; strings.HasPrefix(text[at:], "\r\n") {
				at++
			}
		case b == closer[0] && strings.HasPrefix(text[at:], closer):
			return at + len(closer)
		case b == '\n':
			require(len(closer) == 3)
		}
	}
	panic(declined{})
}

func (l *pythonLexer) operator() {
	rest := l.text[l.start:]
	length := 1
	switch b := rest[0]; b {
	case '(', '[', '{':
		l.brackets++
	case ')', ']', '}':
		l.brackets--
	case ',', ';', '~':
	case '.':
		if strings.HasPrefix(rest, "...") {
			length = 3
		}
	default:
		if len(rest) > 1 && (rest[1] == b && strings.IndexByte("*/<>", b) >= 0 || b == '-' && rest[1] == '>') {
			length++
		}
		if len(rest) > length && rest[length] == '=' {
			length++
		}
	}
	l.typ = symbolToken
	l.end = l.start + length
	l.symbol = rest[:length]
}

// nextByte is the first byte after the current token and any spaces, or 0.
func (l *pythonLexer) nextByte() byte {
	if rest := strings.TrimLeft(l.text[l.end:], " "); rest != "" {
		return rest[0]
	}
	return 0
}
