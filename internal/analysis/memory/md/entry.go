package md

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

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
			text = bare[:i]
			entry.Tag = strings.TrimSpace(bare[i+len(tagOpen):])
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
		n := 1
		raw := blocks[0].Raw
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
			removed = append(removed, e)
			gap = max(gap, blocks[0].Lead)
			return
		}
		if blocks[0].Lead == "" {
			blocks[0].Lead = gap
		}
		kept = append(kept, blocks...)
		gap = ""
	})
	if len(removed) > 0 {
		s.SetBlocks(kept, tail)
	}
	return removed
}

// AddEntry puts raw text after the section's last entry, or in its place if that is a stand-in.
func (s *Section) AddEntry(raw string, standIn func(Entry) bool) {
	var at, start, end int
	var last Entry
	s.eachEntry(func(e Entry, blocks []Block) {
		for _, b := range blocks {
			at += len(b.Lead) + len(b.Raw)
		}
		if e.Text != "" {
			start = at - len(e.Raw)
			end = at
			last = e
		}
	})
	if end > 0 && standIn(last) {
		s.splice(start, end, raw)
		return
	}
	isItem := bullet(raw) > 0
	if end > 0 && (!last.IsItem || !isItem) {
		raw = "\n" + raw
	}
	if !isItem && !isBlank(firstLine(s.Body[end:])) {
		raw += "\n"
	}
	s.splice(end, end, raw)
}

// Checkboxes yields the text of each checkbox outside code fences and comments, at any depth, and whether it is
// checked. A text that wraps is joined.
func (s *Section) Checkboxes() iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		for rest := s.Body; rest != ""; {
			text, checked := checkbox(firstLine(rest))
			rest = rest[len(Unit(rest)):]
			if text == "" {
				continue
			}
			parts := []string{text}
			for ; continuesItem(firstLine(rest)); rest = rest[len(firstLine(rest)):] {
				parts = append(parts, plainLine(firstLine(rest)))
			}
			if !yield(strings.Join(parts, " "), checked) {
				return
			}
		}
	}
}

// plainLine drops a line's indent and quotation marks, and the odd spaces that come with text pasted from a web page.
func plainLine(line string) string {
	line = strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Zs, r) {
			return ' '
		}
		return r
	}, Printable(line))
	return strings.TrimSpace(strings.TrimLeft(line, "> \t"))
}

// checkbox reads "- [x] text". A sign such as the one in [~] marks a task that is not done. Other lines give "".
func checkbox(line string) (text string, checked bool) {
	line = plainLine(line)
	inside, opened := strings.CutPrefix(strings.TrimSpace(line[bullet(line):]), "[")
	mark, text, _ := strings.Cut(inside, "]")
	mark = strings.Trim(mark, " \ufe0f")
	checked = slices.Contains([]string{"x", "X", "✓", "✔", "✅"}, mark)
	isSign := utf8.RuneCountInString(mark) <= 1 && Name(mark) == ""
	if bullet(line) == 0 || !opened || !checked && !isSign || strings.HasPrefix(text, "(") {
		return "", false
	}
	return strings.TrimSpace(text), checked
}

func continuesItem(line string) bool {
	text := plainLine(line)
	first, _ := utf8.DecodeRuneInString(line)
	return unicode.IsSpace(first) && text != "" && bullet(text) == 0 && !structural(text)
}

// JoinEntries returns the raw text of entries, with a blank line around each paragraph.
func JoinEntries(entries []Entry) string {
	var out strings.Builder
	for i, e := range entries {
		if i > 0 && (!e.IsItem || !entries[i-1].IsItem) {
			out.WriteByte('\n')
		}
		out.WriteString(strings.TrimSuffix(e.Raw, "\n") + "\n")
	}
	return out.String()
}
