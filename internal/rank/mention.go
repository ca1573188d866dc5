package rank

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"cairn/internal/scan"
)

// mostReferences bounds the work on a pasted log.
const mostReferences = 300

// mention is how the task names one file.
type mention struct {
	// share is 1 when the text fits this file alone, and 1/n when it fits n.
	share   float32
	inTitle bool
	// depth is 1 for the innermost frame of a stack trace, 2 for its caller's file, and 0 outside one.
	depth int
	// lines and functions are those that the task gives with the path.
	lines     []int
	functions []string
}

// reference is a path or a dotted module in the task.
type reference struct {
	segments []string
	inTitle  bool
	line     int
	function string
	// callerFirst is set for a frame of a trace that ends with the innermost call, as Python's do.
	frame, callerFirst bool
}

func isSeparator(r rune) bool { return r == '.' || r == '/' || r == '\\' || r == ':' }

func inReference(r rune) bool {
	return isSeparator(r) || r == '_' || r == '-' || r > '~' || r >= '0' && r <= '9' || r|0x20 >= 'a' && r|0x20 <= 'z'
}

func (t *task) references() []reference {
	var found []reference
	for line := range strings.Lines(t.raw) {
		rest := line
		for field := range strings.FieldsFuncSeq(line, func(r rune) bool { return !inReference(r) }) {
			rest = rest[strings.Index(rest, field)+len(field):]
			ref := reference{segments: strings.FieldsFunc(field, isSeparator)}
			if len(ref.segments) < 2 || len(ref.segments) > 40 || len(found) >= mostReferences {
				continue
			}
			ref.inTitle = strings.Contains(t.title, field)
			ref.readPosition(field, rest)
			found = append(found, ref)
		}
	}
	return found
}

// readPosition reads the line and function that follow a path in the common forms of stack trace.
func (ref *reference) readPosition(field, rest string) {
	if after, ok := strings.CutPrefix(rest, `", line `); ok {
		ref.line, ref.frame, ref.callerFirst = leadingNumber(after), true, true
		_, rest, _ = strings.Cut(after, ",")
	} else if after, ok := strings.CutPrefix(rest, "#L"); ok {
		ref.line = leadingNumber(after)
	} else if _, after, ok := strings.Cut(path.Base(field), ":"); ok && leadingNumber(after) > 0 {
		ref.line, ref.frame = leadingNumber(after), true
	}
	if after, ok := strings.CutPrefix(strings.TrimLeft(rest, ", "), "in "); ok && strings.Contains(field, ".py") {
		ref.function, _, _ = strings.Cut(strings.TrimSpace(after), "(")
		ref.frame, ref.callerFirst = true, true
	}
}

func leadingNumber(s string) int {
	n, _ := strconv.Atoi(s[:len(s)-len(strings.TrimLeft(s, "0123456789"))])
	return n
}

// findMentions resolves each reference to the files whose paths end most like it.
func (s *search) findMentions() {
	s.mentions = map[int]*mention{}
	refs := s.references()
	if len(refs) == 0 {
		return
	}
	named := map[string][]int{}
	for _, ref := range refs {
		for _, segment := range ref.segments {
			named[segment] = nil
		}
	}
	for place := range s.files {
		file := s.files[place].Path
		stem := stemOf(file)
		if places, ok := named[stem]; ok {
			named[stem] = append(places, place)
		} else if isIndexName(stem) {
			if own := ownName(file); own != stem {
				if places, ok := named[own]; ok {
					named[own] = append(places, place)
				}
			}
		}
	}
	var trace []*mention
	for _, ref := range refs {
		places := s.resolve(ref.segments, named)
		for _, place := range places {
			if m := s.note(place, ref, len(places)); ref.frame && ref.callerFirst {
				trace = slices.Insert(trace, 0, m)
			} else if ref.frame {
				trace = append(trace, m)
			}
		}
	}
	depth := 0
	for _, m := range trace {
		if m.depth == 0 {
			depth++
			m.depth = depth
		}
	}
}

func (s *search) note(place int, ref reference, among int) *mention {
	m := s.mentions[place]
	if m == nil {
		m = &mention{}
		s.mentions[place] = m
	}
	m.share, m.inTitle = max(m.share, 1/float32(among)), m.inTitle || ref.inTitle
	m.lines, m.functions = append(m.lines, ref.line), append(m.functions, ref.function)
	s.rough[place].mention = m.share
	return m
}

// mostNamesakes is the number of files past which a reference singles out none.
const mostNamesakes = 12

func (s *search) resolve(segments []string, named map[string][]int) []int {
	best, found := 2, []int(nil)
	for at, segment := range segments {
		for _, place := range named[segment] {
			fit := pathFit(s.files[place].Path, segments, at)
			if fit > best {
				best, found = fit, found[:0]
			}
			if fit == best && !slices.Contains(found[:min(len(found), mostNamesakes)], place) {
				found = append(found, place)
			}
		}
	}
	if len(found) > mostNamesakes {
		return nil
	}
	return found
}

// pathFit counts the parts of a file's path, its extension among them, that segments has in a row around at.
func pathFit(file string, segments []string, at int) int {
	fit, dir := 1, scan.Dir(file)
	if stemOf(file) != segments[at] {
		dir = scan.Dir(dir) // An index file, named by its folder.
	} else if at+1 < len(segments) && strings.HasSuffix(file, "."+segments[at+1]) {
		fit++
	}
	for at--; at >= 0 && dir != "." && path.Base(dir) == segments[at]; at, dir = at-1, scan.Dir(dir) {
		fit++
	}
	return fit
}

func (s *search) setMentions() {
	for _, c := range s.candidates {
		v, m := &c.Signals, s.mentions[c.place]
		switch {
		case m == nil:
		case m.depth > 0 && !m.inTitle:
			v[Frame], v[LastFrame] = m.share, m.share/float32(m.depth)
		default:
			v[Mention], v[MentionInTitle] = m.share, m.share*flag(m.inTitle)
		}
	}
}
