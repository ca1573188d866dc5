package embedding

import (
	"math"
	"slices"

	"cairn/internal/source/terms"
)

// bag counts the tokens of names and words. It cuts each word once, since code repeats them.
type bag struct {
	*Model
	words  map[string][]int
	counts []float32
	held   []int
}

func (m *Model) newBag() *bag {
	return &bag{Model: m, words: map[string][]int{}, counts: make([]float32, m.Tokens)}
}

// read counts a text's words, with names split into theirs. Punctuation and numbers say nothing of what code is for.
func (b *bag) read(text []byte, weight float32) {
	for start, end := terms.Next(text, 0); start < len(text); start, end = terms.Next(text, end) {
		tokens, known := b.words[string(text[start:end])]
		if !known {
			word := string(text[start:end])
			for part := range terms.Parts(word) {
				if len(part) > 1 && (part[0] < '0' || part[0] > '9') {
					tokens = b.tokenize(tokens, part)
				}
			}
			b.words[word] = tokens
		}
		for _, token := range tokens {
			if b.counts[token] == 0 {
				b.held = append(b.held, token)
			}
			b.counts[token] += weight
		}
	}
}

// take returns the vector of all that was read, and empties the bag. A repeated word counts less each time, or a
// language's keywords would be most of every file.
func (b *bag) take() []float32 {
	sum := make([]float32, b.Dimensions)
	slices.Sort(b.held)
	for _, token := range b.held {
		b.add(sum, token, float32(math.Sqrt(float64(b.counts[token]))))
		b.counts[token] = 0
	}
	b.held = b.held[:0]
	return normalize(sum)
}
