package health

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"cairn/internal/analysis/health/clones"
	"cairn/internal/analysis/health/naming"
	"cairn/internal/source/files"
	"cairn/internal/source/lang"
	"cairn/internal/source/lang/facts"
)

// Span is some lines of a file.
type Span struct {
	File    string `json:"file"`
	Line    int    `json:"start_line"`
	EndLine int    `json:"end_line"`
}

func (s Span) String() string { return fmt.Sprintf("%s:%d-%d", s.File, s.Line, s.EndLine) }

// Lines counts them.
func (s Span) Lines() int { return s.EndLine - s.Line + 1 }

// Duplicate is one run of tokens and all the places that have it.
type Duplicate struct {
	Hash   string
	Tokens int
	Places []Span
}

// Version is a file as it was at some commit.
type Version struct {
	Text  []byte
	Facts *facts.Facts
}

// ParseVersion returns nil for a text that the health would not measure.
func ParseVersion(path string, data []byte) *Version {
	text, skip := files.Decode(data)
	if skip != files.NotSkipped || len(text) > files.MaxFileSize {
		return nil
	}
	parsed, err := lang.Parse(path, text)
	if err != nil {
		return nil
	}
	DropTests(parsed)
	return &Version{text, parsed}
}

// Copies returns the copies that touch a wanted file; a place's Source indexes Files. The files
// named in earlier are taken as they were.
func (p *Project) Copies(
	ctx context.Context, wanted func(*File) bool, earlier map[string]*Version,
) ([]clones.Pair, error) {
	sources := make([]clones.Source, len(p.Files))
	parsed := make([]*facts.Facts, len(p.Files))
	for i, file := range p.Files {
		text := func() []byte { return p.Index.Text(file.File) }
		parsed[i] = file.Facts
		if earlier[file.Path] != nil {
			parsed[i], text = earlier[file.Path].Facts, func() []byte { return earlier[file.Path].Text }
		}
		sources[i] = clones.Source{Wanted: wanted(file), Tokens: sync.OnceValue(func() []clones.Token {
			return clones.Tokenize(p.Index.ReadAs(file.Path), text())
		})}
		if len(parsed[i].Functions) > 0 && !naming.IsLocale(file.Path) {
			sources[i].Samples = parsed[i].Clones
		}
	}
	pairs, err := clones.Find(ctx, sources, p.Settings.Health.DuplicateTokens)
	return slices.DeleteFunc(pairs, func(pair clones.Pair) bool {
		a := holder(parsed[pair.A.Source], sources[pair.A.Source].Tokens(), pair.A)
		b := holder(parsed[pair.B.Source], sources[pair.B.Source].Tokens(), pair.B)
		if a == "" || b == "" {
			return true
		}
		// A Go package defines a name twice only for different platforms, which cannot share the code.
		return a == b && pair.A.Source != pair.B.Source &&
			lang.Has(parsed[pair.A.Source].Language, lang.FolderPackages) &&
			files.Dir(p.Files[pair.A.Source].Path) == files.Dir(p.Files[pair.B.Source].Path)
	}), err
}

// holder names the function with most of a place's lines. It is "" for declarations and tables
// outside functions and for parameter lists, which repeat as a matter of course.
func holder(parsed *facts.Facts, tokens []clones.Token, place clones.Place) (name string) {
	best := 0
	total := 0
	for _, m := range parsed.Functions {
		if m.EndLine < place.Line || m.Line > place.EndLine {
			continue
		}
		shared := max(0, min(m.EndLine, place.EndLine)-max(clones.HeaderEnd(tokens, m.Line), place.Line)+1)
		total += shared
		if shared > best {
			best = shared
			name = m.Name
		}
	}
	if total < clones.MinLines {
		return ""
	}
	return name
}

// Span gives a place its file's path.
func (p *Project) Span(place clones.Place) Span {
	return Span{p.Files[place.Source].Path, place.Line, place.EndLine}
}

// FindDuplicates returns every duplicate, those that waste most first.
func (p *Project) FindDuplicates(ctx context.Context) ([]Duplicate, error) {
	pairs, err := p.Copies(ctx, func(*File) bool { return true }, nil)
	return p.Group(pairs), err
}

// Group joins the pairs of the same tokens.
func (p *Project) Group(pairs []clones.Pair) (duplicates []Duplicate) {
	groups := map[uint64]int{}
	for _, pair := range pairs {
		if _, ok := groups[pair.Hash]; !ok {
			groups[pair.Hash] = len(duplicates)
			duplicates = append(duplicates, Duplicate{Hash: fmt.Sprintf("hash_%016x", pair.Hash), Tokens: pair.Tokens})
		}
		group := &duplicates[groups[pair.Hash]]
		group.Places = append(group.Places, p.Span(pair.A), p.Span(pair.B))
	}
	for i := range duplicates {
		slices.SortFunc(duplicates[i].Places, func(a, b Span) int {
			return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, a.EndLine-b.EndLine)
		})
		duplicates[i].Places = slices.Compact(duplicates[i].Places)
	}
	slices.SortStableFunc(duplicates, func(a, b Duplicate) int {
		return b.Tokens*(len(b.Places)-1) - a.Tokens*(len(a.Places)-1)
	})
	return duplicates
}

// SetDuplicates takes what FindDuplicates returned, now or in an earlier run. A duplicate whose
// places mostly lie inside those of larger ones counts, and is not listed.
func (p *Project) SetDuplicates(all []Duplicate) {
	taken := Marks{}
	p.Duplicates = nil
	for _, duplicate := range all {
		adds := false
		for _, place := range duplicate.Places {
			if file := p.File(place.File); file != nil && place.Line > 0 && place.EndLine <= int(file.Lines)+1 {
				fresh := taken.Add(place)
				file.DuplicatedLines += fresh
				adds = adds || 2*fresh > place.Lines()
			}
		}
		if adds && len(duplicate.Places) > 1 {
			p.Duplicates = append(p.Duplicates, duplicate)
		}
	}
}

// Marks is a set of lines, by file.
type Marks map[string]map[int]bool

// Add marks a span, and counts its lines that were not marked yet.
func (m Marks) Add(span Span) int {
	if m[span.File] == nil {
		m[span.File] = map[int]bool{}
	}
	before := len(m[span.File])
	for line := span.Line; line <= span.EndLine; line++ {
		m[span.File][line] = true
	}
	return len(m[span.File]) - before
}
