package lang

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"cairn/internal/source/lang/syntax"
)

type node = syntax.Node

// rule walks one node and returns the route of its value, or of the type that it names.
type rule func(w *walker, n node) route

// rules maps node kinds, several to a key with spaces between them, to their rule.
// A kind without one has its children walked.
type rules map[string]rule

// table describes a tree-sitter language to the walker.
type table struct {
	grammar func() *syntax.Grammar
	rules   func() rules
	// comments, literals and prose list kinds with spaces between them. A literal is one token,
	// hidden in signatures; in prose, such as JSX text, white space does not matter.
	comments, literals, prose string
	// indentedBlock is the kind of a block that indentation delimits, and that may open with a docstring.
	indentedBlock      string
	optionalSemicolons bool
	// separateFunctions gives nested functions a Measure of their own.
	separateFunctions bool
	// functionScope is set where a local outlives the block that declares it.
	functionScope bool
	// hoisted lists the locals that hold in all of a function's body. It may be nil.
	hoisted func(body node) []string
	// resultField is the role of a function's result type.
	resultField string
	// wrappers are the kinds around a definition that belong to it, such as "export".
	wrappers []string
	// keywords introduce definitions, as in "def=function". They rescue symbols from code that does not parse.
	keywords string
	// bareMethods is set where no keyword introduces a method.
	bareMethods bool
	exported    func(w *walker, n node, name string) bool
	// prepare hides from the parser what it would stumble over, keeping every offset. It may be nil.
	prepare func(text string) string
	// finish runs after the walk, and may be nil.
	finish func(*walker)

	once         sync.Once
	byKind       []rule
	lexical      []lexical
	keywordKinds map[string]Kind
}

type lexical uint8

const (
	lexicalComment lexical = iota + 1
	lexicalLiteral
	lexicalProse
	lexicalBlock
)

// compile indexes the table by the grammar's numbers for its kinds.
func (t *table) compile() {
	byName := map[string]rule{}
	classes := map[string]lexical{}
	for kinds, r := range t.rules() {
		for kind := range strings.FieldsSeq(kinds) {
			byName[kind] = r
		}
	}
	for i, kinds := range []string{t.comments, t.literals, t.prose, t.indentedBlock} {
		for kind := range strings.FieldsSeq(kinds) {
			classes[kind] = lexicalComment + lexical(i)
		}
	}
	t.keywordKinds = map[string]Kind{}
	for pair := range strings.FieldsSeq(t.keywords) {
		keyword, kind, _ := strings.Cut(pair, "=")
		t.keywordKinds[keyword] = Kind(kind)
	}
	for _, kind := range t.grammar().Kinds() {
		t.byKind = append(t.byKind, byName[kind])
		t.lexical = append(t.lexical, classes[kind])
	}
}

func parseLimits() syntax.Limits { return syntax.Limits{Time: ParseLimit, Bytes: memoryLimit} }

func (t *table) extract(c *collector) error {
	text := c.text
	if t.prepare != nil {
		text = t.prepare(text)
	}
	tree, err := t.grammar().Parse(text, parseLimits())
	if errors.Is(err, syntax.ErrTimeout) {
		return ErrTimeout
	} else if err != nil {
		return ErrTooComplex
	}
	t.walk(c, tree)
	return nil
}

// walk reports a tree to the collector, and closes it.
func (t *table) walk(c *collector, tree *syntax.Tree) {
	defer tree.Close()
	t.once.Do(t.compile)
	w := &walker{collector: c, table: t, namespaces: map[string]bool{}}
	w.scan(tree.Root())
	for _, comment := range tree.Comments {
		c.comments = append(c.comments, span{comment.Start, comment.End})
	}
	slices.SortFunc(c.comments, func(a, b span) int { return a.start - b.start })
	w.children(tree.Root())
	if tree.HasError {
		c.facts.Partial = true
		w.rescue()
	}
	if t.finish != nil {
		t.finish(w)
	}
	c.hideMembersOfHidden()
}

// scan reports the tokens and comments.
func (w *walker) scan(root node) {
	var blockEnds []int
	docstring := root.None()
	if w.table.indentedBlock != "" {
		docstring = docstringOf(root)
	}
	closeBlocks := func(offset int) {
		for ; len(blockEnds) > 0 && blockEnds[len(blockEnds)-1] <= offset; blockEnds = blockEnds[:len(blockEnds)-1] {
			w.addBlockEnd()
		}
	}
	root.Walk(func(n node) bool {
		start := n.Start()
		end := n.End()
		closeBlocks(start)
		switch class := w.table.lexical[n.KindID()]; {
		case start == end:
		case class == lexicalComment || n == docstring:
			w.comments = append(w.comments, span{start, end})
		case class == lexicalLiteral:
			w.addString(start, end)
		case class == lexicalProse:
			w.addWords(span{start, end}, stringToken)
		case class == lexicalBlock:
			blockEnds = append(blockEnds, end)
			docstring = docstringOf(n)
			return true
		case !n.IsLeaf() || n == root:
			return true
		default:
			w.scanLeaf(n)
		}
		return false
	})
	closeBlocks(len(w.text))
}

func (w *walker) scanLeaf(n node) {
	switch text := n.Text(); {
	case text[0] <= ' ' && strings.TrimSpace(text) == "", text[0] == '\\' && strings.TrimSpace(text) == `\`:
	case text == ";" && w.table.optionalSemicolons:
	case (text[0] == '"' || text[0] == '\'' || text[0] == '`') && n.Parent().Is("ERROR"):
		// The rest of the line is an unfinished string, whose words must stay out of signatures.
		w.openString = span{n.Start(), endAfter(w.text, n.Start(), "\n")}
		w.addString(n.Start(), n.End())
	case n.Start() < w.openString.end || len(text) > 1 && n.Is("ERROR", "string_content", "string_fragment"):
		w.addString(n.Start(), n.End())
	default:
		w.addToken(n.Start(), n.End())
	}
}

func docstringOf(block node) node {
	first := block.Head()
	if first.Is("expression_statement") && first.Head().Is("string") && first.Head().End() == first.End() {
		return first
	}
	return block.None()
}

// hideMembersOfHidden makes a member of an unexported type unexported too.
func (c *collector) hideMembersOfHidden() {
	exported := make(map[Expr]bool, len(c.facts.Symbols))
	for i := range c.facts.Symbols {
		s := &c.facts.Symbols[i]
		owner, _ := Expr(s.Name).Cut()
		if visible, defined := exported[owner]; defined && !visible {
			s.Exported = false
		}
		exported[Expr(s.Name)] = exported[Expr(s.Name)] || s.Exported
	}
}
