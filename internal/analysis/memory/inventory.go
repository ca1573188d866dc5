package memory

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"cairn/internal/analysis/memory/cite"
	"cairn/internal/analysis/memory/document"
	"cairn/internal/analysis/memory/md"
	"cairn/internal/analysis/memory/merge"
	"cairn/internal/analysis/memory/store"
)

// Inventory lists what a memory holds, so that two states of it can be compared. Each entry's key maps to its
// description, or to "" if ordinary use may remove the entry.
type Inventory map[string]string

// HoldsEntries reports whether a file, named from the memory's folder, is one that an Inventory reads.
func HoldsEntries(name string) bool {
	folder, _, _ := strings.Cut(name, "/")
	if folder == "versions" || folder == "locks" || folder == "sessions" {
		return false
	}
	return document.IsMarkdown(strings.TrimSuffix(path.Base(name), ".gz"))
}

// InventoryOf lists the entries of some files, named from the memory's folder. An entry keeps its key when it is
// edited, retired or archived.
func InventoryOf(files map[string][]byte) Inventory {
	all := Inventory{}
	for name, data := range files {
		all.add(name, plainText(name, data))
	}
	return all
}

func plainText(name string, data []byte) []byte {
	if strings.HasSuffix(name, ".gz") {
		data, _ = store.Unpack(bytes.NewReader(data)) // An archive that cannot be read holds nothing.
	}
	if sides, marked := merge.Split(data); marked {
		data, _ = sides.Resolve(merge.Sides{})
	}
	return data
}

// partOf joins the key of a decision and the name of one of its parts.
const partOf = "\x01"

// partsOf gives what a decision says, by the name of each part.
func partsOf(d document.Decision) map[string]string {
	return map[string]string{
		"context": d.Context, "text": d.Decision, "rationale": d.Rationale, "alternatives": d.Alternatives,
		"impact": d.Impact, "citations": cite.Format(d.Citations),
	}
}

func quotedTitle(s *md.Section) string { return fmt.Sprintf("%.80q", md.Printable(s.Title)) }

// Revisions describes the decisions that have another status or wording after a change to some files.
func Revisions(before, after map[string][]byte) (revised []string) {
	earlier := decisionsIn(before)
	for id, now := range decisionsIn(after) {
		then, known := earlier[id]
		if !known {
			continue
		}
		title := quotedTitle(then.Sections[0])
		if then.Status != now.Status {
			revised = append(revised, fmt.Sprintf("%s went from %.20q to %.20q", title, then.Status, now.Status))
		}
		parts := partsOf(now)
		for part, text := range partsOf(then) {
			if text != parts[part] && parts[part] != "" {
				revised = append(revised, fmt.Sprintf("%s had its %s changed", title, part))
			}
		}
	}
	slices.Sort(revised)
	return revised
}

func decisionsIn(files map[string][]byte) map[string]document.Decision {
	byID := map[string]document.Decision{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		for _, d := range document.ReadDecisions(md.Parse(plainText(name, files[name]))) {
			byID[d.ID] = d
		}
	}
	return byID
}

func (all Inventory) add(name string, data []byte) {
	if len(bytes.TrimSpace(data)) == 0 {
		return
	}
	doc := md.Parse(data)
	before := len(all)
	for _, s := range doc.Sections {
		if key, _ := document.Record(s); key != "" {
			all["record "+key] = quotedTitle(s)
		}
	}
	for _, d := range document.ReadDecisions(doc) {
		key, _ := document.Record(d.Sections[0])
		for part, text := range partsOf(d) {
			if text != "" && !document.IsFiller(text) {
				all["record "+key+partOf+part] = "the " + part + " of " + quotedTitle(d.Sections[0])
			}
		}
	}
	if name == document.SharedContext.Path || name == document.Progress.Path || strings.HasPrefix(name, "archive/") {
		all.addLists(doc)
	} else if len(all) == before && !slices.ContainsFunc(document.All(), func(kind document.Kind) bool {
		return kind.Path == name
	}) {
		all["file "+name] = name // A handoff, or a decision that fills a file.
	}
}

func (all Inventory) addLists(doc *md.Doc) {
	for _, text := range document.Notes.Texts(doc) {
		all[document.DerivedID("note", text)] = fmt.Sprintf("the note %.60q", text)
	}
	for _, task := range slices.Concat(document.Pending.Entries(doc), document.Completed.Entries(doc)) {
		key := document.DerivedID("task", task.Text)
		if task.Tag == "" {
			all[key] = fmt.Sprintf("the task %.60q", task.Text)
		} else if _, listed := all[key]; !listed {
			all[key] = "" // A story's tasks come and go with its file.
		}
	}
}

// Without returns the entries that another state lacks, and the parts that its decisions lack.
func (all Inventory) Without(other Inventory) Inventory {
	lost := maps.Clone(all)
	maps.DeleteFunc(lost, func(key, description string) bool {
		_, kept := other[key]
		return kept || description == ""
	})
	maps.DeleteFunc(lost, func(key, _ string) bool {
		whole, _, isPart := strings.Cut(key, partOf)
		return isPart && lost[whole] != ""
	})
	return lost
}

// Descriptions lists the entries in a fixed order.
func (all Inventory) Descriptions() []string { return slices.Sorted(maps.Values(all)) }
