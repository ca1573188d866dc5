// Package tokens estimates how many tokens a model will see in a text. A real tokenizer costs more to load
// than a whole answer. This cuts the text into the same pieces as o200k_base does, and asks a Bloom filter of
// its vocabulary which are tokens.
package tokens

import (
	"unicode"
	"unicode/utf8"
)

// Costs are in hundredths of a token.
const (
	// perToken holds a margin, so that an estimate is not below the count.
	perToken = 102
	// perSplit is added for each cut inside a piece: the tokenizer's cuts are not always the fewest.
	perSplit = 30
	// longestPart bounds the search for a token inside a piece that is not one.
	longestPart = 12
)

// Estimate is a few percent above the o200k_base count, for code and prose in any script.
func Estimate(text string) int {
	cost := 0
	for text != "" {
		piece := text[:pieceLength(text)]
		text = text[len(piece):]
		cost += perToken
		if !isToken(piece) {
			cost += (parts(piece) - 1) * (perToken + perSplit)
		}
	}
	return (cost + 99) / 100
}

// parts counts the tokens that cover a piece, taking the longest each time.
func parts(piece string) (count int) {
	for ; piece != ""; count++ {
		n := min(len(piece), longestPart)
		for !isToken(piece[:n]) {
			n--
		}
		piece = piece[n:]
	}
	return count
}

// pieceLength finds the end of the first piece: a word with the one character before it, up to three digits,
// a run of marks, or a run of white space.
func pieceLength(text string) int {
	first, size := utf8.DecodeRuneInString(text)
	second, _ := utf8.DecodeRuneInString(text[size:])
	switch {
	case isLetter(first):
		return wordLength(text)
	case unicode.IsNumber(first):
		return min(span(text, unicode.IsNumber), max(size, 3))
	case !isBreak(first) && isLetter(second):
		return size + wordLength(text[size:])
	case isMark(first), first == ' ' && len(text) > 1 && isMark(second):
		n := size + span(text[size:], isMark)
		return n + span(text[n:], func(r rune) bool { return isBreak(r) || r == '/' })
	}
	n := span(text, unicode.IsSpace)
	for i := n; i > 0; i-- {
		if isBreak(rune(text[i-1])) {
			return i
		}
	}
	if n > size && n < len(text) {
		return n - 1 // The last space goes with what follows.
	}
	return n
}

// wordLength measures one hump of a camel-case name.
func wordLength(text string) int {
	n := span(text, unicode.IsUpper)
	return n + span(text[n:], func(r rune) bool { return isLetter(r) && !unicode.IsUpper(r) })
}

func span(text string, in func(rune) bool) int {
	for i, r := range text {
		if !in(r) {
			return i
		}
	}
	return len(text)
}

func isLetter(r rune) bool { return unicode.IsLetter(r) || r > unicode.MaxASCII && unicode.IsMark(r) }
func isBreak(r rune) bool  { return r == '\n' || r == '\r' }
func isMark(r rune) bool   { return !isLetter(r) && !unicode.IsNumber(r) && !unicode.IsSpace(r) }
