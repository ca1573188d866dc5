package index

import (
	"slices"
	"strings"

	"cairn/internal/index/postings"
	"cairn/internal/source/terms"
)

// Search returns the places of the files that have every word of keyword: at the start of a word
// of the path or of a symbol's name, or as a word of the text. The keyword is never read as syntax.
func (x *Index) Search(keyword string) ([]int, error) {
	matches := make([]int, len(x.files))
	wanted := 0
	for word := range terms.All(keyword) {
		note := func(place int) {
			if place >= 0 && matches[place] == wanted {
				matches[place]++
			}
		}
		if err := x.searchNames(word, note); err != nil {
			return nil, err
		}
		if err := x.searchText(word, note); err != nil {
			return nil, err
		}
		wanted++
	}
	var places []int
	for place, n := range matches {
		if n == wanted && wanted > 0 {
			places = append(places, place)
		}
	}
	return places, nil
}

func (x *Index) searchNames(word string, note func(place int)) error {
	if strings.ContainsFunc(word, func(r rune) bool { return r == '_' || r > '~' }) {
		return nil // FTS5 could cut it into a phrase, and the table keeps no positions.
	}
	var doc uint32
	return x.each("SELECT rowid FROM fts_code_summary WHERE fts_code_summary MATCH ?", []any{`"` + word + `"*`}, []any{&doc}, func() error {
		note(x.placeOf(doc))
		return nil
	})
}

func (x *Index) searchText(word string, note func(place int)) error {
	queries := terms.Terms(word)
	if whole := terms.Whole(word); slices.Contains(queries, whole) {
		queries = []string{whole}
	}
	found := map[int]int{}
	for _, term := range queries {
		err := x.Postings(terms.Hash(term), func(place int, _ *postings.Posting) {
			if found[place]++; found[place] == len(queries) {
				note(place)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Defining returns the places of the files that may define a symbol of this plain name, in path
// order. Case and word endings are not told apart, so check the symbols.
func (x *Index) Defining(name string) ([]int, error) {
	var places []int
	err := x.Postings(terms.Hash(terms.Whole(name)), func(place int, posting *postings.Posting) {
		if posting.Defined {
			places = append(places, place)
		}
	})
	slices.Sort(places)
	return places, err
}

// Mentioning returns the places of the files whose text may hold a name, in path order.
func (x *Index) Mentioning(name string) (places []int, err error) {
	err = x.searchText(name, func(place int) { places = append(places, place) })
	slices.Sort(places)
	return places, err
}
