// Package jsonfile lays out the JSON of a report, one item to a line, and holds it under a size.
package jsonfile

import (
	"bytes"
	"encoding/json"
	"sort"
	"strings"
)

// Line is a value as compact JSON. The reports' types hold nothing that fails to encode.
func Line(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return bytes.TrimSpace(out.Bytes())
}

// Encode breaks lines down to a depth of nesting. Full indentation would double the size, and one
// long line is cut short by the tools that agents read with.
func Encode(value any, depth int) (out []byte) {
	line := Line(value)
	level := 0
	quoted := false
	newline := func() { out = append(append(out, '\n'), strings.Repeat(" ", level)...) }
	for i := 0; i < len(line); i++ {
		b := line[i]
		closes := !quoted && (b == '}' || b == ']')
		opens := !quoted && (b == '{' || b == '[')
		if closes {
			if level--; level < depth && line[i-1] != b-2 { // In ASCII each bracket is two after its mate.
				newline()
			}
		}
		out = append(out, b)
		switch {
		case b == '\\':
			i++
			out = append(out, line[i])
		case b == '"':
			quoted = !quoted
		case opens:
			if level++; level <= depth && line[i+1] != b+2 {
				newline()
			}
		case b == ',' && !quoted && level <= depth:
			newline()
		}
	}
	return append(out, '\n')
}

// Cut shortens lists, and counts what each one lost.
type Cut struct {
	// Keep is the most items of any list.
	Keep    int
	Omitted map[string]int
}

// First returns the start of a list, never nil, and no more than limit items.
func First[T any](c *Cut, name string, items []T, limit int) []T {
	n := min(len(items), c.Keep, limit)
	c.Omitted[name] += len(items) - n
	return append([]T{}, items[:n]...)
}

// Fit builds a report with the longest lists that leave it under size bytes. No list has over limit items.
func Fit[T any](size, depth, limit int, build func(*Cut) T) T {
	with := func(keep int) T { return build(&Cut{keep, map[string]int{}}) }
	if whole := with(limit); len(Encode(whole, depth)) < size {
		return whole
	}
	return with(sort.Search(limit, func(keep int) bool { return len(Encode(with(keep+1), depth)) >= size }))
}
