package rank

import (
	"cmp"
	"slices"

	"cairn/internal/lang"
)

// The signals of a symbol, among those of its file.
const (
	symbolChunk = iota
	symbolTitleChunk
	symbolProseChunk
	symbolNamed
	symbolNamedInTitle
	symbolIsNamedMember
	symbolNameWords
	symbolNameInTask
	ownerNamed
	ownerNamedInTitle
	ownerWords
	siblingsChunk
	symbolInFrame
	symbolAtLine
	symbolHasPhrase
	symbolSize
	symbolIsType
	symbolIsValue
	symbolIsConstructor
	symbolExported
	symbolSignalCount
)

// SymbolSignalNames are the names under which the model's file lists a symbol's signals.
var SymbolSignalNames = [symbolSignalCount]string{
	"chunk", "title-chunk", "prose-chunk", "named", "named-in-title", "named-member", "name-words", "name-in-task", "owner-named", "owner-named-in-title",
	"owner-words", "siblings-chunk", "in-frame", "at-line", "has-phrase", "size", "is-type", "is-value", "is-constructor", "exported",
}

// A match names at most mostSymbols, and past the first only those with leastChance or more.
const (
	mostSymbols = 8
	leastChance = 0.015
)

// SymbolMatch is a symbol that fits the task.
type SymbolMatch struct {
	lang.Symbol
	// Score is the chance that this is the one to change, if its file is.
	Score float64
}

func (s *search) symbolSignals(c *Candidate) [][]float32 {
	values, signals := make([]float32, len(c.symbols)*symbolSignalCount), make([][]float32, len(c.symbols))
	for i := range signals {
		signals[i] = values[i*symbolSignalCount : (i+1)*symbolSignalCount]
	}
	families := map[string]float32{}
	for i, chunk := range c.chunks {
		if chunk.Symbol < 0 || chunk.Symbol >= len(signals) {
			continue
		}
		v := signals[chunk.Symbol]
		v[symbolChunk], v[symbolTitleChunk] = max(v[symbolChunk], c.chunkMatches[i].task), max(v[symbolTitleChunk], c.chunkMatches[i].title)
		v[symbolProseChunk] = max(v[symbolProseChunk], c.chunkMatches[i].prose)
		owner, own := splitName(&c.symbols[chunk.Symbol])
		families[cmp.Or(owner, own)] = max(families[cmp.Or(owner, own)], c.chunkMatches[i].task)
	}
	for i := range c.symbols {
		owner, own := splitName(&c.symbols[i])
		signals[i][siblingsChunk] = families[cmp.Or(owner, own)]
		s.describeSymbol(c, &c.symbols[i], signals[i])
	}
	for _, signal := range []int{symbolChunk, symbolTitleChunk, symbolProseChunk, symbolNameWords, ownerWords, siblingsChunk} {
		best := float32(1e-6)
		for _, v := range signals {
			best = max(best, v[signal])
		}
		for _, v := range signals {
			v[signal] /= best
		}
	}
	return signals
}

func (s *search) describeSymbol(c *Candidate, symbol *lang.Symbol, v []float32) {
	owner, own := splitName(symbol)
	if name := s.names[own]; name != nil {
		v[symbolNamed], v[symbolNamedInTitle] = flag(name.code), flag(name.title)
	}
	if name := s.names[owner]; name != nil {
		v[ownerNamed], v[ownerNamedInTitle] = 1, flag(name.title)
	}
	v[symbolIsNamedMember], v[symbolNameWords], v[ownerWords] = flag(s.namesMember(owner, own)), s.describes(own), s.describes(owner)
	v[symbolNameInTask], _ = s.spelled(own)
	holds := func(line int) bool { return line >= symbol.Line && line <= symbol.EndLine && !symbol.Kind.IsType() }
	if m := s.mentions[c.place]; m != nil {
		v[symbolInFrame], v[symbolAtLine] = flag(slices.Contains(m.functions, own)), flag(slices.ContainsFunc(m.lines, holds))
	}
	v[symbolHasPhrase] = flag(holds(c.phraseLine)) * c.Signals[Phrase]
	v[symbolSize], v[symbolExported] = log1p(float32(symbol.EndLine-symbol.Line))/5, flag(symbol.Exported)
	v[symbolIsType], v[symbolIsValue] = flag(symbol.Kind.IsType()), flag(symbol.Kind == lang.Const || symbol.Kind == lang.Variable)
	v[symbolIsConstructor] = flag(own == "__init__" || own == "__new__" || own == "constructor" || own == "new" || own == owner)
}

// bestSymbols returns a file's likeliest symbols, with their signatures.
func (s *search) bestSymbols(c *Candidate) (matches []SymbolMatch, err error) {
	if c.symbols, err = s.Index.Symbols(c.File); err != nil {
		return nil, err
	}
	return models().PickSymbols(c.score, c.symbols, s.symbolSignals(c)), nil
}

// PickSymbols keeps a file's likeliest symbol, and those others that have a fair chance of being
// the one to change: many of a likely file, and none of an unlikely one.
func (m *Models) PickSymbols(fileScore float64, symbols []lang.Symbol, signals [][]float32) (matches []SymbolMatch) {
	chances := m.Symbols.Chances(signals)
	for n, i := range BestFirst(chances) {
		if n == mostSymbols || n > 0 && fileScore*chances[i] < leastChance {
			break
		}
		matches = append(matches, SymbolMatch{symbols[i], chances[i]})
	}
	return matches
}
