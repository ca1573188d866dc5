package rank

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"cairn/internal/source/files"
)

// maxReferences bounds the work on a pasted log.
const maxReferences = 300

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
	// callerFirst is set if the innermost call comes last among them.
	callerFirst bool
}

// reference is a path or a dotted module in the task.
type reference struct {
	segments []string
	// path is the reference read as one, without a position.
	path     string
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
			if len(ref.segments) < 2 && !isBareFileName(field) || len(ref.segments) > 40 ||
				len(found) >= maxReferences {
				continue
			}
			ref.path = asPath(field)
			ref.inTitle = strings.Contains(t.title, field)
			ref.readPosition(field, rest)
			found = append(found, ref)
		}
	}
	return found
}

// isBareFileName is true of names such as .gitignore and Makefile.
func isBareFileName(field string) bool {
	name := strings.TrimRight(field, ".:")
	return len(name) > 4 && (name[0] == '.' || name[0] >= 'A' && name[0] <= 'Z' && strings.HasSuffix(name, "file"))
}

func asPath(field string) string {
	dir, name := path.Split(strings.ReplaceAll(field, `\`, "/"))
	name, _, _ = strings.Cut(name, ":")
	return strings.TrimPrefix(dir, "./") + strings.TrimRight(name, ".")
}

// readPosition reads the line and function that follow a path in the common forms of stack trace.
func (ref *reference) readPosition(field, rest string) {
	if after, ok := strings.CutPrefix(rest, `", line `); ok {
		ref.line = leadingNumber(after)
		ref.frame = true
		ref.callerFirst = true
		_, rest, _ = strings.Cut(after, ",")
	} else if after, ok := strings.CutPrefix(rest, "#L"); ok {
		ref.line = leadingNumber(after)
	} else if _, after, ok := strings.Cut(path.Base(field), ":"); ok && leadingNumber(after) > 0 {
		ref.line = leadingNumber(after)
		ref.frame = true
	}
	if after, ok := strings.CutPrefix(strings.TrimLeft(rest, ", "), "in "); ok && strings.Contains(field, ".py") {
		ref.function, _, _ = strings.Cut(strings.TrimSpace(after), "(")
		ref.frame = true
		ref.callerFirst = true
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
	named := s.filesNamedIn(refs)
	var trace []*mention
	for _, ref := range refs {
		fileIDs := s.resolve(ref, named)
		for _, fileID := range fileIDs {
			m := s.note(fileID, ref, len(fileIDs))
			if ref.frame && ref.callerFirst {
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

// filesNamedIn maps each name in the references to the files that go by it, with or without their extension.
func (s *search) filesNamedIn(refs []reference) map[string][]int {
	named := map[string][]int{}
	for _, ref := range refs {
		named[path.Base(ref.path)] = nil
		for _, segment := range ref.segments {
			named[segment] = nil
		}
	}
	for fileID := range s.files {
		file := s.files[fileID].Path
		for _, name := range [...]string{path.Base(file), stemOf(file), ownName(file)} {
			if fileIDs, ok := named[name]; ok && (len(fileIDs) == 0 || fileIDs[len(fileIDs)-1] != fileID) {
				named[name] = append(fileIDs, fileID)
			}
		}
	}
	return named
}

func (s *search) note(fileID int, ref reference, among int) *mention {
	m := s.mentions[fileID]
	if m == nil {
		m = &mention{}
		s.mentions[fileID] = m
	}
	m.share = max(m.share, 1/float32(among))
	m.inTitle = m.inTitle || ref.inTitle
	m.callerFirst = m.callerFirst || ref.callerFirst
	m.lines = append(m.lines, ref.line)
	m.functions = append(m.functions, ref.function)
	s.firstPass[fileID].mention = m.share
	return m
}

// maxSameName is the number of files past which a reference singles out none.
const maxSameName = 12

// resolve reads a reference as a path if a file has its last name, and else as a dotted module.
func (s *search) resolve(ref reference, named map[string][]int) []int {
	best := 2
	found := []int(nil)
	consider := func(fileID, fit int) {
		if fit > best {
			best = fit
			found = found[:0]
		}
		if fit == best && !slices.Contains(found[:min(len(found), maxSameName)], fileID) {
			found = append(found, fileID)
		}
	}
	if name := path.Base(ref.path); strings.Contains(name, ".") || len(ref.segments) == 1 {
		for _, fileID := range named[name] {
			consider(fileID, endFit(s.files[fileID].Path, ref.path))
		}
	}
	for at, isPath := 0, len(found) > 0; at < len(ref.segments) && !isPath; at++ {
		for _, fileID := range named[ref.segments[at]] {
			consider(fileID, moduleFit(s.files[fileID].Path, ref.segments, at))
		}
	}
	if len(found) > maxSameName {
		return nil
	}
	return found
}

// endFit is 2 for a file of the right name, and more for each folder that agrees and for being the whole path.
func endFit(file, written string) int {
	fit := 2
	if file == written {
		fit++
	}
	for {
		file = files.Dir(file)
		written = files.Dir(written)
		if file == "." || path.Base(file) != path.Base(written) {
			return fit
		}
		fit++
	}
}

// moduleFit counts the parts of a file's path, its extension among them, that segments has in a row around at.
func moduleFit(file string, segments []string, at int) int {
	fit := 1
	dir := files.Dir(file)
	if stemOf(file) != segments[at] {
		dir = files.Dir(dir) // An index file, named by its folder.
	} else if at+1 < len(segments) && strings.HasSuffix(file, "."+segments[at+1]) {
		fit++
	}
	for at--; at >= 0 && dir != "." && path.Base(dir) == segments[at]; at, dir = at-1, files.Dir(dir) {
		fit++
	}
	return fit
}

// isWholeTask reports whether the task is nothing but a reference that fits this file alone.
func (s *search) isWholeTask(c *Candidate) bool {
	return s.firstPass[c.fileID].mention == 1 &&
		!strings.ContainsFunc(strings.TrimSpace(s.raw), func(r rune) bool { return !inReference(r) || r > '~' })
}

func (s *search) setMentions() {
	for _, c := range s.candidates {
		v := &c.Signals
		m := s.mentions[c.fileID]
		switch {
		case m == nil:
		case m.depth > 0 && !m.inTitle:
			v[Frame] = m.share
			v[LastFrame] = m.share / float32(m.depth)
		default:
			v[Mention] = m.share
			v[MentionInTitle] = m.share * flag(m.inTitle)
		}
	}
}
