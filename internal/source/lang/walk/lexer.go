package walk

import "strings"

// Lexer cuts a text into tokens, for a language of declarations that needs no syntax tree.
type Lexer struct {
	// LineComment starts a comment that ends with its line. "/*" starts a block in all.
	LineComment string
	// Literal returns the end of the string or other data that starts at an offset, or 0 if none does.
	Literal func(text string, at int) int
}

// Words is a file's tokens, for reading one after another.
type Words struct{ *Collector }

// Scan reports a file's tokens and comments.
func (l Lexer) Scan(c *Collector) Words {
	text := c.Text
	var end int
	for at := 0; at < len(text); at = end {
		c.checkTime()
		switch end = at + 1; {
		case text[at] <= ' ':
		case strings.HasPrefix(text[at:], l.LineComment):
			end = at + len(strings.TrimRight(text[at:EndAfter(text, at, "\n")], "\r\n"))
			c.Comments = append(c.Comments, Span{Start: at, End: end})
		case strings.HasPrefix(text[at:], "/*"):
			end = EndAfter(text, at+1, "*/")
			c.Comments = append(c.Comments, Span{Start: at, End: end})
		default:
			end = l.scanToken(c, at)
		}
	}
	return Words{c}
}

func (l Lexer) scanToken(c *Collector, at int) (end int) {
	if end = l.Literal(c.Text, at); end > 0 {
		c.AddString(at, end)
		return end
	}
	end = at + 1
	for IsWordByte(c.Text[at]) && end < len(c.Text) && IsWordByte(c.Text[end]) {
		end++
	}
	c.AddToken(at, end)
	return end
}

// Len is the number of tokens.
func (w Words) Len() int { return len(w.Tokens) }

// Span is that of the nth token. Outside the file it is empty.
func (w Words) Span(n int) Span {
	if n < 0 || n >= len(w.Tokens) {
		return Span{Start: len(w.Text), End: len(w.Text)}
	}
	return Span{Start: int(w.Tokens[n].Start), End: int(w.Tokens[n].End)}
}

// At is the text of the nth token, or "".
func (w Words) At(n int) string { return w.Text[w.Span(n).Start:w.Span(n).End] }

// IsWord reports whether the nth token is a name or a keyword.
func (w Words) IsWord(n int) bool {
	return n >= 0 && n < len(w.Tokens) && w.Tokens[n].class == wordToken
}

// Closer returns the token that closes the bracket at the nth, or else the last one.
func (w Words) Closer(n int) int {
	for depth := 0; n < len(w.Tokens); n++ {
		w.checkTime()
		switch w.At(n) {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		}
		if depth <= 0 {
			break
		}
	}
	return min(n, len(w.Tokens)-1)
}

// Definition spans the tokens from first to last. Its signature ends before body.
func (w Words) Definition(name string, first, body, last int) Definition {
	start := w.Span(first).Start
	return Definition{
		Name: name, Exported: true, Lead: start, Start: start, Body: w.Span(body).Start, End: w.Span(last).End,
	}
}
