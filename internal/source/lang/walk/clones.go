package walk

import (
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"cairn/internal/source/lang/facts"
)

// The sizes of clone detection, in tokens.
const (
	// MinCloneTokens is the shortest copy that is sure to be found.
	MinCloneTokens = 50
	// CloneGram is the number of tokens that one Clone covers.
	CloneGram = 24

	window = MinCloneTokens - CloneGram + 1
	// minGramWords keeps tables of literals out: a gram needs this many names or keywords.
	minGramWords = 3
	// maxRepeats bounds the Clones of one hash in a repetitive file.
	maxRepeats = 8
)

// CloneTokens returns the tokens that a Clone indexes.
func (c *Collector) CloneTokens() (tokens []facts.Token) {
	c.eachCloneToken(func(t token, hash uint64, word bool) {
		first := c.Line(int(t.Start))
		last := c.Line(int(max(t.Start+1, t.End)) - 1)
		tokens = append(tokens, facts.Token{Hash: hash, Line: int32(first), EndLine: int32(last), Word: word})
	})
	return tokens
}

func (c *Collector) eachCloneToken(visit func(t token, hash uint64, word bool)) {
	imports := c.ImportSpans
	slices.SortFunc(imports, func(a, b Span) int { return a.Start - b.Start })
	for i, t := range c.Tokens {
		for len(imports) > 0 && imports[0].End <= int(t.Start) {
			imports = imports[1:]
		}
		if len(imports) > 0 && imports[0].Start <= int(t.Start) {
			continue
		}
		plain := c.plainForm(i, i+1)
		visit(t, xxh3.Hash(plain), t.class == wordToken && !isLiteralWord(plain))
	}
}

func isLiteralWord(word []byte) bool {
	switch string(word) {
	case "true", "false", "nil", "null", "True", "False", "None":
		return true
	}
	return false
}

// winnower keeps the smallest gram hash of every window of grams (Schleimer, Wilkerson and Aiken's
// winnowing). It sees each token once and remembers only the last few.
type winnower struct {
	clones  []facts.Clone
	repeats map[uint32]int

	tokens [ring]uint64
	isWord [ring]int
	grams  [ring]uint64
	// seen counts tokens. rolling and words describe the last CloneGram of them.
	seen, words int
	rolling     uint64
	// smallest is the index of the gram chosen last.
	smallest int
}

const (
	ring       = 32
	ineligible = math.MaxUint64
	// Rotating by one bit per token would cancel repeats, so the rolling hash multiplies.
	rollingBase = 0x9E3779B97F4A7C15
)

func (c *Collector) findClones() []facts.Clone {
	w := winnower{repeats: map[uint32]int{}, smallest: -1}
	leaving := uint64(1)
	for range CloneGram {
		leaving *= rollingBase
	}
	c.eachCloneToken(func(_ token, hash uint64, word bool) {
		at := w.seen % ring
		old := (w.seen + ring - CloneGram) % ring
		w.tokens[at] = hash
		w.isWord[at] = 0
		if word {
			w.isWord[at] = 1
		}
		w.rolling = w.rolling*rollingBase + hash - w.tokens[old]*leaving
		w.words += w.isWord[at] - w.isWord[old]
		if w.seen++; w.seen >= CloneGram {
			w.addGram(w.seen - CloneGram)
		}
	})
	return w.clones
}

func (w *winnower) addGram(index int) {
	w.grams[index%ring] = w.rolling
	if w.words < minGramWords {
		w.grams[index%ring] = ineligible
	}
	first := index - window + 1
	switch {
	case first < 0:
		return
	case w.smallest < first:
		w.smallest = index
		for i := index - 1; i >= first; i-- {
			if w.grams[i%ring] < w.grams[w.smallest%ring] {
				w.smallest = i
			}
		}
	case w.grams[index%ring] < w.grams[w.smallest%ring]:
		w.smallest = index
	default:
		return
	}
	gram := w.grams[w.smallest%ring]
	if hash := uint32(gram >> 16); gram != ineligible && w.repeats[hash] < maxRepeats {
		w.repeats[hash]++
		w.clones = append(w.clones, facts.Clone{Hash: hash, Token: w.smallest})
	}
}
