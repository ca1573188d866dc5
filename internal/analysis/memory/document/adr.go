package document

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"cairn/internal/analysis/memory/md"
)

// ADRPrefix starts the id of an ADR; its number follows.
const ADRPrefix = "adr-"

// ADRNumber returns the number that starts an ADR's file name, as in 0007-use-sqlite.md.
func ADRNumber(name string) (int, bool) {
	base := strings.TrimLeft(strings.TrimPrefix(strings.ToLower(path.Base(name)), "adr"), "-_")
	rest := strings.TrimLeft(base, "0123456789")
	number, err := strconv.Atoi(base[:len(base)-len(rest)])
	return number, err == nil && strings.HasSuffix(rest, ".md") && !strings.HasSuffix(rest, "-template.md")
}

// ReadWhole reads a file that is one decision as a whole, as adr-tools and MADR write them. ok is
// false for a text that has neither a decision nor a status.
func ReadWhole(data []byte) (d Decision, ok bool) {
	text, _ := md.Text(data)
	front := ""
	if rest, found := strings.CutPrefix(strings.ReplaceAll(text, "\r\n", "\n"), "---\n"); found {
		if matter, body, closed := strings.Cut(rest, "\n---\n"); closed {
			front = strings.NewReplacer(`"`, "", "'", "").Replace(matter)
			text = body
		}
	}
	sections := md.Parse([]byte(text)).Sections
	title := slices.IndexFunc(sections, func(s *md.Section) bool { return s.Level > 0 })
	if title < 0 {
		return Decision{}, false
	}
	v := valuesOf(sections[title:])
	v.fields = append((&md.Section{Body: front}).Fields(), v.fields...)
	d = fromValues(v)
	d.Number, d.Title, _ = splitTitle(md.Printable(sections[title].Title))
	d.ID = cmp.Or(d.ID, DerivedID("h", d.Title, d.Date))
	d.Sections = sections[title:]
	// adr-tools leaves "Accepted" in place and adds the news below it.
	if status := strings.ToLower(v.text(statusField)); strings.Contains(status, "superseded by") ||
		strings.Contains(status, "superceded by") {
		d.Status = Superseded
	}
	return d, d.Decision != "" || v.text(statusField) != ""
}
