package document

import (
	"cairn/internal/analysis/memory/md"
)

// PartKey identifies an entry across the versions of a document.
type PartKey struct {
	// list is nil for a record.
	list      *List
	name, tag string
}

// Parts returns the raw text of each record and each entry of a list.
func Parts(doc *md.Doc) map[PartKey]string {
	parts := map[PartKey]string{}
	eachRecord(doc, func(key PartKey, group []*md.Section) { parts[key] = md.Join(group) })
	if len(parts) > 0 {
		return parts // In a log, a section such as "Notes" is part of an entry.
	}
	for _, l := range lists() {
		for _, e := range l.Entries(doc) {
			parts[PartKey{l, e.Text, e.Tag}] = e.Raw
		}
	}
	return parts
}

// SetParts gives some parts new raw text. "" removes one.
func SetParts(doc *md.Doc, parts map[PartKey]string) {
	going := map[*md.Section]bool{}
	eachRecord(doc, func(key PartKey, group []*md.Section) {
		_, named := parts[key]
		for _, s := range group {
			going[s] = named
		}
	})
	doc.Take(going)
	for _, l := range lists() {
		l.Remove(doc, func(e md.Entry) bool {
			_, named := parts[PartKey{l, e.Text, e.Tag}]
			return named
		})
	}
	for key, raw := range parts {
		if key.list != nil && raw != "" {
			key.list.addRaw(doc, raw)
			continue
		}
		for _, s := range md.Parse([]byte(raw)).Sections {
			doc.Adopt(s)
		}
	}
}

func eachRecord(doc *md.Doc, visit func(PartKey, []*md.Section)) {
	isRecord := func(s *md.Section) bool {
		key, _ := Record(s)
		return key != ""
	}
	for i, s := range doc.Sections {
		if key, _ := Record(s); key != "" {
			visit(PartKey{name: key}, doc.Group(i, isRecord))
		}
	}
}
