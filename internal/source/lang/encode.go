package lang

import "encoding/binary"

// Sections chooses parts of encoded Facts.
type Sections uint8

// The sections, in their stored order. Each has its length in front and its own string table,
// so a reader pays only for those that it wants.
const (
	// SymbolSection holds Language, Partial, Fingerprint and Symbols.
	SymbolSection Sections = 1 << iota
	LinkSection
	RefSection
	HealthSection

	AllSections = SymbolSection | LinkSection | RefSection | HealthSection
)

// Encode returns the compact form of everything but the symbols' signatures.
func (f *Facts) Encode() []byte { return f.EncodeSections(AllSections) }

// EncodeSections is Encode with the other sections left empty, so that they can be stored apart.
func (f *Facts) EncodeSections(wanted Sections) []byte {
	var out []byte
	e := encoder{strings: make(map[string]int, len(f.Refs)/2), exprs: make(map[Expr]int, len(f.Refs)/2)}
	for i, write := range [...]func(*Facts){e.symbols, e.links, e.refs, e.health} {
		e.data = e.data[:0]
		clear(e.strings)
		clear(e.exprs)
		if wanted&(1<<i) != 0 {
			write(f)
		}
		out = append(binary.AppendUvarint(out, uint64(len(e.data))), e.data...)
	}
	return out
}

type encoder struct {
	data    []byte
	strings map[string]int
	exprs   map[Expr]int
}

func (e *encoder) number(n int) { e.data = binary.AppendUvarint(e.data, uint64(n)) }

// delta writes the difference from the last value, which is mostly one byte.
func (e *encoder) delta(n int, last *int) {
	e.data = binary.AppendVarint(e.data, int64(n-*last))
	*last = n
}

func (e *encoder) flags(bits ...bool) {
	n := 0
	for i, bit := range bits {
		if bit {
			n |= 1 << i
		}
	}
	e.number(n)
}

// text writes a string in full the first time (an even number, its length) and as an index after that.
func (e *encoder) text(s string) {
	if at, ok := e.strings[s]; ok {
		e.number(at<<1 | 1)
		return
	}
	e.strings[s] = len(e.strings)
	e.number(len(s) << 1)
	e.data = append(e.data, s...)
}

// The codes that start an encoded dotted name. Higher ones index those written before.
const (
	bareName = iota
	dottedName
	firstNameIndex
)

// expr writes a dotted name as its receiver and last step, both of which tend to repeat.
func (e *encoder) expr(x Expr) {
	if at, ok := e.exprs[x]; ok {
		e.number(firstNameIndex + at)
		return
	}
	if receiver, last := x.Cut(); receiver == "" || len(x) > maxSplitName {
		e.number(bareName)
		e.text(string(x))
	} else {
		e.number(dottedName)
		e.expr(receiver)
		e.text(last)
	}
	e.exprs[x] = len(e.exprs)
}

// maxSplitName bounds the recursion of writing and reading a dotted name.
const maxSplitName = 256

func (e *encoder) symbols(f *Facts) {
	e.text(f.Language)
	e.flags(f.Partial)
	e.data = binary.LittleEndian.AppendUint64(e.data, f.Fingerprint)
	e.number(len(f.Symbols))
	line := 0
	for _, s := range f.Symbols {
		e.expr(Expr(s.Name))
		e.text(string(s.Kind))
		e.delta(s.Line, &line)
		e.number(s.EndLine - s.Line)
		e.number(s.Line - s.DocLine)
		e.flags(s.Exported, s.Documented)
		e.data = binary.LittleEndian.AppendUint64(e.data, s.Fingerprint)
	}
}

func (e *encoder) links(f *Facts) {
	e.text(f.Package)
	e.bindings(f.Namespaces)
	e.number(len(f.Imports))
	line := 0
	for _, i := range f.Imports {
		e.text(i.Path)
		e.delta(i.Line, &line)
		e.number(int(i.Kind))
		e.flags(i.TypeOnly, i.Required)
		e.bindings(i.Names)
	}
	e.bindings(f.Exports)
	e.number(len(f.Declared))
	for _, d := range f.Declared {
		e.expr(Expr(d.Name))
		e.exprList(d.Types)
		e.exprList(d.Bases)
	}
}

func (e *encoder) bindings(bindings []Binding) {
	e.number(len(bindings))
	for _, b := range bindings {
		e.text(b.Name)
		e.text(b.Alias)
	}
}

func (e *encoder) exprList(exprs []Expr) {
	e.number(len(exprs))
	for _, x := range exprs {
		e.expr(x)
	}
}

// A reference starts with one number: its kind, whether From changes, and the step in lines.
const (
	refKindMask  = 7
	refNewFrom   = 8
	refLineShift = 4
)

func (e *encoder) refs(f *Facts) {
	e.number(len(f.Refs))
	line := 0
	from := 0
	for _, r := range f.Refs {
		head := int64(r.Line-line)<<refLineShift | int64(r.Kind)
		line = r.Line
		if r.From == from {
			e.data = binary.AppendVarint(e.data, head)
		} else {
			e.data = binary.AppendVarint(e.data, head|refNewFrom)
			e.delta(r.From, &from)
		}
		e.expr(r.Target)
	}
}

func (e *encoder) health(f *Facts) {
	e.number(f.CodeLines)
	e.number(f.CommentLines)
	for _, count := range f.Idioms {
		e.number(count)
	}
	e.number(len(f.Functions))
	line := 0
	for _, m := range f.Functions {
		e.expr(Expr(m.Name))
		e.delta(m.Line, &line)
		for _, n := range [...]int{m.EndLine - m.Line, m.Cyclomatic, m.Cognitive, m.Nesting, m.Params, m.TypedParams} {
			e.number(n)
		}
		e.flags(m.TypedResult)
	}
	e.number(len(f.Markers))
	for _, m := range f.Markers {
		e.text(m.Kind)
		e.number(m.Line)
	}
	e.number(len(f.Clones))
	position := 0
	for _, c := range f.Clones {
		e.data = binary.LittleEndian.AppendUint32(e.data, c.Hash)
		e.delta(c.Token, &position)
	}
}
