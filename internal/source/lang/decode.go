package lang

import (
	"encoding/binary"
	"errors"
)

// ErrDamaged is returned for data that Encode did not write.
var ErrDamaged = errors.New("the stored facts are damaged")

// DecodeSymbols reads only the symbols.
func DecodeSymbols(data []byte) ([]Symbol, error) {
	f, err := DecodeSections(data, SymbolSection)
	if err != nil {
		return nil, err
	}
	return f.Symbols, nil
}

// DecodeSections reads the wanted sections and leaves the other fields zero.
func DecodeSections(data []byte, wanted Sections) (*Facts, error) {
	f := new(Facts)
	return f, f.Merge(data, wanted)
}

// Merge reads into f those wanted sections that data holds.
func (f *Facts) Merge(data []byte, wanted Sections) error {
	var d decoder
	for i, read := range [...]func(*Facts){d.symbols, d.links, d.refs, d.health} {
		length, width := binary.Uvarint(data)
		if width <= 0 || length > uint64(len(data)-width) {
			return ErrDamaged
		}
		section := data[width : width+int(length)]
		data = data[width+int(length):]
		if wanted&(1<<i) == 0 || length == 0 {
			continue
		}
		d = decoder{data: string(section), strings: d.strings[:0], exprs: d.exprs[:0]}
		if read(f); d.damaged {
			return ErrDamaged
		}
	}
	return nil
}

// decoder reads one section. After damage it yields zeros, so only the end needs a check.
type decoder struct {
	data    string
	strings []string
	exprs   []Expr
	depth   int
	damaged bool
}

func (d *decoder) fail() {
	d.data = ""
	d.damaged = true
}

func (d *decoder) number() int {
	n := 0
	for i := 0; i < len(d.data) && i < 9; i++ {
		b := d.data[i]
		n |= int(b&0x7f) << (7 * i)
		if b < 0x80 {
			d.data = d.data[i+1:]
			return n
		}
	}
	d.fail()
	return 0
}

func (d *decoder) signed() int {
	n := d.number()
	return n>>1 ^ -(n & 1)
}

func (d *decoder) delta(last *int) int {
	*last += d.signed()
	return *last
}

func (d *decoder) take(length int) string {
	if length > len(d.data) {
		d.fail()
		return ""
	}
	taken := d.data[:length]
	d.data = d.data[length:]
	return taken
}

func (d *decoder) fixed(length int) (n uint64) {
	taken := d.take(length)
	for i := range len(taken) {
		n |= uint64(taken[i]) << (8 * i)
	}
	return n
}

func (d *decoder) text() string {
	n := d.number()
	if n&1 == 0 {
		d.strings = append(d.strings, d.take(n>>1))
		return d.strings[len(d.strings)-1]
	}
	if n>>1 >= len(d.strings) {
		d.fail()
		return ""
	}
	return d.strings[n>>1]
}

func (d *decoder) expr() Expr {
	var x Expr
	switch code := d.number(); {
	case code == bareName:
		x = Expr(d.text())
	case code == dottedName && d.depth <= maxSplitName:
		d.depth++
		receiver := d.expr()
		d.depth--
		x = receiver + "." + Expr(d.text())
		if len(x) > maxSplitName {
			d.fail()
		}
	case code >= firstNameIndex && code-firstNameIndex < len(d.exprs):
		return d.exprs[code-firstNameIndex]
	default:
		d.fail()
	}
	d.exprs = append(d.exprs, x)
	return x
}

// list reads a count and that many items. An empty list is nil.
func list[T any](d *decoder, item func() T) []T {
	count := d.number()
	if count > len(d.data) {
		d.fail()
	}
	if count == 0 || d.damaged {
		return nil
	}
	items := make([]T, count)
	for i := range items {
		items[i] = item()
	}
	return items
}

func (d *decoder) symbols(f *Facts) {
	f.Language = d.text()
	f.Partial = d.number() != 0
	f.Fingerprint = d.fixed(8)
	line := 0
	f.Symbols = list(d, func() Symbol {
		s := Symbol{Name: string(d.expr()), Kind: Kind(d.text()), Line: d.delta(&line)}
		s.EndLine = s.Line + d.number()
		s.DocLine = s.Line - d.number()
		flags := d.number()
		s.Exported = flags&1 != 0
		s.Documented = flags&2 != 0
		s.Fingerprint = d.fixed(8)
		return s
	})
}

func (d *decoder) links(f *Facts) {
	f.Package = d.text()
	f.Namespaces = list(d, d.binding)
	line := 0
	f.Imports = list(d, func() Import {
		i := Import{Path: d.text(), Line: d.delta(&line), Kind: ImportKind(d.number())}
		flags := d.number()
		i.TypeOnly = flags&1 != 0
		i.Required = flags&2 != 0
		i.Names = list(d, d.binding)
		return i
	})
	f.Exports = list(d, d.binding)
	f.Declared = list(d, func() Declared { return Declared{string(d.expr()), list(d, d.expr), list(d, d.expr)} })
}

func (d *decoder) binding() Binding { return Binding{d.text(), d.text()} }

func (d *decoder) refs(f *Facts) {
	line := 0
	from := 0
	f.Refs = list(d, func() Ref {
		head := d.signed()
		line += head >> refLineShift
		if head&refNewFrom != 0 {
			d.delta(&from)
		}
		return Ref{d.expr(), min(RefKind(head&refKindMask), Implement), line, from}
	})
}

func (d *decoder) health(f *Facts) {
	f.CodeLines = d.number()
	f.CommentLines = d.number()
	for i := range f.Idioms {
		f.Idioms[i] = d.number()
	}
	line := 0
	position := 0
	f.Functions = list(d, func() Measure {
		m := Measure{Name: string(d.expr()), Line: d.delta(&line)}
		m.EndLine = m.Line + d.number()
		m.Cyclomatic = d.number()
		m.Cognitive = d.number()
		m.Nesting = d.number()
		m.Params = d.number()
		m.TypedParams = d.number()
		m.TypedResult = d.number() != 0
		return m
	})
	f.Markers = list(d, func() Marker { return Marker{d.text(), d.number()} })
	f.Clones = list(d, func() Clone { return Clone{uint32(d.fixed(4)), d.delta(&position)} })
}
