package memory

import (
	"math/bits"
	"slices"
	"strings"

	"cairn/internal/source/terms"
)

// query finds the terms of a topic or task in texts. A set of terms is a bit mask.
type query struct {
	phrase string
	terms  []string
	// known remembers each word's terms: a memory repeats few words many times.
	known map[string]uint64
	split []string
}

const maxTerms = 64

func newQuery(text string) *query {
	q := &query{phrase: strings.ToLower(strings.TrimSpace(text)), known: map[string]uint64{}}
	for _, term := range terms.Terms(text) {
		if len(q.terms) < maxTerms && !terms.Stop(term) && !slices.Contains(q.terms, term) {
			q.terms = append(q.terms, term)
		}
	}
	return q
}

// find returns the query's terms that the texts hold.
func (q *query) find(texts ...string) (found uint64) {
	if len(q.terms) == 0 {
		return 0
	}
	for _, text := range texts {
		for word := range terms.All(text) {
			mask, seen := q.known[word]
			if !seen {
				q.split = terms.AppendTerms(q.split[:0], word)
				for _, term := range q.split {
					if i := slices.Index(q.terms, term); i >= 0 {
						mask |= 1 << i
					}
				}
				q.known[word] = mask
			}
			found |= mask
		}
	}
	return found
}

// matches reports whether the texts hold every term, or one of them the query as it was typed.
func (q *query) matches(texts ...string) bool {
	return len(q.terms) > 0 && bits.OnesCount64(q.find(texts...)) == len(q.terms) ||
		slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(strings.ToLower(text), q.phrase) })
}
