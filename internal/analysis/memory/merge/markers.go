package merge

import (
	"bytes"
	"slices"
	"strings"

	"cairn/internal/analysis/memory/md"
)

const (
	markOurs   = "<<<<<<<"
	markBase   = "|||||||"
	markSplit  = "======="
	markTheirs = ">>>>>>>"
)

func marked(ours, theirs string) string {
	lines := func(text string) string {
		if text == "" {
			return ""
		}
		return text + "\n"
	}
	return markOurs + " ours\n" + lines(ours) + markSplit + "\n" + lines(theirs) + markTheirs + " theirs\n"
}

// Sides is a file with conflict markers, rebuilt as each side's whole text. Git moves the lines that
// two entries share out of the markers, so the parts between them are not entries by themselves.
type Sides struct {
	Ours, Theirs []byte
	// Base is nil when it is not known.
	Base []byte
}

// Split rebuilds the sides of a file. ok is false when it has no complete conflict.
func Split(data []byte) (sides Sides, ok bool) {
	if !bytes.Contains(data, []byte(markOurs)) {
		return Sides{}, false
	}
	text, encode := md.Text(data)
	var ours, base, theirs strings.Builder
	allWithBase := true
	for text != "" {
		c, size := conflictAt(text)
		if size == 0 {
			// A fence outside the markers may show a conflict as an example.
			line := md.Unit(text)
			if strings.Contains(line, "\n"+markOurs) && !isExample(line) {
				line = line[:strings.IndexByte(line, '\n')+1]
			}
			c = conflictText{line, line, line, true}
			size = len(line)
		} else {
			ok = true
		}
		ours.WriteString(c.ours)
		base.WriteString(c.base)
		theirs.WriteString(c.theirs)
		allWithBase = allWithBase && c.hasBase
		text = text[size:]
	}
	sides = Sides{Ours: encode(ours.String()), Theirs: encode(theirs.String())}
	if allWithBase {
		sides.Base = encode(base.String())
	}
	return sides, ok
}

// isExample reports whether a fence holds whole conflicts only. Git may also leave a fence's first
// line outside a conflict and its last inside.
func isExample(fence string) bool {
	return strings.Count(fence, "\n"+markOurs) == strings.Count(fence, "\n"+markTheirs)
}

type conflictText struct {
	ours, base, theirs string
	hasBase            bool
}

// conflictAt reads the conflict that text starts with; size is 0 when there is none.
func conflictAt(text string) (c conflictText, size int) {
	if !strings.HasPrefix(text, markOurs) {
		return c, 0
	}
	part := &c.ours
	start := 0
	for line := range strings.Lines(text) {
		before := text[start:size]
		size += len(line)
		switch {
		case start == 0:
		case strings.HasPrefix(line, markBase) && part == &c.ours:
			*part = before
			part = &c.base
			c.hasBase = true
		case strings.TrimSpace(line) == markSplit && part != &c.theirs:
			*part = before
			part = &c.theirs
		case strings.HasPrefix(line, markTheirs) && part == &c.theirs:
			*part = before
			return c, size
		default:
			continue
		}
		start = size
	}
	return conflictText{}, 0
}

// within reports whether the sides have no line that other lacks.
func (s Sides) within(other Sides) bool {
	known := map[string]bool{}
	for line := range bytes.Lines(slices.Concat(other.Ours, []byte("\n"), other.Theirs)) {
		known[plain(string(line))] = true
	}
	for line := range bytes.Lines(slices.Concat(s.Ours, []byte("\n"), s.Theirs)) {
		if !known[plain(string(line))] {
			return false
		}
	}
	return true
}

// Resolve merges the sides, losing nothing. staged is git's own record of an unfinished merge, if it
// has one. That is the better source unless the file has been written to since, because git's merge
// by lines can splice two entries even outside the markers. Without any base, a deleted entry cannot
// be told from an added one, and stays.
func (s Sides) Resolve(staged Sides) ([]byte, []Conflict) {
	if staged.Ours != nil && staged.Theirs != nil && s.within(staged) {
		s = staged
	} else if staged.Base != nil {
		s.Base = staged.Base
	}
	merged, conflicts := Merge(s.Base, s.Ours, s.Theirs, KeepBoth)
	// Markers can nest, when a conflict was committed and then merged again.
	if inner, ok := Split(merged); ok {
		resolved, more := inner.Resolve(Sides{})
		return resolved, append(conflicts, more...)
	}
	return merged, conflicts
}
