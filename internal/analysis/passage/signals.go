package passage

import (
	"math"
	"slices"
	"strings"

	"cairn/internal/analysis/rank"
	"cairn/internal/source/lang/facts"
)

// The signals of a passage. Those of its symbol follow them.
const (
	// The task's words, each relative to the file's best passage. All but the first weigh a word by how few of the
	// file's passages have it.
	words = iota
	rareWords
	learnedWords
	titleWords
	proseWords
	codeWords
	wordsInCode
	rarestWord
	// The same around it.
	wordsBefore
	wordsAfter
	symbolBest
	symbolCover
	bestOfSymbol
	// Ties between the file's symbols.
	calledByMatch
	callsMatch
	usesInFile
	// What the task spells out.
	strength
	names
	titleNames
	definesName
	pairs
	titlePairs
	copied
	phrase
	atLine
	atInnermostLine
	nearLine
	// What kind of code it is.
	size
	commentShare
	importShare
	branchShare
	returnShare
	raiseShare
	callShare
	assignShare
	stringShare
	depth
	opensSymbol
	closesSymbol
	aboveSymbol
	symbolParts
	inFunction
	atTopLevel
	position
	isLast
	// The same for all of a file's passages, so they count only together with others.
	fileParts
	taskLength
	symbolSignals
)

// SignalNames are the names under which the model's file lists its inputs.
func SignalNames() []string {
	names := strings.Fields(`words rare-words learned-words title-words prose-words code-words words-in-code
		rarest-word words-before words-after symbol-best symbol-cover best-of-symbol called-by-match calls-match
		uses-in-file strength names title-names defines-name pairs title-pairs copied phrase at-line at-innermost-line
		near-line size comment-share import-share branch-share return-share raise-share call-share assign-share
		string-share depth opens-symbol closes-symbol above-symbol symbol-parts in-function at-top-level position
		is-last file-parts task-length`)
	for _, name := range rank.SymbolSignalNames {
		names = append(names, "symbol-"+name)
	}
	return names
}

const signalCount = symbolSignals + len(rank.SymbolSignalNames)

// measurer gives the passages of one file their signals.
type measurer struct {
	*task
	*layout
	evidence *rank.Evidence
	passages []Passage
	contents []contents
	// rarity is, for each term, 1 if one passage has it and 0 if all do.
	rarity []float32
}

func log1p(x float32) float32 { return float32(math.Log1p(float64(x))) }

func flag(b bool) float32 {
	if b {
		return 1
	}
	return 0
}

func (m *measurer) ownerOf(i int) int { return m.owners[m.passages[i].Line-1] }

func (m *measurer) measure() {
	values := make([]float32, len(m.passages)*signalCount)
	for i := range m.passages {
		m.passages[i].Signals = values[i*signalCount : (i+1)*signalCount]
	}
	m.readContents()
	m.setWords()
	m.setSurroundings()
	m.setTies()
	m.setSpelledOut()
	parts := make([]float32, len(m.symbols)+1)
	for i := range m.passages {
		parts[m.ownerOf(i)+1]++
	}
	for i := range m.passages {
		m.setKind(i, parts[m.ownerOf(i)+1])
		m.setLines(&m.passages[i])
	}
}

func ownName(symbol *facts.Symbol) string {
	return symbol.Name[strings.LastIndexByte(symbol.Name, '.')+1:]
}

func (m *measurer) readContents() {
	d := dictionary{task: m.task, words: make(map[string]*word, len(m.layout.lines)), named: map[string][]int{}}
	for i := range m.symbols {
		if own := ownName(&m.symbols[i]); len(d.named[own]) < 8 {
			d.named[own] = append(d.named[own], i)
		}
	}
	phrases := slices.DeleteFunc(slices.Clone(m.Phrases), func(phrase string) bool {
		return !strings.Contains(m.evidence.Text, phrase)
	})
	m.contents = make([]contents, len(m.passages))
	m.rarity = make([]float32, len(m.Terms))
	for i, p := range m.passages {
		c := &m.contents[i]
		for n := p.Line; n <= p.EndLine; n++ {
			l := &m.layout.lines[n-1]
			d.read(c, l)
			for _, phrase := range phrases {
				if strings.Contains(l.text, phrase) {
					c.phrases = appendNew(c.phrases, phrase)
				}
			}
		}
		for _, count := range c.counts {
			m.rarity[count.term]++
		}
	}
	for term, holders := range m.rarity {
		m.rarity[term] = 1 - log1p(max(holders-1, 0))/log1p(float32(len(m.passages)+1))
	}
}

func (m *measurer) setWords() {
	const usualWords = 40
	for i, c := range m.contents {
		v := m.passages[i].Signals
		for _, count := range c.counts {
			term := &m.Terms[count.term]
			times := float32(count.times)
			gain := 2 * times / (times + 0.6 + 0.4*float32(c.words)/usualWords)
			rare := gain * m.rarity[count.term]
			v[words] += term.Weight * gain
			v[rareWords] += term.Weight * rare
			v[learnedWords] += term.Learned * rare
			v[titleWords] += term.Weight * rare * flag(term.Title)
			v[proseWords] += term.Weight * rare * flag(term.Prose && !term.Title)
			v[codeWords] += term.Weight * rare * flag(term.Code)
			v[wordsInCode] += term.Weight * rare * flag(count.inCode)
			v[rarestWord] = max(v[rarestWord], term.Weight*m.rarity[count.term]*m.rarity[count.term])
		}
		v[strength] = v[learnedWords]
	}
	m.relative(words, rareWords, learnedWords, titleWords, proseWords, codeWords, wordsInCode, rarestWord)
}

// relative divides signals by their best value in the file.
func (m *measurer) relative(signals ...int) {
	for _, signal := range signals {
		best := float32(1e-6)
		for _, p := range m.passages {
			best = max(best, p.Signals[signal])
		}
		for _, p := range m.passages {
			p.Signals[signal] /= best
		}
	}
}

func (m *measurer) match(i int) float32 {
	return (m.passages[i].Signals[rareWords] + m.passages[i].Signals[learnedWords]) / 2
}

func (m *measurer) setSurroundings() {
	best := make([]float32, len(m.symbols)+1)
	cover := make([]float32, len(m.symbols)+1)
	seen := map[[2]int]bool{}
	for i, c := range m.contents {
		owner := m.ownerOf(i) + 1
		best[owner] = max(best[owner], m.match(i))
		for _, count := range c.counts {
			if key := [2]int{owner, count.term}; !seen[key] {
				seen[key] = true
				cover[owner] += m.Terms[count.term].Learned * m.rarity[count.term]
			}
		}
	}
	for i, p := range m.passages {
		owner := m.ownerOf(i)
		if i > 0 && m.ownerOf(i-1) == owner {
			p.Signals[wordsBefore] = m.match(i - 1)
		}
		if i+1 < len(m.passages) && m.ownerOf(i+1) == owner {
			p.Signals[wordsAfter] = m.match(i + 1)
		}
		p.Signals[symbolBest] = best[owner+1]
		p.Signals[symbolCover] = cover[owner+1] * flag(owner >= 0)
		p.Signals[bestOfSymbol] = m.match(i) / (best[owner+1] + 0.05)
		if owner >= 0 {
			copy(p.Signals[symbolSignals:], m.evidence.SymbolSignals[owner])
		}
	}
	m.relative(symbolCover)
}

// setTies credits the helpers that a matching function calls, and the lines that call a matching function.
func (m *measurer) setTies() {
	called := make([]float32, len(m.symbols))
	uses := make([]float32, len(m.symbols))
	best := make([]float32, len(m.symbols))
	for i, p := range m.passages {
		owner := m.ownerOf(i)
		if owner < 0 {
			continue
		}
		_, named := m.Names[ownName(&m.symbols[owner])]
		best[owner] = (p.Signals[symbolBest] + p.Signals[symbolCover] + flag(named)) / 3
		for _, used := range m.contents[i].uses {
			if ownName(&m.symbols[used]) != ownName(&m.symbols[owner]) {
				called[used] = max(called[used], (best[owner]+m.match(i))/2)
				uses[used]++
			}
		}
	}
	for i, p := range m.passages {
		owner := m.ownerOf(i)
		if owner < 0 {
			continue
		}
		p.Signals[calledByMatch] = called[owner] * called[owner]
		p.Signals[usesInFile] = log1p(uses[owner]) / 3
		for _, used := range m.contents[i].uses {
			if used != owner && m.symbols[used].Kind.IsCallable() {
				p.Signals[callsMatch] = max(p.Signals[callsMatch], best[used]*best[used])
			}
		}
	}
}

// shareOut divides each item's weight among the passages that have it.
func shareOut[T comparable](m *measurer, signal int, items func(*contents) []T, weight func(T) float32) {
	holders := map[T]float32{}
	for i := range m.contents {
		for _, item := range items(&m.contents[i]) {
			holders[item]++
		}
	}
	for i, p := range m.passages {
		// The sum is squashed, so that a pasted function does not outweigh all else.
		var sum float32
		for _, item := range items(&m.contents[i]) {
			sum += weight(item) / holders[item]
		}
		p.Signals[signal] = 2 * sum / (sum + 1)
	}
}

func (m *measurer) setSpelledOut() {
	one := func(string) float32 { return 1 }
	namesOf := func(c *contents) []string { return c.names }
	pairsOf := func(c *contents) [][2]int { return c.pairs }
	shareOut(m, names, namesOf, one)
	shareOut(m, titleNames, namesOf, func(name string) float32 { return flag(m.Names[name]) })
	shareOut(m, pairs, pairsOf, func([2]int) float32 { return 0.5 })
	shareOut(m, titlePairs, pairsOf, func(pair [2]int) float32 { return flag(m.pairs[pair]) })
	shareOut(m, copied, func(c *contents) []string { return c.copies }, one)
	shareOut(m, phrase, func(c *contents) []string { return c.phrases }, one)
	for i := range m.symbols {
		_, named := m.Names[ownName(&m.symbols[i])]
		if at := passageAt(m.passages, m.symbols[i].Line); named && at >= 0 {
			m.passages[at].Signals[definesName] = 1
		}
	}
}

// setLines compares a passage with the lines that the task gives. They may be from another version of the file.
func (m *measurer) setLines(p *Passage) {
	for i, line := range m.evidence.Lines {
		distance := max(p.Line-line, line-p.EndLine, 0)
		p.Signals[atLine] = max(p.Signals[atLine], flag(distance == 0))
		p.Signals[nearLine] = max(p.Signals[nearLine], 20/float32(20+distance))
		if i == 0 {
			p.Signals[atInnermostLine] = 10 / float32(10+distance) / float32(max(m.evidence.Depth, 1))
		}
	}
}

func (m *measurer) setKind(i int, parts float32) {
	p := &m.passages[i]
	v := p.Signals
	var written, indent float32
	for _, l := range m.layout.lines[p.Line-1 : p.EndLine] {
		if l.text == "" {
			continue
		}
		written++
		indent += float32(l.indent)
		if l.comment {
			v[commentShare]++
			continue
		}
		v[importShare] += flag(hasPrefix(l.text, "import ", "from ", "use ", "#include", "require", "using "))
		v[branchShare] += flag(hasPrefix(l.text, "if ", "if(", "elif ", "else", "} else", "case ", "when ", "unless "))
		v[returnShare] += flag(hasPrefix(l.text, "return", "yield"))
		v[raiseShare] += flag(hasPrefix(l.text, "raise ", "throw ", "panic"))
		v[callShare] += flag(strings.Contains(l.text, "("))
		v[assignShare] += flag(strings.Contains(l.text, "= "))
		v[stringShare] += flag(strings.ContainsAny(l.text, `"'`))
	}
	for signal := commentShare; signal <= stringShare; signal++ {
		v[signal] /= max(written, 1)
	}
	v[size] = log1p(written-v[commentShare]*written) / 2
	v[symbolParts] = log1p(parts-1) / 3
	v[position] = float32(p.Line) / float32(len(m.layout.lines))
	v[isLast] = flag(i == len(m.passages)-1)
	v[fileParts] = log1p(float32(len(m.passages))) / 6
	v[taskLength] = log1p(float32(len(m.Terms))) / 5
	owner := m.ownerOf(i)
	if owner < 0 {
		v[atTopLevel] = 1
		return
	}
	symbol := &m.symbols[owner]
	v[depth] = log1p(max(indent/max(written, 1)-float32(m.layout.lines[symbol.Line-1].indent), 0)) / 3
	v[opensSymbol] = flag(p.holds(symbol.Line))
	v[closesSymbol] = flag(p.holds(symbol.EndLine))
	v[aboveSymbol] = flag(p.EndLine < symbol.Line)
	v[inFunction] = flag(symbol.Kind.IsCallable())
}
