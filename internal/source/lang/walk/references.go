package walk

import (
	"strings"

	"cairn/internal/source/lang/facts"
)

// Each name is recorded as a use where it is read. The rule of the call, assignment or list of bases around
// it then says what kind of use that was.

// Spell extends an access path by a name that the source spells at an offset, and records the use.
// On a receiver of unknown type only calls are kept.
func (c *Collector) Spell(receiver AccessPath, name string, at int) AccessPath {
	return c.spell(c.Step(receiver, name), at)
}

// SpellBare is Spell for a name without a receiver. A local is no reference.
func (c *Collector) SpellBare(name string, at int) AccessPath {
	if c.IsLocal(name) {
		return c.LookUp(name)
	}
	return c.spell(c.LookUp(name), at)
}

// SpellDotted is Spell for several names that the grammar gives as one.
func (c *Collector) SpellDotted(receiver AccessPath, dotted string, at int) AccessPath {
	for name := range strings.SplitSeq(dotted, ".") {
		receiver = c.Spell(receiver, name, at)
	}
	return receiver
}

func (c *Collector) spell(target AccessPath, at int) AccessPath {
	s := &c.steps[target]
	if !IsName(s.name) || int(s.spelledAt) == at+1 { // Some nodes are walked twice.
		return target
	}
	s.spelledAt = int32(at + 1)
	if !s.known {
		s.ref = 0
		return target
	}
	if s.ref > 0 {
		if last := &c.Facts.Refs[s.ref-1]; last.Kind == facts.Use && last.From == c.Current && last.Line == c.Line(at) {
			return target
		}
	}
	c.addRef(target, facts.Use, at)
	return target
}

func (c *Collector) addRef(target AccessPath, kind facts.RefKind, at int) *facts.Ref {
	ref := facts.Ref{Target: c.Expr(target), Kind: kind, Line: c.Line(at), From: c.Current}
	c.Facts.Refs = append(c.Facts.Refs, ref)
	refs := c.Facts.Refs
	c.steps[target].ref = int32(len(refs))
	return &refs[len(refs)-1]
}

// Mark gives a kind to the use that was just recorded for the expression that starts at an offset.
// It returns nil if that expression spelled no name, as a local does.
func (c *Collector) Mark(target AccessPath, kind facts.RefKind, start int) *facts.Ref {
	s := &c.steps[target]
	if int(s.spelledAt) <= start || s.ref == 0 || c.Facts.Refs[s.ref-1].Kind != facts.Use {
		return nil
	}
	r := &c.Facts.Refs[s.ref-1]
	r.Kind = kind
	return r
}

// Refer is Mark, which records the reference anyway: "new self()" spells no class, yet makes one.
func (c *Collector) Refer(target AccessPath, kind facts.RefKind, start int) *facts.Ref {
	if r := c.Mark(target, kind, start); r != nil {
		return r
	}
	s := &c.steps[target]
	callsBase := s.name == facts.StepSuper && kind == facts.Instantiate
	if !IsName(s.name) && !callsBase || !s.known && kind != facts.Call {
		return nil
	}
	return c.addRef(target, kind, max(start, int(s.spelledAt)-1))
}

// ReferWith is Refer for a call or an instantiation.
func (c *Collector) ReferWith(target AccessPath, kind facts.RefKind, start int, args facts.Args) {
	r := c.Refer(target, kind, start)
	if r == nil {
		return
	}
	if s := &c.steps[target]; s.parent > Unknown && int(s.spelledAt) > start {
		before := strings.TrimRight(c.Text[:s.spelledAt-1], ".:")
		written := before[len(strings.TrimRightFunc(before, IsNamePart)):]
		args.OnType = written == c.steps[s.parent].name && !c.IsLocal(written) || written == "Self"
	}
	r.Args = args
}

// InitializeField records a key of a type's literal, or a keyword of its constructor.
func (c *Collector) InitializeField(t AccessPath, name string, at int) {
	if c.isKnown(t) && name != "" {
		c.Mark(c.Spell(t, name, at), facts.Initialize, at)
	}
}

// maxNamesBefore is how many bytes before "require(...)" its names are looked for.
const maxNamesBefore = 2048

// nameLines finds the line of each name that an import brings in, unless all stand on its first.
func (c *Collector) nameLines(i facts.Import, at Span) []int {
	before := c.Text[c.Starts[i.Line-1]:at.Start]
	endsPattern := i.Required && strings.HasPrefix(strings.TrimSpace(before), "}")
	if c.LastLine(at) == i.Line && !endsPattern {
		return nil
	}
	if endsPattern {
		from := max(0, at.Start-maxNamesBefore)
		at.Start = from + max(0, strings.LastIndexByte(c.Text[from:at.Start], '{'))
	}
	var lines []int
	for _, b := range i.Names {
		c.checkTime()
		name := b.Name
		if name == facts.Whole {
			name = LastName(i.Path)
		}
		lines = append(lines, c.Line(at.Start+max(0, IndexWord(c.Text[at.Start:at.End], name))))
	}
	return lines
}

// IndexWord returns the offset at which a text first has a word whole, or -1.
func IndexWord(text, word string) int {
	for from := 0; word != ""; {
		at := strings.Index(text[from:], word)
		if at < 0 {
			break
		}
		at += from
		end := at + len(word)
		if (at == 0 || !IsWordByte(text[at-1])) && (end == len(text) || !IsWordByte(text[end])) {
			return at
		}
		from = at + 1
	}
	return -1
}
