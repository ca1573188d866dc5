// Package md cuts Markdown into sections, fields and list entries without losing a byte, so that one
// entry can change while all else stays as its author wrote it. It knows no particular document.
package md

import (
	"slices"
	"strings"
)

// Doc is a parsed file. Its sections, joined, are the file's text.
type Doc struct {
	Sections []*Section
	encoding encoding
	eol      string
}

// Section is a heading and the text up to the next heading of any level.
type Section struct {
	// Level is 1 to 6, or 0 for the text ahead of the first heading.
	Level int
	Title string
	// Head and Body are the raw text, with their line ends.
	Head, Body string
	eol        string
}

// Parse reads any bytes at all; Bytes gives the same ones back.
func Parse(data []byte) *Doc {
	text, enc := decode(data)
	doc := &Doc{encoding: enc, eol: "\n"}
	if i := strings.IndexByte(text, '\n'); i > 0 && text[i-1] == '\r' {
		doc.eol = "\r\n"
	}
	current := &Section{eol: doc.eol}
	bodyStart := 0
	finish := func(end int) {
		current.Body = text[bodyStart:end]
		if current.Level > 0 || current.Body != "" {
			doc.Sections = append(doc.Sections, current)
		}
	}
	afterBlank := true
	for at := 0; at < len(text); {
		rest := text[at:]
		size := len(firstLine(rest))
		if enclosed := max(fenceSize(rest), commentSize(rest)); enclosed > 0 {
			size = enclosed
		} else if level, title, headSize := heading(rest, afterBlank); level > 0 {
			finish(at)
			size = headSize
			bodyStart = at + headSize
			current = &Section{Level: level, Title: title, Head: rest[:size], eol: doc.eol}
		}
		afterBlank = isBlank(rest[:size])
		at += size
	}
	finish(len(text))
	return doc
}

// Text returns the decoded text of a file, and a function that encodes text as that file was.
func Text(data []byte) (text string, encode func(string) []byte) {
	text, enc := decode(data)
	return text, enc.encode
}

// Bytes returns the file.
func (d *Doc) Bytes() []byte { return d.encoding.encode(Join(d.Sections)) }

// Join returns the raw text of sections.
func Join(sections []*Section) string {
	parts := make([]string, 0, 2*len(sections))
	for _, s := range sections {
		parts = append(parts, s.Head, s.Body)
	}
	return strings.Join(parts, "")
}

// Add appends a section, after a blank line. Its body must already be escaped.
func (d *Doc) Add(level int, title, body string) *Section {
	s := &Section{Level: level, Title: title, Head: strings.Repeat("#", level) + " " + title + "\n", Body: body}
	if closingHashes(title) != title {
		s.Head = strings.TrimSuffix(s.Head, "\n") + " #\n"
	}
	d.Adopt(s)
	return s
}

// Adopt appends a section of another document, after a blank line and with this one's line ends.
func (d *Doc) Adopt(s *Section) {
	if s.eol != d.eol {
		s.Head = withEOL(s.Head, d.eol)
		s.Body = withEOL(s.Body, d.eol)
		s.eol = d.eol
	}
	if n := len(d.Sections); n > 0 {
		d.Sections[n-1].endWithBlank()
	}
	d.Sections = append(d.Sections, s)
}

// Find returns the first section with one of the titles, whatever its level, case and decoration.
func (d *Doc) Find(titles ...string) *Section {
	for _, title := range titles {
		for _, s := range d.Sections {
			if SameName(s.Title, title) {
				return s
			}
		}
	}
	return nil
}

// Header returns the section that holds the fields of the whole document: the title's, or else
// the text ahead of the first heading.
func (d *Doc) Header() *Section {
	if len(d.Sections) == 0 || d.Sections[0].Level > 1 {
		d.Sections = slices.Insert(d.Sections, 0, &Section{Body: d.eol, eol: d.eol})
	}
	if len(d.Sections) > 1 && d.Sections[0].Level == 0 && d.Sections[1].Level == 1 {
		return d.Sections[1]
	}
	return d.Sections[0]
}

// Group returns the section at index i and the deeper ones that follow it, up to one that starts
// a group of its own.
func (d *Doc) Group(i int, starts func(*Section) bool) []*Section {
	end := i + 1
	level := d.Sections[i].Level
	for level > 0 && end < len(d.Sections) && d.Sections[end].Level > level && !starts(d.Sections[end]) {
		end++
	}
	return d.Sections[i:end:end]
}

// Take removes the given sections, and returns them in order.
func (d *Doc) Take(sections map[*Section]bool) (taken []*Section) {
	d.Sections = slices.DeleteFunc(d.Sections, func(s *Section) bool {
		if sections[s] {
			taken = append(taken, s)
		}
		return sections[s]
	})
	return taken
}

// SetBody replaces the body with raw text, giving it the document's line ends.
func (s *Section) SetBody(raw string) { s.splice(0, len(s.Body), raw) }

// splice replaces a range of whole lines of the body.
func (s *Section) splice(start, end int, raw string) {
	before := s.Body[:start]
	if raw != "" {
		s.Head, before = s.endLine(s.Head), s.endLine(before)
	}
	s.Body = before + withEOL(raw, s.eol) + s.Body[end:]
}

func (s *Section) endLine(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + s.eol
}

func (s *Section) endWithBlank() {
	s.Head, s.Body = s.endLine(s.Head), s.endLine(s.Body)
	if contentEnd(s.Body) == len(s.Body) {
		s.Body += s.eol
	}
}

func withEOL(text, eol string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if eol == "\n" {
		return text
	}
	return strings.ReplaceAll(text, "\n", eol)
}

// Like encodes text as the file is encoded, with CRLF line ends if the file has them and text has none.
func Like(file []byte, text string) []byte {
	old, enc := decode(file)
	if strings.HasSuffix(firstLine(old), "\r\n") && !strings.Contains(text, "\r\n") {
		text = withEOL(text, "\r\n")
	}
	return enc.encode(text)
}
