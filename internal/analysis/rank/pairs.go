package rank

import (
	"iter"
	"slices"
	"strings"

	"cairn/internal/source/terms"
)

const (
	// pairFiles is how many of the best source files are read for pairs.
	pairFiles = 16
	// smallWord is the length up to which a word that the task lacks does not part a pair: "of", "the".
	smallWord = 3
	// titlePair is the weight of a pair in the title, where one in the rest weighs 1.
	titlePair = 4
)

// pair holds the indexes of two of the task's terms, the lower first.
type pair [2]int

// pairReader finds the task's terms side by side in a text.
type pairReader struct {
	*task
	// starts holds how the terms begin, which turns away most of a file's words before they are stemmed.
	starts [1 << 15]bool
	known  map[string]int
}

func startOf(word string) int { return int(word[0]&31)<<10 | int(word[1]&31)<<5 | int(word[2]&31) }

func newPairReader(t *task) *pairReader {
	r := &pairReader{task: t, known: map[string]int{}}
	for i := range t.terms {
		if text := t.terms[i].text; len(text) >= 3 {
			r.starts[startOf(text)] = true
		}
	}
	return r
}

// termID is that of a part's term, or -1.
func (r *pairReader) termID(part string) int {
	if len(part) < 2 || len(part) > 2 && !r.starts[startOf(part)] {
		return -1
	}
	termID, ok := r.known[part]
	if !ok {
		termID, ok = r.termIDs[terms.Stem(strings.ToLower(part))]
		if !ok {
			termID = -1
		}
		r.known[part] = termID
	}
	return termID
}

// pairs yields each two terms that follow each other in one line, and whether they are in one name.
func (r *pairReader) pairs(text string) iter.Seq2[pair, bool] {
	return func(yield func(pair, bool) bool) {
		for line := range strings.Lines(text) {
			before := -1
			for start, end := terms.Next(line, 0); start < len(line); start, end = terms.Next(line, end) {
				inName := false
				for part := range terms.Parts(line[start:end]) {
					termID := r.termID(part)
					if termID >= 0 && before >= 0 && termID != before &&
						!yield(pair{min(before, termID), max(before, termID)}, inName) {
						return
					}
					inName = true
					if termID >= 0 || len(part) > smallWord {
						before = termID
					}
				}
			}
		}
	}
}

// matchPairs credits the files in which two neighbouring words of the task are neighbours too, in
// either order and however they are joined: "primary key", primaryKey, key_is_primary.
func (s *search) matchPairs() {
	reader := newPairReader(s.task)
	numbers := map[pair]int{}
	var weights []float32
	for i, text := range []string{s.title, s.text[len(s.title):]} {
		for p, inName := range reader.pairs(text) {
			if _, known := numbers[p]; !known && !inName { // A whole name is a term already.
				numbers[p] = len(weights)
				weights = append(weights, max(titlePair*flag(i == 0), 1))
			}
		}
	}
	holders := make([][]*Candidate, len(weights))
	read := 0
	for _, c := range s.candidates {
		if len(weights) == 0 || read == pairFiles || roleOf(c.File) != sourceRole || len(c.terms) < 2 {
			continue
		}
		read++
		for p := range reader.pairs(s.textOf(c)) {
			if n, ok := numbers[p]; ok && !slices.Contains(holders[n], c) {
				holders[n] = append(holders[n], c)
			}
		}
	}
	for n, holding := range holders {
		for _, c := range holding {
			c.Signals[Pairs] += weights[n] / titlePair / float32(len(holding))
			c.Signals[TitlePairs] += flag(weights[n] == titlePair) / float32(len(holding))
		}
	}
	for _, c := range s.candidates {
		c.Signals[Pairs] = log1p(c.Signals[Pairs])
		c.Signals[TitlePairs] = log1p(c.Signals[TitlePairs])
	}
}
