package md

import (
	"slices"
	"strings"
)

// Field is a label and its value, which runs to the next label.
type Field struct {
	Label string
	// Start, Value and End are offsets in the section's body; blank lines and rules at the end are left out.
	Start, Value, End int
	section           *Section
	plain             bool
}

// Text returns the field's whole value.
func (f Field) Text() string { return Unescape(f.section.Body[f.Value:f.End]) }

// Line returns the value's first line, for a field that free text may follow.
func (f Field) Line() string { return Unescape(f.section.Body[f.Value:f.lineEnd()]) }

// lineEnd returns where the value's first line ends; it may be the line below the label.
func (f Field) lineEnd() int {
	body := f.section.Body[:f.End]
	end := f.Value + len(firstLine(body[f.Value:]))
	if below := firstLine(body[end:]); isBlank(body[f.Value:end]) && !isBlank(below) {
		return end + len(below)
	}
	return end
}

// Fields returns the section's fields. Labels without bold type count only where there are no
// others, since a value may well hold a line with a colon.
func (s *Section) Fields() []Field {
	if fields := s.fields(false); len(fields) > 0 {
		return fields
	}
	return s.fields(true)
}

func (s *Section) fields(plain bool) []Field {
	read := boldLabel
	if plain {
		read = plainLabel
	}
	var fields []Field
	for at := 0; at < len(s.Body); {
		line := firstLine(s.Body[at:])
		size := len(Unit(s.Body[at:]))
		label, value := read(line)
		// Under labels that are not list items, a list of bold terms is part of a value.
		inValue := len(fields) > 0 && bullet(line) > 0 && bullet(s.Body[fields[0].Start:]) == 0
		if label != "" && !inValue {
			if fields == nil {
				fields = make([]Field, 0, 10)
			}
			fields = append(fields, Field{Label: label, Start: at, Value: at + value, section: s, plain: plain})
		}
		at += size
		if len(fields) > 0 && !isBlank(line) && !isRule(line) && commentSize(s.Body[at-size:]) == 0 {
			fields[len(fields)-1].End = at
		}
	}
	return fields
}

// Field returns the first field with the label, in any case.
func (s *Section) Field(label string) (Field, bool) {
	for _, f := range s.Fields() {
		if strings.EqualFold(f.Label, label) {
			return f, true
		}
	}
	return Field{}, false
}

// Line returns the first line of the field with the label, or "".
func (s *Section) Line(label string) string {
	if f, ok := s.Field(label); ok {
		return f.Line()
	}
	return ""
}

// SetLine sets the first line of a field, and keeps whatever follows it.
func (s *Section) SetLine(label, value string) { s.set(label, OneLine(value), Field.lineEnd) }

// Set sets the whole value of a field.
func (s *Section) Set(label, value string) { s.set(label, value, func(f Field) int { return f.End }) }

func (s *Section) set(label, value string, end func(Field) int) {
	if f, ok := s.Field(label); ok {
		s.splice(f.Start, end(f), s.Body[f.Start:f.Value]+valueText(value))
		return
	}
	at := contentEnd(s.Body)
	raw := FieldText(label, value)
	if fields := s.Fields(); len(fields) > 0 {
		last := fields[len(fields)-1]
		at = last.End
		if last.plain {
			raw = label + ":" + valueText(value)
		}
		raw = s.Body[last.Start:][:bullet(s.Body[last.Start:])] + raw
	} else if at > 0 || s.Level == 1 {
		raw = "\n" + raw
	}
	s.splice(at, at, raw)
}

// FieldText returns the raw text of a field. A value that starts with a line break starts below the label.
func FieldText(label, value string) string { return "**" + label + ":**" + valueText(value) }

func valueText(value string) string {
	first, rest, more := strings.Cut(value, "\n")
	if first != "" {
		first = " " + first
	}
	if !more {
		return first + "\n"
	}
	return first + "\n" + Escape(rest) + "\n"
}

// Prose returns the raw text ahead of the section's first field.
func (s *Section) Prose() string {
	if fields := s.Fields(); len(fields) > 0 {
		return s.Body[:fields[0].Start]
	}
	return s.Body
}

// SetList sets a field whose value is a list below the label, and keeps the text after the list.
func (s *Section) SetList(label, value string) {
	s.set(label, value, func(f Field) int {
		end := f.lineEnd()
		for end < f.End && bullet(firstLine(s.Body[end:])) > 0 {
			end += len(firstLine(s.Body[end:]))
		}
		return end
	})
}

// Values returns the text of each field by its label in lower case.
func (s *Section) Values() map[string]string {
	fields := s.Fields()
	values := make(map[string]string, len(fields))
	for _, f := range slices.Backward(fields) {
		values[strings.ToLower(f.Label)] = f.Text()
	}
	return values
}
