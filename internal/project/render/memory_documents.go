package render

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"cairn/internal/analysis/memory"
	"cairn/internal/analysis/memory/merge"
	"cairn/internal/analysis/memory/store"
)

// Held is the refusal to write a document that another writer has leased. It is both an error, since
// any write may meet it, and a blocked answer.
type Held struct {
	store.Lease
	Message string `json:"message"`
}

func (a *Held) Error() string { return a.Message }

// Text implements Answer.
func (a *Held) Text() string { return entry("blocked: ", a.Message) }

// Blocked implements Verdict.
func (*Held) Blocked() bool { return true }

// Content is the text of a document, or of the whole memory.
type Content memory.Content

// Text implements Answer.
func (a Content) Text() string { return Visible(a.Content) }

func conflictsText(conflicts []merge.Conflict, ours, theirs string) (text string) {
	for _, c := range conflicts {
		text += entry("conflict: ", strings.TrimSpace(c.Section+" "+c.Field))
		if c.Ours+c.Theirs != "" {
			text += entry("  "+ours+": ", cmp.Or(c.Ours, "(deleted)")) + entry("  "+theirs+": ", cmp.Or(c.Theirs, "(deleted)"))
		}
	}
	return text
}

// Written is the answer of a write of a whole document.
type Written memory.Written

// Text implements Answer.
func (a Written) Text() string {
	switch {
	case a.Blocked():
		return conflictsText(a.Conflicts, "stored", "yours") + "nothing was written; show the document again, and edit from hash " + a.Hash + "\n"
	case a.Merged:
		return "merged with newer changes; hash " + a.Hash + "\n"
	}
	return "written; hash " + a.Hash + "\n"
}

// Blocked implements Verdict.
func (a Written) Blocked() bool { return len(a.Conflicts) > 0 }

// Merged is the answer of the merge driver, which is silent when all went well.
type Merged struct {
	Path      string           `json:"path"`
	Conflicts []merge.Conflict `json:"conflicts"`
}

// Text implements Answer.
func (a Merged) Text() string { return conflictsText(a.Conflicts, "ours", "theirs") }

// Blocked implements Verdict.
func (a Merged) Blocked() bool { return len(a.Conflicts) > 0 }

// Versions lists a document's versions, newest first. Hash is set after a rollback.
type Versions struct {
	Hash     string          `json:"hash,omitempty"`
	Versions []store.Version `json:"versions"`
}

// Text implements Answer.
func (a Versions) Text() (text string) {
	if a.Hash != "" {
		return "rolled back; hash " + a.Hash + "\n"
	}
	for _, v := range a.Versions {
		text += entry("", v.ID+" "+v.Agent)
	}
	return cmp.Or(text, "no versions\n")
}

// Lease is a document's lease; Holder and Expires are nil when there is none.
type Lease struct {
	Document string  `json:"document"`
	Holder   *string `json:"holder"`
	Expires  *string `json:"expires"`
}

// Text implements Answer.
func (a Lease) Text() string {
	if a.Holder == nil {
		return entry("", a.Document+" is not locked")
	}
	return entry("", a.Document+" is locked by "+*a.Holder+" until "+*a.Expires)
}

// Archives names the archives that were made, or those that were restored with their count of entries.
type Archives struct {
	Archives []string `json:"archives"`
	Restored *int     `json:"restored,omitempty"`
}

// Text implements Answer.
func (a Archives) Text() string {
	if a.Restored != nil {
		return fmt.Sprintf("entries restored from %s: %d\n", Paths(a.Archives), *a.Restored)
	}
	return cmp.Or(entries("archived to ", a.Archives), "nothing to compact\n")
}

// MemoryStatus is the state of the memory's files.
type MemoryStatus memory.Status

// Text implements Answer.
func (a MemoryStatus) Text() (text string) {
	for _, d := range a.Documents {
		line := "not written yet"
		if d.Exists {
			line = fmt.Sprintf("%s of %s, %s", humanize.IBytes(uint64(d.Size)), humanize.IBytes(uint64(d.Threshold)), Count(d.Versions, "version"))
		}
		if d.Lock != nil {
			line += "; locked by " + d.Lock.Holder + " until " + d.Lock.Expires
		}
		if d.Damage != nil {
			line += fmt.Sprintf("; %s is %s: run `cairn memory repair`", Path(d.Path), *d.Damage)
		}
		text += entry(d.Name+": ", line)
	}
	return text + entries("archive: ", a.Archives)
}

// Repaired lists the documents that were mended.
type Repaired struct {
	Repaired []store.Repaired `json:"repaired"`
}

// Text implements Answer.
func (a Repaired) Text() (text string) {
	for _, r := range a.Repaired {
		text += fmt.Sprintf("%s was %s; rebuilt from: %s", Path(r.Path), r.Fault, r.Source)
		if r.Copy != "" {
			text += "; the old bytes are in " + Path(r.Copy)
		}
		text += "\n"
	}
	return cmp.Or(text, "nothing to repair\n")
}

// Cleaned counts what was removed.
type Cleaned struct {
	Removed store.Cleaned `json:"removed"`
}

// Text implements Answer.
func (a Cleaned) Text() string {
	r := a.Removed
	return fmt.Sprintf("removed %s, %s, %s and %s\n", Count(r.Versions, "old version"), Count(r.Locks, "expired lock"),
		Count(r.Sessions, "dead session"), Count(r.Temporary, "temporary file"))
}
