package treesitter

import (
	"slices"
	"sync"
)

// pythonParser builds the tree that tree-sitter's grammar would, as far as the rules look at
// it, in a tenth of the time. It reads only valid code, and leaves to tree-sitter any text with an
// error, a match statement or type parameters.
type pythonParser struct {
	pythonLexer
	grammar *Grammar
	// built holds each node after its children, with the index of its first descendant in after.
	built []flatNode
	// ordered is the same in a Tree's order.
	ordered []flatNode
	depth   int
	// identifierKind and tokenKind save a look-up for most nodes.
	identifierKind, tokenKind uint16
}

// maxQuickDepth leaves deep nesting to tree-sitter, which needs no stack for it.
const maxQuickDepth = 200

var pythonParsers = sync.Pool{New: func() any { return new(pythonParser) }}

// parsePython returns nil for a text that it declines.
func parsePython(g *Grammar, text string) (tree *Tree) {
	p := pythonParsers.Get().(*pythonParser)
	*p = pythonParser{
		pythonLexer: pythonLexer{
			text:     text,
			comments: p.comments[:0],
		}, grammar: g, built: p.built[:0], ordered: p.ordered,
		identifierKind: g.kindIDs["identifier"], tokenKind: g.kindIDs[""],
	}
	defer func() {
		if cause := recover(); cause != nil && cause != (declined{}) {
			panic(cause)
		}
	}()
	p.startLine()
	require(p.indent <= 0)
	p.statements(0)
	p.built = append(p.built, flatNode{kind: g.kindIDs["module"], end: uint32(len(text))})
	return &Tree{
		Comments: p.comments,
		grammar:  g,
		text:     text,
		nodes:    p.inTreeOrder(),
		release:  func() { pythonParsers.Put(p) },
	}
}

// inTreeOrder puts each parent before its children. A node moves to its first descendant's place,
// plus one for each ancestor.
func (p *pythonParser) inTreeOrder() []flatNode {
	p.ordered = slices.Grow(p.ordered[:0], len(p.built)+1)[:len(p.built)+1]
	p.ordered[0] = flatNode{after: 1}
	type ancestor struct{ first, index uint32 }
	open := []ancestor{{}}
	for at, n := range slices.Backward(p.built) {
		for open[len(open)-1].first > uint32(at) {
			open = open[:len(open)-1]
		}
		first := n.after
		index := first + uint32(len(open))
		n.parent = open[len(open)-1].index
		n.after = index + uint32(at) - first + 1
		p.ordered[index] = n
		if first < uint32(at) {
			open = append(open, ancestor{first, index})
		}
	}
	return p.ordered
}

// mark is where the next node will start, for wrap.
func (p *pythonParser) mark() int { return len(p.built) }

// wrap makes a parent of the nodes since a mark.
func (p *pythonParser) wrap(mark int, kind string) {
	require(mark < len(p.built))
	p.built = append(p.built, flatNode{
		kind: p.grammar.kindIDs[kind], start: p.built[mark].start, end: p.built[len(p.built)-1].end,
		after: uint32(mark),
	})
}

// as gives the last node its role.
func (p *pythonParser) as(role string) { p.built[len(p.built)-1].field = p.grammar.fieldIDs[role] }

func (p *pythonParser) leaf(kind uint16) {
	node := flatNode{kind: kind, start: uint32(p.start), end: uint32(p.end), after: uint32(len(p.built))}
	p.built = append(p.built, node)
	p.advance()
}

// take adds the current token, whatever it is, as a keyword or punctuation.
func (p *pythonParser) take() { p.leaf(p.tokenKind) }

func (p *pythonParser) takeAs(kind string) { p.leaf(p.grammar.kindIDs[kind]) }

func (p *pythonParser) accept(symbol string) bool {
	if p.symbol != symbol {
		return false
	}
	p.take()
	return true
}

func (p *pythonParser) expect(symbol string) { require(p.accept(symbol)) }

func (p *pythonParser) name() {
	require(p.typ == nameToken)
	p.leaf(p.identifierKind)
}

// listUntil reads items with commas between them, and the closer.
func (p *pythonParser) listUntil(closer string, item func()) {
	for !p.accept(closer) {
		if item(); p.symbol != closer {
			p.expect(",")
		}
	}
}

// separated reads one item or more, with commas between them.
func (p *pythonParser) separated(item func()) {
	for item(); p.accept(","); {
		item()
	}
}

func (p *pythonParser) enter() {
	p.depth++
	require(p.depth < maxQuickDepth)
}
