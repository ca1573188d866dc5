package c

import (
	"strings"

	. "cairn/internal/source/lang/walk"
)

// token is a word, a literal or a piece of punctuation, outside comments and directives.
type token struct {
	text string
	at   int
	// closer is the index of the bracket that closes a round or square one, or 0.
	closer int
}

func (t token) end() int { return t.at + len(t.text) }

func (t token) isWord() bool { return t.text != "" && IsWordByte(t.text[0]) && !IsDigit(t.text[0]) }

// isMacro goes by the custom of writing macros in capitals, and compilers' own words with two underscores.
func (t token) isMacro() bool {
	return len(t.text) > 2 && (isMacroName(t.text) ||
		strings.HasPrefix(t.text, "__") && strings.HasSuffix(t.text, "__"))
}

// tokenEnd returns the end of the token or comment at an offset.
func tokenEnd(text string, at int) int {
	rest := text[at:]
	switch b := rest[0]; {
	case strings.HasPrefix(rest, "//"):
		return at + len(strings.TrimRight(text[at:EndAfter(text, at, "\n")], "\r\n"))
	case strings.HasPrefix(rest, "/*"):
		return EndAfter(text, at+2, "*/")
	case strings.HasPrefix(rest, `R"`):
		delimiter, _, _ := strings.Cut(rest[2:min(len(rest), 20)], "(")
		return EndAfter(text, at+2, ")"+delimiter+`"`)
	case b == '"' || b == '\'':
		for at++; at < len(text) && text[at] != b && text[at] != '\n'; at++ {
			if text[at] == '\\' {
				at++
			}
		}
		if at < len(text) && text[at] == b {
			at++
		}
		return min(at, len(text))
	case IsWordByte(b):
		for at < len(text) && (IsWordByte(text[at]) || IsDigit(b) && text[at] == '\'') {
			at++
		}
		return at
	case strings.HasPrefix(rest, "::") || strings.HasPrefix(rest, "->"):
		return at + 2
	}
	return at + 1
}

// directiveEnd returns the offset of the line break that ends the directive at an offset.
func directiveEnd(text string, at int) int {
	for at < len(text) && text[at] != '\n' {
		if strings.HasPrefix(text[at:], "\\\n") || strings.HasPrefix(text[at:], "\\\r\n") {
			at = EndAfter(text, at, "\n")
		} else {
			at = tokenEnd(text, at)
		}
	}
	return at
}

// withoutComments blanks the comments, and all in a directive that the walk has no use for.
func withoutComments(text string) string {
	p := Patch{Text: text}
	for at := 0; at < len(text); {
		end := tokenEnd(text, at)
		if text[at] == '#' {
			end = directiveEnd(text, at)
			simplifyDirective(&p, at, strings.TrimRight(text[at:end], Blanks))
		} else if text[at] == '/' && end > at+1 {
			p.Blank(at, end-at)
		}
		at = end
	}
	return p.String()
}

func simplifyDirective(p *Patch, at int, directive string) {
	rest := strings.TrimLeft(directive[1:], " \t")
	name := rest[:len(rest)-len(strings.TrimLeftFunc(rest, IsNamePart))]
	if name == "include" {
		return
	}
	plain := ""
	switch {
	case name == "define":
		simplifyDefinition(p, at+len(directive)-len(rest)+len(name), at+len(directive))
		return
	case strings.HasPrefix(name, "if"):
		plain = "#if 1"
	case strings.HasPrefix(name, "elif"):
		plain = "#elif 1"
	case name == "else" || name == "endif":
		plain = "#" + name
	}
	if len(plain) <= len(directive) {
		p.Blank(at, len(directive))
		p.Put(at, plain)
	}
}

// simplifyDefinition keeps a macro's name and extent. Its value becomes zeros.
func simplifyDefinition(p *Patch, at, end int) {
	rest := strings.TrimLeftFunc(strings.TrimLeft(p.Text[at:end], " \t"), IsNamePart)
	if parameters, value, closed := strings.Cut(rest, ")"); closed && strings.HasPrefix(rest, "(") {
		p.Put(end-len(rest), strings.NewReplacer("\\", " ", "\r", " ", "\n", " ").Replace(parameters))
		rest = value
	}
	p.Blank(end-len(rest), len(rest))
	if value := strings.TrimLeft(rest, " \t"); value != "" && !strings.HasPrefix(value, "/") {
		p.Put(end-len(value), strings.Repeat("0", len(value)))
	}
}

// tokensOf reads a text that has no comments. An empty token ends the list.
func tokensOf(text string) (tokens []token) {
	var open []int
	for at := 0; at < len(text); {
		end := tokenEnd(text, at)
		switch b := text[at]; {
		case b == '#':
			end = directiveEnd(text, at)
		case b > ' ':
			if b == '(' || b == '[' {
				open = append(open, len(tokens))
			} else if (b == ')' || b == ']') && len(open) > 0 {
				tokens[open[len(open)-1]].closer = len(tokens)
				open = open[:len(open)-1]
			}
			tokens = append(tokens, token{text: text[at:end], at: at})
		}
		at = end
	}
	return append(tokens, token{at: len(text)})
}
