package memory

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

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
		if strings.HasSuffix(name, ".gz") {
			data, _ = store.Unpack(bytes.NewReader(data)) // An archive that cannot be read holds nothing.
		}
		if sides, marked := merge.Split(data); marked {
			data, _ = sides.Resolve(merge.Sides{})
		}
		all.add(name, data)
	}
	return all
}

func (all Inventory) add(name string, data []byte) {
	if len(bytes.TrimSpace(data)) == 0 {
		return
	}
	doc := md.Parse(data)
	before := len(all)
	for _, s := range doc.Sections {
		if key, _ := document.Record(s); key != "" {
			all["record "+key] = fmt.Sprintf("%.80q", md.Printable(s.Title))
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

// Without returns the entries that another state lacks.
func (all Inventory) Without(other Inventory) Inventory {
	lost := maps.Clone(all)
	maps.DeleteFunc(lost, func(key, description string) bool {
		_, kept := other[key]
		return kept || description == ""
	})
	return lost
}

// Descriptions lists the entries in a fixed order.
func (all Inventory) Descriptions() []string { return slices.Sorted(maps.Values(all)) }
