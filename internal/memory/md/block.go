package md

import "strings"

// Kind is the sort of a Block.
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
		size := max(len(line), fenceSize(text[lead:]))
		if label, _ := boldLabel(line); bullet(line) > 0 {
			block.Kind, size = Item, itemSize(text[lead:])
		} else if label != "" {
			block.Kind, block.Label = Labelled, label
		} else if isRule(line) {
			block.Kind = Rule
		}
		block.Raw = text[lead : lead+size]
		blocks, text, lead = append(blocks, block), text[lead+size:], 0
	}
	return blocks, text
}

func itemSize(text string) int {
	size := len(firstLine(text))
	depth, at := run(text, ' '), size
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
	if s.Body = body.String() + tail; s.Body != "" {
		s.Head = s.endLine(s.Head)
	}
}

// Local returns raw text from any document with this section's line ends.
func (s *Section) Local(raw string) string { return withEOL(raw, s.eol) }

// Entry is a list item or a paragraph.
type Entry struct {
	Text string
	// Tag is a remark for Cairn alone, kept in a comment at the end of the item's first line.
	Tag string
	Raw string
	// IsItem is false for a paragraph.
	IsItem bool
}

const tagOpen, tagClose = " <!-- cairn:", " -->"

// ItemText returns the raw text of a list item.
func ItemText(text, tag string) string {
	first, rest, more := strings.Cut(text, "\n")
	raw := "- " + first
	if tag != "" || strings.Contains(first, tagOpen) {
		raw += tagOpen + " " + Tag(tag) + tagClose
	}
	raw += "\n"
	if more {
		for line := range strings.Lines(Escape(rest) + "\n") {
			if line != "\n" {
				raw += "  "
			}
			raw += line
		}
	}
	return raw
}

// Tag returns text as it reads once it has been stored as an item's tag.
func Tag(text string) string {
	return strings.TrimSpace(strings.NewReplacer("<", "(", ">", ")").Replace(OneLine(text)))
}

func readItem(raw string) Entry {
	entry := Entry{Raw: raw, IsItem: true}
	first := firstLine(raw)
	text := Printable(strings.TrimRight(first[bullet(first):], "\r\n"))
	if bare, closed := strings.CutSuffix(strings.TrimRight(text, " "), tagClose); closed {
		if i := strings.LastIndex(bare, tagOpen); i >= 0 {
			text, entry.Tag = bare[:i], strings.TrimSpace(bare[i+len(tagOpen):])
		}
	}
	rest := ""
	for line := range strings.Lines(raw[len(first):]) {
		rest += strings.TrimPrefix(line, "  ")
	}
	// The dot keeps Unescape off the first line, which is stored as it is.
	entry.Text = strings.TrimSpace(text + Unescape(".\n" + rest)[1:])
	return entry
}

// Entries returns the section's list items and paragraphs.
func (s *Section) Entries() []Entry {
	var entries []Entry
	s.eachEntry(func(e Entry, _ []Block) {
		if e.Text != "" {
			entries = append(entries, e)
		}
	})
	return entries
}

// eachEntry visits every block of the body, grouped by entry. Rules and comments have no text.
func (s *Section) eachEntry(visit func(Entry, []Block)) (tail string) {
	blocks, tail := s.Blocks()
	isText := func(b Block) bool { return b.Kind == Prose || b.Kind == Labelled }
	for len(blocks) > 0 {
		n, raw := 1, blocks[0].Raw
		for ; isText(blocks[0]) && n < len(blocks) && isText(blocks[n]) && blocks[n].Lead == ""; n++ {
			raw += blocks[n].Raw
		}
		entry := Entry{Raw: raw}
		if blocks[0].Kind == Item {
			entry = readItem(raw)
		} else if isText(blocks[0]) && !strings.HasPrefix(raw, "<!--") {
			entry.Text = Unescape(raw)
		}
		visit(entry, blocks[:n])
		blocks = blocks[n:]
	}
	return tail
}

// RemoveEntries removes the entries that match, and returns them.
func (s *Section) RemoveEntries(match func(Entry) bool) (removed []Entry) {
	var kept []Block
	gap := ""
	tail := s.eachEntry(func(e Entry, blocks []Block) {
		if e.Text != "" && match(e) {
			removed, gap = append(removed, e), max(gap, blocks[0].Lead)
			return
		}
		if blocks[0].Lead == "" {
			blocks[0].Lead = gap
		}
		kept, gap = append(kept, blocks...), ""
	})
	if len(removed) > 0 {
		s.SetBlocks(kept, tail)
	}
	return removed
}

// AddEntry puts raw text after the section's last entry.
func (s *Section) AddEntry(raw string) {
	at, end, lastIsItem := 0, 0, false
	s.eachEntry(func(e Entry, blocks []Block) {
		for _, b := range blocks {
			at += len(b.Lead) + len(b.Raw)
		}
		if e.Text != "" {
			end, lastIsItem = at, e.IsItem
		}
	})
	isItem := bullet(raw) > 0
	if end > 0 && (!lastIsItem || !isItem) {
		raw = "\n" + raw
	}
	if !isItem && !isBlank(firstLine(s.Body[end:])) {
		raw += "\n"
	}
	s.splice(end, end, raw)
}
