package embedding

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// longestWord is BERT's bound, in characters. A longer word is unknown.
const longestWord = 100

// tokenize appends a text's tokens, cut as BERT cuts them. Words that the vocabulary cannot spell are left out.
func (m *Model) tokenize(tokens []int, text string) []int {
	if m.lowercase {
		text = strings.ToLower(norm.NFD.String(text))
	}
	var word []byte
	for _, r := range text {
		standsAlone := unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r) || unicode.Is(unicode.Han, r)
		switch {
		case unicode.IsSpace(r) || standsAlone:
			tokens = m.appendPieces(tokens, string(word))
			word = word[:0]
			if standsAlone {
				tokens = m.appendPieces(tokens, string(r))
			}
		case unicode.Is(unicode.C, r) || r == utf8.RuneError || m.lowercase && unicode.Is(unicode.Mn, r):
		default:
			word = utf8.AppendRune(word, r)
		}
	}
	return m.appendPieces(tokens, string(word))
}

// appendPieces spells a word with the longest tokens that fit, from the left.
func (m *Model) appendPieces(tokens []int, word string) []int {
	if utf8.RuneCountInString(word) > longestWord {
		return tokens
	}
	before := len(tokens)
	prefix := ""
	for end := len(word); word != ""; {
		if end == 0 {
			return tokens[:before]
		}
		token, found := m.find(prefix + word[:end])
		if !found {
			end--
			continue
		}
		tokens = append(tokens, token)
		prefix = "##"
		word = word[end:]
		end = len(word)
	}
	return tokens
}
