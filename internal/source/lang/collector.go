package lang

import (
	"slices"
	"strings"
	"sync"
	"time"
)

// collector builds Facts from what a front end reports: Go's parser, or the walker of the
// tree-sitter languages. Every kind of fact is computed here, once for all languages.
type collector struct {
	file  string
	text  string
	facts *Facts
	// isCode is set for a file whose lines and clones are measured.
	isCode bool
	// spans are the byte ranges of facts.Symbols.
	spans []span
	// current indexes the innermost symbol being walked.
	current int
	// declared indexes facts.Declared by name.
	declared map[string]int
	// importSpans are left out of clone detection.
	importSpans []span
	depth       int
	deadline    time.Time
	work        int
	meter
	discarded Measure

	*buffers
}

// buffers is the part of a collector that is reused from file to file.
type buffers struct {
	lineTable
	tokenList
	names
}

type span struct{ start, end int }

var bufferPool = sync.Pool{New: func() any { return new(buffers) }}

// maxPooledText keeps the buffers of a rare huge file from staying in memory.
const maxPooledText = 512 << 10

func newCollector(file, text string) *collector {
	c := &collector{file: file, text: text, facts: new(Facts), current: TopLevel, declared: map[string]int{}, deadline: time.Now().Add(ParseLimit)}
	c.buffers = bufferPool.Get().(*buffers)
	c.indexLines(text)
	c.resetTokens()
	c.resetNames()
	return c
}

func (c *collector) release() {
	if len(c.text) <= maxPooledText {
		bufferPool.Put(c.buffers)
	}
}

// definition is a symbol as a front end sees it, in byte offsets.
type definition struct {
	name     string
	kind     Kind
	exported bool
	// lead is where decorators and attributes start, start where the definition itself does.
	lead, start, end int
	// body is where the signature ends.
	body int
	// keyword goes before the signature of one item of a group, as in "const ( a = 1 )".
	keyword    string
	documented bool
}

// define adds a symbol and makes it the current one. It returns the one that was.
func (c *collector) define(d definition) (outer int) {
	c.checkTime()
	docLine := c.commentsAbove(d.lead)
	c.facts.Symbols = append(c.facts.Symbols, Symbol{
		Name:       strings.Clone(d.name),
		Kind:       d.kind,
		Line:       c.line(d.start),
		EndLine:    c.codeEnd(span{d.start, d.end}),
		DocLine:    docLine,
		Signature:  c.signature(d),
		Exported:   d.exported,
		Documented: d.documented || docLine < c.line(d.lead),
	})
	c.spans = append(c.spans, span{d.lead, d.end})
	outer = c.current
	c.current = len(c.spans) - 1
	return outer
}

func qualify(owner, name string) string {
	if owner == "" {
		return name
	}
	return owner + "." + name
}

// declaration returns the entry for a name, adding it if need be.
func (c *collector) declaration(name string) *Declared {
	at, ok := c.declared[name]
	if !ok {
		at = len(c.facts.Declared)
		c.declared[name] = at
		c.facts.Declared = append(c.facts.Declared, Declared{Name: strings.Clone(name)})
	}
	return &c.facts.Declared[at]
}

// declareType records the type of a symbol, or its results. The first that is known stays.
func (c *collector) declareType(name string, types ...route) {
	if !slices.ContainsFunc(types, c.isKnown) {
		return
	}
	if d := c.declaration(name); d.Types == nil {
		for _, t := range types {
			d.Types = append(d.Types, c.expr(t))
		}
	}
}

// declareField records a field even if its type is unknown, since it hides a base's member.
func (c *collector) declareField(name string, fieldType route) {
	c.declaration(name)
	c.declareType(name, fieldType)
}

// inherit records a base of a type. One that is unknown still counts: it may hold any member.
func (c *collector) inherit(name string, base route, kind RefKind, at int) {
	c.refer(base, kind, at)
	if name != "" {
		d := c.declaration(name)
		d.Bases = append(d.Bases, c.expr(base))
	}
}

func (c *collector) addImport(i Import, at span) {
	i.Path = strings.Clone(i.Path)
	i.Line = c.line(at.start)
	for n, b := range i.Names {
		i.Names[n] = Binding{strings.Clone(b.Name), strings.Clone(b.Alias)}
	}
	c.facts.Imports = append(c.facts.Imports, i)
	c.importSpans = append(c.importSpans, at)
}

func (c *collector) addExport(name, alias string) {
	c.facts.Exports = append(c.facts.Exports, Binding{strings.Clone(name), strings.Clone(alias)})
}

// checkTime gives the file up once its time has run out. A few rules look at a node's siblings,
// which is slow only where one declaration has many thousands of names.
func (c *collector) checkTime() {
	const stepsPerLook = 256
	if c.work++; c.work%stepsPerLook == 0 && time.Now().After(c.deadline) {
		panic(ErrTimeout)
	}
}

// descend guards a recursive walk. If it returns true, the caller lowers c.depth when done.
func (c *collector) descend() bool {
	if c.checkTime(); c.depth >= depthLimit {
		c.facts.Partial = true
		return false
	}
	c.depth++
	return true
}

func (c *collector) finish() *Facts {
	f := c.facts
	f.Fingerprint = c.fingerprint(span{0, len(c.text)})
	for i, s := range c.spans {
		c.checkTime()
		f.Symbols[i].Fingerprint = c.fingerprint(s)
	}
	if c.isCode {
		c.countLines()
		c.findMarkers()
		f.Clones = c.findClones()
	}
	return f
}

func (c *collector) setPackage(name string) {
	if c.facts.Package == "" {
		c.facts.Package = strings.Clone(name)
	}
}
