// Package tokens estimates how many tokens a model will see in a text. A real tokenizer costs
// more to load than a whole answer, so this counts shapes and errs on the high side.
package tokens

import "unicode/utf8"

// Costs are in tenths of a token.
const (
	whole = 10
	// A run of letters is one token up to commonWord letters; each further letter adds extraLetter.
	commonWord  = 5
	extraLetter = 3
	// A letter that ends three consonants, or follows a capital as a capital, marks a rare word.
	rareLetter = 4
	// A mark after a mark often shares its token.
	nextMark = 7
)

// Estimate is at least the o200k_base count for ordinary code and prose in any script.
// The estimates of lines add up to no less than the estimate of the lines joined.
func Estimate(text string) int {
	cost := 0
	for i := 0; i < len(text); {
		run, n := next(text[i:])
		cost += run
		i += n
	}
	return (cost + whole - 1) / whole
}

// next prices the run of like characters that text starts with, and gives its length.
func next(text string) (cost, length int) {
	switch c := text[0]; {
	case isLetter(c):
		return letters(text)
	case isDigit(c):
		n := span(text, isDigit)
		return (n + 2) / 3 * whole, n
	case c == ' ':
		n := span(text, func(c byte) bool { return c == ' ' })
		cost = (n + 14) / 16 * whole
		if n == len(text) || !isLetter(text[n]) && !isMark(text[n]) {
			cost += whole
		}
		return cost, n
	case isMark(c):
		n := span(text, isMark)
		return whole + (n-1)*nextMark, n
	case c < utf8.RuneSelf:
		return whole, 1
	}
	r, n := utf8.DecodeRuneInString(text)
	return wideCost(r), n
}

// letters prices one hump of a camel-case word.
func letters(text string) (cost, length int) {
	cost = whole
	consonants := 0
	for length < len(text) && isLetter(text[length]) {
		c := text[length]
		if length > 0 && isUpper(c) && !isUpper(text[length-1]) {
			break
		}
		if consonants++; isVowel(c) {
			consonants = 0
		}
		if length > 0 && isUpper(c) || consonants >= 3 {
			cost += rareLetter
		}
		if length++; length > commonWord {
			cost += extraLetter
		}
	}
	return cost, length
}

func wideCost(r rune) int {
	switch {
	case r >= 0x370 && r < 0x700: // Greek, Cyrillic, Hebrew, Arabic
		return 7
	case r < 0x370, r >= 0x900 && r < 0xE80, r >= 0x2000 && r < 0x2070, r >= 0x3000 && r < 0x3100:
		return 12 // Latin, Indic and Thai letters, punctuation, kana
	case r >= 0x4E00 && r < 0xA000, r >= 0xAC00 && r < 0xD7B0, r >= 0xFF00 && r < 0xFFF0:
		return 16 // Han, Hangul, full-width forms
	}
	return utf8.RuneLen(r) * whole
}

func span(text string, in func(byte) bool) int {
	n := 0
	for n < len(text) && in(text[n]) {
		n++
	}
	return n
}

func isUpper(c byte) bool  { return c >= 'A' && c <= 'Z' }
func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }
func isDigit(c byte) bool  { return c >= '0' && c <= '9' }
func isMark(c byte) bool   { return c > ' ' && c <= '~' && !isLetter(c) && !isDigit(c) }

func isVowel(c byte) bool {
	switch c | 0x20 {
	case 'a', 'e', 'i', 'o', 'u', 'y':
		return true
	}
	return false
}
