package lang

import (
	"path"
	"sort"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"
)

type tokenClass uint8

const (
	punctuationToken tokenClass = iota
	wordToken
	numberToken
	stringToken
)

type token struct {
	start, end uint32
	// at is where the token starts in tokenList.plain.
	at    uint32
	class tokenClass
}

// tokenList holds a file's tokens and comments in source order.
//
// Fingerprints are stored in users' files, so the plain form must never change: the tokens' texts
// with nothing between them but a space between two words, without trailing commas, optional
// semicolons or carriage returns, and with every string in double quotes.
type tokenList struct {
	tokens   []token
	comments []span
	plain    []byte
}

func (l *tokenList) resetTokens() {
	l.tokens = l.tokens[:0]
	l.comments = l.comments[:0]
	l.plain = l.plain[:0]
}

func isWordByte(b byte) bool {
	return b|0x20 >= 'a' && b|0x20 <= 'z' || isDigit(b) || b == '_' || b == '$' || b >= 0x80
}

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

func isCloser(b byte) bool { return b == ')' || b == ']' || b == '}' || b == '>' }

// addToken adds anything but a string or a comment.
func (c *collector) addToken(start, end int) {
	text := c.text[start:end]
	class := punctuationToken
	switch first := text[0]; {
	case isDigit(first):
		class = numberToken
	case isWordByte(first):
		class = wordToken
	case isCloser(first):
		if last := len(c.tokens) - 1; last >= 0 && string(c.plain[c.tokens[last].at:]) == "," {
			c.tokens = c.tokens[:last]
			c.plain = c.plain[:len(c.plain)-1]
		}
	}
	if class != punctuationToken && len(c.plain) > 0 && isWordByte(c.plain[len(c.plain)-1]) {
		c.plain = append(c.plain, ' ')
	}
	c.tokens = append(c.tokens, token{uint32(start), uint32(end), uint32(len(c.plain)), class})
	c.plain = append(c.plain, text...)
}

// addBlockEnd stands in for the closing brace of a block that indentation delimits.
func (c *collector) addBlockEnd() {
	if last := len(c.tokens) - 1; last >= 0 {
		end := c.tokens[last].end
		c.tokens = append(c.tokens, token{end - 1, end - 1, uint32(len(c.plain)), punctuationToken})
		c.plain = append(c.plain, '}')
	}
}

// addString adds a string literal, whatever its quotes, as one token.
func (c *collector) addString(start, end int) {
	c.tokens = append(c.tokens, token{uint32(start), uint32(end), uint32(len(c.plain)), stringToken})
	prefix, content := splitString(c.text[start:end])
	c.plain = append(append(c.plain, strings.ToLower(prefix)...), '"')
	for i := 0; i < len(content); i++ {
		b := content[i]
		if b == '\\' && i+1 < len(content) {
			i++
			b = content[i]
			if b != '"' && b != '\'' {
				c.plain = append(c.plain, '\\')
			}
		}
		if b != '\r' {
			c.plain = append(c.plain, b)
		}
	}
	c.plain = append(c.plain, '"')
}

// splitString takes the quotes off a literal. One without quotes, such as a pattern, is all content.
func splitString(literal string) (prefix, content string) {
	open := strings.IndexAny(literal[:min(len(literal), 4)], "\"'`")
	if open < 0 || open == len(literal)-1 || literal[len(literal)-1] != literal[open] {
		return "", literal
	}
	quoted := literal[open:]
	quotes := 1
	if len(quoted) >= 6 && quoted[1] == quoted[0] && quoted[2] == quoted[0] {
		quotes = 3
	}
	return literal[:open], quoted[quotes : len(quoted)-quotes]
}

// addWords adds text in which white space does not matter, with each word as a token of the class.
func (c *collector) addWords(s span, class tokenClass) {
	for at := s.start; at < s.end; at++ {
		start := at
		for at < s.end && c.text[at] > ' ' {
			at++
		}
		if at > start {
			c.tokens = append(c.tokens, token{uint32(start), uint32(at), uint32(len(c.plain)), class})
			c.plain = append(append(c.plain, c.text[start:at]...), ' ')
		}
	}
}

// addProse adds a whole text that is not code, a line to a token.
func (c *collector) addProse() {
	extension := strings.ToLower(path.Ext(c.file))
	nested := extension == ".yml" || extension == ".yaml"
	var indents []int
	for i, start := range c.starts[:len(c.starts)-1] {
		end := c.starts[i+1] - 1
		c.tokens = append(c.tokens, token{uint32(start), uint32(end), uint32(len(c.plain)), stringToken})
		if nested {
			indents = c.addNesting(c.text[start:max(start, end)], indents)
		}
		for at := start; at < end; at++ {
			if b := c.text[at]; b > ' ' {
				c.plain = append(c.plain, b)
			}
		}
	}
}

// addNesting writes how deep a YAML line lies, however wide the steps are. indents holds the open levels.
func (c *collector) addNesting(line string, indents []int) []int {
	if strings.TrimSpace(line) == "" {
		return indents
	}
	// An item's dash counts as indentation, since a list may or may not be indented below its key.
	indent := len(line) - len(strings.TrimLeft(line, " -"))
	for len(indents) > 0 && indents[len(indents)-1] >= indent {
		indents = indents[:len(indents)-1]
	}
	c.plain = strconv.AppendInt(append(c.plain, '\n'), int64(len(indents)), 10)
	return append(indents, indent)
}

// tokenAt returns the index of the first token that starts at or after an offset.
func (l *tokenList) tokenAt(offset int) int {
	return sort.Search(len(l.tokens), func(i int) bool { return int(l.tokens[i].start) >= offset })
}

// plainForm returns the plain form of the tokens from first up to, but without, last.
func (l *tokenList) plainForm(first, last int) []byte {
	if first >= last {
		return nil
	}
	end := len(l.plain)
	if last < len(l.tokens) {
		end = int(l.tokens[last].at)
	}
	plain := l.plain[l.tokens[first].at:end]
	if n := len(plain); n > 0 && plain[n-1] == ' ' {
		return plain[:n-1]
	}
	return plain
}

func (l *tokenList) fingerprint(s span) uint64 {
	return xxh3.Hash(l.plainForm(l.tokenAt(s.start), l.tokenAt(s.end)))
}
