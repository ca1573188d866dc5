// Package clones finds copied code: maximal runs of equal tokens, in one file or across several.
package clones

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"cairn/internal/base/parallel"
	"cairn/internal/source/lang"
	"cairn/internal/source/lang/facts"
)

const (
	// MinLines is the fewest lines that a copy must span.
	MinLines = 5
	// neighbours bounds the earlier places that each place is compared with, so that the work on
	// repetitive code grows with its size and not with the square of it.
	neighbours = 6
)

// Token is a facts.Token at a third of the size.
type Token struct {
	Hash uint32
	Line int32
}

// Tokenize returns a text's tokens, or none if it does not parse.
func Tokenize(path string, text []byte) []Token {
	full, _ := lang.Tokens(path, text)
	tokens := make([]Token, len(full))
	for i, token := range full {
		tokens[i] = Token{uint32(token.Hash), token.Line}
	}
	return tokens
}

// Source is one file to search.
type Source struct {
	Samples []facts.Clone
	// Tokens is called at most once, from any goroutine, and only if a sample is also found elsewhere.
	Tokens func() []Token
	// Wanted is set for the files whose copies are asked for.
	Wanted bool
}

// Place is a run of tokens in the Source of that index.
type Place struct {
	Source, Token int
	Line, EndLine int
}

// Pair is two places with the same tokens. A comes before B.
type Pair struct {
	A, B   Place
	Tokens int
	Hash   uint64
}

type sample struct {
	hash          uint32
	source, token int32
}

// seed is a token of source a that may equal the one shift further on in source b.
type seed struct{ a, b, shift, token int32 }

// Find returns the pairs of at least minTokens tokens that have a place in a wanted source.
func Find(ctx context.Context, sources []Source, minTokens int) ([]Pair, error) {
	seeds := seedsOf(sources)
	tokens := make([][]Token, len(sources))
	asked := make([]bool, len(sources))
	var group parallel.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, s := range seeds {
		for _, i := range [...]int32{s.a, s.b} {
			if !asked[i] && ctx.Err() == nil {
				asked[i] = true
				group.Go(func() error { tokens[i] = sources[i].Tokens(); return nil })
			}
		}
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	var pairs []Pair
	var done seed
	for _, s := range seeds {
		if s.a == done.a && s.b == done.b && s.shift == done.shift && s.token < done.token {
			continue
		}
		start, end := extend(tokens[s.a], tokens[s.b], int(s.token), int(s.shift))
		done = seed{s.a, s.b, s.shift, int32(end)}
		if s.a == s.b {
			end = min(end, start+int(s.shift)) // A run that repeats must not overlap itself.
		}
		if end-start < minTokens {
			continue
		}
		pair := Pair{
			locate(tokens, s.a, start, end), locate(tokens, s.b, start+int(s.shift), end+int(s.shift)), end - start,
			Hash(tokens[s.a][start:end]),
		}
		if min(pair.A.EndLine-pair.A.Line, pair.B.EndLine-pair.B.Line)+1 >= MinLines &&
			!repeats(tokens[s.a][start:end], minTokens) {
			pairs = append(pairs, pair)
		}
	}
	return pairs, ctx.Err()
}

func seedsOf(sources []Source) (seeds []seed) {
	wanted := map[uint32]bool{}
	all := !slices.ContainsFunc(sources, func(s Source) bool { return !s.Wanted })
	for _, source := range sources {
		for i := 0; source.Wanted && !all && i < len(source.Samples); i++ {
			wanted[source.Samples[i].Hash] = true
		}
	}
	var samples []sample
	for i, source := range sources {
		for _, s := range source.Samples {
			if all || wanted[s.Hash] {
				samples = append(samples, sample{s.Hash, int32(i), int32(s.Token)})
			}
		}
	}
	slices.SortFunc(samples, func(x, y sample) int {
		if x.hash != y.hash {
			return cmp.Compare(x.hash, y.hash)
		}
		return int(cmp.Or(x.source-y.source, x.token-y.token))
	})
	for i, b := range samples {
		for _, a := range samples[max(0, i-neighbours):i] {
			if a.hash == b.hash && (sources[a.source].Wanted || sources[b.source].Wanted) {
				seeds = append(seeds, seed{a.source, b.source, b.token - a.token, a.token})
			}
		}
	}
	slices.SortFunc(seeds, func(x, y seed) int {
		return int(cmp.Or(x.a-y.a, x.b-y.b, x.shift-y.shift, x.token-y.token))
	})
	return seeds
}

// extend returns the longest run of a around a token that equals the run of b shift further on.
func extend(a, b []Token, token, shift int) (start, end int) {
	equal := func(i int) bool {
		return i >= 0 && i < len(a) && i+shift >= 0 && i+shift < len(b) && a[i].Hash == b[i+shift].Hash
	}
	for start = token; equal(start) && equal(start-1); {
		start--
	}
	for end = token; equal(end); {
		end++
	}
	return start, end
}

// repeats reports whether a run is only some shorter run over and over, as in an unrolled loop.
func repeats(run []Token, minTokens int) bool {
	for period := 1; period < minTokens && 2*period <= len(run); period++ {
		if start, end := extend(run, run, 0, period); end-start+period == len(run) {
			return true
		}
	}
	return false
}

// locate leaves out a line at either end of which the run holds only a scrap, such as a closing bracket.
func locate(tokens [][]Token, source int32, start, end int) Place {
	const scrap = 3
	all := tokens[source]
	first := start
	last := end - 1
	for start > 0 && all[first].Line == all[start-1].Line && first < start+scrap {
		first++
	}
	for end < len(all) && all[last].Line == all[end].Line && last > end-1-scrap {
		last--
	}
	return Place{int(source), start, int(all[first].Line), int(all[last].Line)}
}

// Hash identifies a run of tokens.
func Hash(run []Token) (hash uint64) {
	for _, token := range run {
		hash = (hash ^ uint64(token.Hash)) * 0x9E3779B97F4A7C15
		hash ^= hash >> 29
	}
	return hash
}
