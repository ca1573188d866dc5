package passage

import (
	"slices"
	"strings"

	"cairn/internal/source/terms"
)

const (
	// pinsOfAKind is the most lines of one file that one term, or one kind of evidence, pins.
	pinsOfAKind = 4
	// rarePlaces is the most passages of a file that may have a name or a phrase for it to be pinned.
	rarePlaces = 2
)

// pins finds the lines that are spelled out: by the caller's terms, by a stack trace or a link, by a quoted
// message, and by a name that the file defines or seldom has.
func (m *measurer) pins() (pins []Passage) {
	kinds := slices.Concat(m.evidence.Exact, [][]int{m.evidence.Lines, m.quotedLines(), m.namedLines()})
	for _, lines := range kinds {
		pinned := 0
		for _, line := range lines {
			at := passageAt(m.passages, line)
			known := slices.ContainsFunc(pins, func(p Passage) bool { return p.Line == line })
			if at >= 0 && !known && pinned < pinsOfAKind && (!m.passages[at].IsTest || len(lines) == 1) {
				pins = append(pins, Passage{Span: Span{line, line}, Signatures: m.signatures(line)})
				pinned++
			}
		}
	}
	return pins
}

// firstLines finds, in each passage that has a rare item, the first line of code with it.
func (m *measurer) firstLines(items func(*contents) []string, has func(text, item string) bool) (lines []int) {
	holders := map[string]int{}
	for i := range m.contents {
		for _, item := range items(&m.contents[i]) {
			holders[item]++
		}
	}
	for i, p := range m.passages {
		for _, item := range items(&m.contents[i]) {
			at := slices.IndexFunc(m.layout.lines[p.Line-1:p.EndLine], func(l line) bool {
				return holders[item] <= rarePlaces && !l.comment && has(l.text, item)
			})
			if at >= 0 {
				lines = append(lines, p.Line+at)
			}
		}
	}
	return lines
}

func (m *measurer) quotedLines() []int {
	return m.firstLines(func(c *contents) []string { return c.phrases }, strings.Contains)
}

// namedLines keeps to the title's names, and to the longer ones elsewhere: a pasted program has many.
func (m *measurer) namedLines() (lines []int) {
	const longName = 12
	stands := func(name string) bool {
		inTitle, named := m.Names[name]
		return inTitle || named && len(name) >= longName
	}
	for i := range m.symbols {
		if stands(ownName(&m.symbols[i])) {
			lines = append(lines, m.symbols[i].Line)
		}
	}
	used := m.firstLines(func(c *contents) []string { return c.names }, func(text, name string) bool {
		return stands(name) && !hasPrefix(text, "import ", "from ", "use ") &&
			slices.Contains(slices.Collect(terms.All(text)), name)
	})
	return append(lines, used...)
}

// namedDefinitions keeps the lines that define a function that the task names, unless it has many overloads.
func (m *measurer) namedDefinitions(lines []int, maxLines int) (kept []int) {
	for i := range m.symbols {
		symbol := &m.symbols[i]
		if _, named := m.Names[ownName(symbol)]; !named || !symbol.Kind.IsCallable() ||
			symbol.EndLine-symbol.DocLine >= maxLines {
			continue
		}
		// Annotations may stand before the name.
		for line := symbol.Line; line <= min(symbol.EndLine, len(m.layout.lines)); line++ {
			if strings.Contains(m.layout.lines[line-1].text, ownName(symbol)) {
				if slices.Contains(lines, line) {
					kept = append(kept, line)
				}
				break
			}
		}
	}
	if len(kept) > pinsOfAKind {
		return nil
	}
	return kept
}

// surroundings returns, for each of the caller's terms that stands on few lines, the function around each of them:
// whoever gives such a term is about to edit there. Of a long function or outside one, it is the passages nearby.
func (m *measurer) surroundings() (around []Passage) {
	const maxLines, reach = 100, 12
	for _, lines := range m.evidence.Exact {
		if len(lines) > rarePlaces {
			lines = m.namedDefinitions(lines, maxLines)
		}
		for _, line := range lines {
			first := passageAt(m.passages, max(line-reach, 1))
			last := passageAt(m.passages, min(line+reach, len(m.layout.lines)))
			if first < 0 || last < 0 {
				continue
			}
			span := Span{m.passages[first].Line, m.passages[last].EndLine}
			for _, symbol := range m.symbols {
				own := Span{symbol.DocLine, min(symbol.EndLine, len(m.layout.lines))}
				switch {
				case !own.holds(line), symbol.Kind.IsType() && (line != symbol.Line || own.length() > maxLines):
				case own.length() <= maxLines:
					span = own
				default:
					span = Span{max(span.Line, own.Line), min(span.EndLine, own.EndLine)}
				}
			}
			around = append(around, Passage{Span: span, Signatures: m.signatures(line)})
		}
	}
	return around
}
