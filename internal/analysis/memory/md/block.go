package md

import "strings"

// Kind is the type of a Block.
type Kind int

// The kinds of block.
const (
	// Prose is one line of text, or a whole code fence.
	Prose Kind = iota
	// Item is a list item with the indented lines that follow it.
	Item
	// Labelled is a field.
	Labelled
	// Rule is a horizontal rule.
	Rule
)

// Block is the smallest part of a section that is added, removed or merged.
type Block struct {
	Kind  Kind
	Label string
	// Lead is the blank lines ahead of the block; Raw is the block itself.
	Lead, Raw string
}

// Blocks cuts the body into blocks and the blank lines after the last. A field is one line.
func (s *Section) Blocks() (blocks []Block, tail string) { return cut(s.Body) }

// FieldBlocks is Blocks for a section whose fields may run over many lines.
func (s *Section) FieldBlocks() (blocks []Block, tail string) {
	done := 0
	for _, f := range s.Fields() {
		between, lead := cut(s.Body[done:f.Start])
		blocks = append(append(blocks, between...), Block{Labelled, f.Label, lead, s.Body[f.Start:f.End]})
		done = f.End
	}
	rest, tail := cut(s.Body[done:])
	return append(blocks, rest...), tail
}

func cut(text string) (blocks []Block, tail string) {
	lead := 0
	for lead < len(text) {
		line := firstLine(text[lead:])
		if isBlank(line) {
			lead += len(line)
			continue
		}
		block := Block{Lead: text[:lead]}
		size := len(Unit(text[lead:]))
		if label, _ := boldLabel(line); bullet(line) > 0 {
			block.Kind = Item
			size = itemSize(text[lead:])
		} else if label != "" {
			block.Kind = Labelled
			block.Label = label
		} else if isRule(line) {
			block.Kind = Rule
		}
		block.Raw = text[lead : lead+size]
		blocks = append(blocks, block)
		text = text[lead+size:]
		lead = 0
	}
	return blocks, text
}

func itemSize(text string) int {
	size := len(firstLine(text))
	depth := run(text, ' ')
	at := size
	for line := range strings.Lines(text[size:]) {
		at += len(line)
		if isBlank(line) {
			continue
		}
		if run(line, ' ') < depth+2 && line[0] != '\t' {
			break
		}
		size = at
	}
	return size
}

// SetBlocks makes blocks and tail the section's body.
func (s *Section) SetBlocks(blocks []Block, tail string) {
	var body strings.Builder
	for _, b := range blocks {
		body.WriteString(b.Lead)
		body.WriteString(s.endLine(b.Raw))
	}
	s.Body = body.String() + tail
	if s.Body != "" {
		s.Head = s.endLine(s.Head)
	}
}

// Local returns raw text from any document with this section's line ends.
func (s *Section) Local(raw string) string { return withEOL(raw, s.eol) }
