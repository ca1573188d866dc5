package facts

import (
	"bytes"

	"cairn/internal/base/varint"
)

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
	sections := varint.NewReader(data)
	for i, read := range [...]func(*Facts){d.symbols, d.links, d.refs, d.health, d.details, d.web} {
		section := sections.Bytes()
		if wanted&(1<<i) == 0 || len(section) == 0 {
			continue
		}
		// Strings share the memory of the copy, so they keep only this section alive.
		d = decoder{Reader: varint.NewReader(bytes.Clone(section)), strings: d.strings[:0], exprs: d.exprs[:0]}
		read(f)
		if d.Err() != nil {
			return d.Err()
		}
	}
	return sections.Err()
}

// decoder reads one section. After damage it yields zeros, so only the end needs a check.
type decoder struct {
	varint.Reader
	strings []string
	exprs   []Expr
	depth   int
}

func (d *decoder) delta(last *int) int {
	*last += d.Signed()
	return *last
}

func (d *decoder) text() string {
	n := d.Below(len(d.strings) + 1)
	if n > 0 {
		return d.strings[n-1]
	}
	text := d.Text()
	d.strings = append(d.strings, text)
	return text
}

func (d *decoder) expr() Expr {
	var x Expr
	switch code := d.Int(); {
	case code == bareName:
		x = Expr(d.text())
	case code == dottedName && d.depth <= maxSplitName:
		d.depth++
		receiver := d.expr()
		d.depth--
		x = receiver + "." + Expr(d.text())
		if len(x) > maxSplitName {
			d.Fail()
		}
	case code >= firstNameIndex && code-firstNameIndex < len(d.exprs):
		return d.exprs[code-firstNameIndex]
	default:
		d.Fail()
	}
	d.exprs = append(d.exprs, x)
	return x
}

// list reads a count and that many items. An empty list is nil.
func list[T any](d *decoder, item func() T) []T {
	count := d.Count()
	if count == 0 {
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
	f.Partial = d.Bool()
	f.Fingerprint = d.Word()
	f.Symbols = d.symbolList()
}

func (d *decoder) details(f *Facts) {
	f.Fields = d.symbolList()
	for i := range f.Fields {
		f.Fields[i].Signature = d.text()
	}
	line := 0
	f.Comments = list(d, func() Lines { return Lines{d.delta(&line), d.delta(&line)} })
	for i := range f.Symbols {
		head := d.Int()
		params := Params{Known: head&1 != 0, Receiver: head&2 != 0}
		for n := head >> 2; n > 0 && d.Err() == nil; n-- {
			name := d.text()
			flags := d.Int()
			params.List = append(params.List, Param{name, flags&1 != 0, flags&2 != 0, flags&4 != 0})
		}
		f.Symbols[i].Params = params
	}
}

func (d *decoder) web(f *Facts) {
	f.Web = list(d, func() Web {
		w := Web{Kind: WebKind(d.Int()), Line: d.Int(), EndLine: d.Int(), Argument: d.Int()}
		flags := d.Int()
		w.Partial, w.Replaces = flags&1 != 0, flags&2 != 0
		w.Returned, w.Foreign = flags&4 != 0, flags&8 != 0
		w.In, w.Method, w.Path = d.text(), d.text(), d.text()
		w.On, w.Target = Expr(d.text()), Expr(d.text())
		return w
	})
}

// ReadArgs reads what WriteArgs wrote.
func ReadArgs(r *varint.Reader, text func() string) Args {
	head := r.Int()
	args := Args{Known: head&1 != 0, Spread: head&2 != 0, OnType: head&4 != 0, Count: head >> 4}
	if head&8 != 0 {
		for range r.Count() {
			args.Keywords = append(args.Keywords, text())
		}
	}
	return args
}

func (d *decoder) symbolList() []Symbol {
	line := 0
	return list(d, func() Symbol {
		s := Symbol{Name: string(d.expr()), Kind: Kind(d.text()), Line: d.delta(&line)}
		s.EndLine = s.Line + d.Int()
		s.DocLine = s.Line - d.Int()
		s.Exported = d.Bool()
		s.Documented = d.Bool()
		s.Arities = Arities(d.Int())
		s.Fingerprint = d.Word()
		return s
	})
}

func (d *decoder) links(f *Facts) {
	f.Package = d.text()
	f.Namespaces = list(d, d.binding)
	line := 0
	f.Imports = list(d, func() Import {
		i := Import{Path: d.text(), Line: d.delta(&line), Kind: ImportKind(d.Int())}
		i.TypeOnly = d.Bool()
		i.Required = d.Bool()
		i.TestOnly = d.Bool()
		i.Names = list(d, d.binding)
		i.NameLines = list(d, func() int { return i.Line + d.Signed() })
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
		head := d.Signed()
		line += head >> refLineShift
		if head&refNewFrom != 0 {
			d.delta(&from)
		}
		r := Ref{Target: d.expr(), Kind: RefKind(head & refKindMask), Line: line, From: from}
		if r.Kind.Runs() {
			r.Args = ReadArgs(&d.Reader, d.text)
		}
		return r
	})
}

func (d *decoder) health(f *Facts) {
	f.CodeLines = d.Int()
	f.CommentLines = d.Int()
	for i := range f.Idioms {
		f.Idioms[i] = d.Int()
	}
	line := 0
	position := 0
	f.Functions = list(d, func() Measure {
		m := Measure{Name: string(d.expr()), Line: d.delta(&line)}
		m.EndLine = m.Line + d.Int()
		m.Cyclomatic = d.Int()
		m.Cognitive = d.Int()
		m.Nesting = d.Int()
		m.Params = d.Int()
		m.TypedParams = d.Int()
		m.TypedResult = d.Bool()
		return m
	})
	f.Markers = list(d, func() Marker { return Marker{d.text(), d.Int()} })
	f.Clones = list(d, func() Clone { return Clone{d.Hash(), d.delta(&position)} })
}
