// Package document knows the layouts of the memory's Markdown files: what their entries are, and how
// to add or change one. It works on parsed text, and touches no disk.
package document

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"cairn/internal/analysis/memory/md"
)

// Kind is one of the memory's documents.
type Kind struct {
	Name string
	// Path is relative to the memory's folder.
	Path string
	// Template is the text that a new file starts from.
	Template string
}

// The documents.
var (
	SharedContext = Kind{"shared-context", "context/shared-context.md", sharedContextTemplate}
	Decisions     = Kind{"decisions", "decisions/decisions-log.md", "# Architectural & Design Decisions\n"}
	Progress      = Kind{"progress", "progress/progress-summary.md", progressTemplate}
	Quality       = Kind{"quality", "quality/quality-metrics.md", "# Quality Metrics History\n"}
	Edges         = Kind{"edges", "knowledge/edges.md", "# Knowledge: Edges\n"}
	Flows         = Kind{"flows", "knowledge/flows.md", "# Knowledge: Flows\n"}
	Phases        = Kind{"phases", "phases/phase-log.md", "# Phase Log\n"}
)

// Main lists the four documents that people read and write.
func Main() []Kind { return []Kind{SharedContext, Decisions, Progress, Quality} }

// All lists every document.
func All() []Kind { return append(Main(), Edges, Flows, Phases) }

// TemplateOf returns the template that a document with this title began from, or nil.
func TemplateOf(doc *md.Doc) []byte {
	for _, kind := range All() {
		if len(doc.Sections) > 0 && strings.HasPrefix(kind.Template, "# "+doc.Sections[0].Title+"\n") {
			return []byte(kind.Template)
		}
	}
	return nil
}

// Labels that several documents share.
const (
	LabelID      = "ID"
	LabelAgent   = "Agent"
	LabelCites   = "Cites"
	LabelSession = "Session"
	LastUpdated  = "Last Updated"
	LabelUpdated = "Updated"
)

// Unknown is the name of a writer who gave none.
const Unknown = "unknown"

// NewID returns a random id with a prefix, so that it is never taken for a number.
func NewID(prefix string) string {
	random := make([]byte, idBytes)
	_, _ = rand.Read(random) // It never fails.
	return prefix + "-" + hex.EncodeToString(random)
}

// DerivedID returns the same id for the same parts.
func DerivedID(prefix string, parts ...string) string {
	sum := sha256.Sum256(norm.NFC.Bytes([]byte(strings.Join(parts, "\x00"))))
	return prefix + "-" + hex.EncodeToString(sum[:idBytes])
}

const idBytes = 6

// field is a label, its other spellings, and the text that stands for no value.
type field struct {
	label, empty string
	also         []string
}

func (f field) named(label string) bool {
	same := func(name string) bool { return len(name) == len(label) && strings.EqualFold(name, label) }
	return same(f.label) || slices.ContainsFunc(f.also, same)
}

func (f field) text(value string) string { return md.FieldText(f.label, f.stored(value)) }

func (f field) stored(value string) string {
	if value == "" {
		return f.empty
	}
	return value
}

func (f field) value(stored string) string {
	if stored == f.empty {
		return ""
	}
	return stored
}

// header finds a one-line field in the sections ahead of the first list.
func (f field) header(doc *md.Doc) *md.Section {
	for _, s := range doc.Sections {
		if _, isList := listOf(s); isList {
			break
		}
		if _, ok := s.Field(f.label); ok {
			return s
		}
	}
	return nil
}

func (f field) get(doc *md.Doc) string {
	if s := f.header(doc); s != nil {
		return f.value(s.Line(f.label))
	}
	return ""
}

// set changes a header field, adding it below the title if the file has none.
func (f field) set(doc *md.Doc, value string) {
	s := f.header(doc)
	if s == nil {
		s = doc.Header()
	}
	s.SetLine(f.label, f.stored(value))
}

// Touch records the time of a change, in a document that has a field for it.
func Touch(doc *md.Doc, now string) {
	if s := (field{label: LastUpdated}).header(doc); s != nil {
		s.SetLine(LastUpdated, now)
	}
}

// Updated returns the time that Touch recorded.
func Updated(doc *md.Doc) string { return field{label: LastUpdated}.get(doc) }

// Volatile reports whether a field only says who or what came last, so that of two values the later is right.
func Volatile(label string) bool {
	return slices.ContainsFunc([]string{
		LastUpdated, LabelUpdated, confirmed, LabelSession, activeSessions.label, primaryAgent.label,
		qualityScore.label,
	},
		func(name string) bool { return strings.EqualFold(name, label) })
}

// Record returns what identifies a section that is one entry of a log, and "" for any other.
// Entries that are identified by an id field are the same entry wherever they are met.
func Record(s *md.Section) (key string, byID bool) {
	if _, isList := listOf(s); isList || s.Level == 0 {
		return "", false
	}
	if id := s.Line(LabelID); id != "" {
		return id, true
	}
	switch {
	case IsDecision(s):
		return readDecision([]*md.Section{s}).ID, false
	case isAssessment(s):
		return s.Title + "\x00" + s.Line(LabelAgent), false
	}
	return "", false
}

// values holds an entry's fields and its sub-sections, which hand-written entries use in their place.
type values struct {
	fields []md.Field
	below  []*md.Section
	// body is the raw text that the fields are in.
	body string
}

func valuesOf(group []*md.Section) values { return values{group[0].Fields(), group[1:], group[0].Body} }

func (v values) text(f field) string { return v.read(f, md.Field.Text) }

func (v values) line(f field) string {
	line, _, _ := strings.Cut(v.read(f, md.Field.Line), "\n")
	return line
}

// short also finds a value that shares its line with other fields, or stands in a table's row.
func (v values) short(f field) string {
	if line, _, _ := strings.Cut(v.line(f), " | **"); line != "" {
		return line
	}
	for rest := v.body; strings.Contains(rest, "|"); rest = rest[len(md.Unit(rest)):] {
		line, _, _ := strings.Cut(rest, "\n")
		cells := strings.Split(strings.Trim(line, "| \r"), "|")
		for i, cell := range cells {
			label, value, inCell := strings.Cut(cell, ":**")
			if !inCell && i == 0 && len(cells) == 2 {
				value = cells[1]
			}
			value = strings.TrimSpace(value)
			if value != "" && f.named(md.Name(label)) {
				return f.value(md.Printable(value))
			}
		}
	}
	return ""
}

func (v values) read(f field, take func(md.Field) string) string {
	for _, found := range v.fields {
		if f.named(found.Label) {
			return f.value(take(found))
		}
	}
	for _, s := range v.below {
		if f.named(md.Name(s.Title)) {
			return f.value(md.Unescape(strings.TrimSuffix(strings.TrimSpace(s.Body), "\n---")))
		}
	}
	return ""
}

// IsMarkdown reports whether a file's name is that of a Markdown file.
func IsMarkdown(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return (extension == ".md" || extension == ".markdown") && name[0] != '.'
}
