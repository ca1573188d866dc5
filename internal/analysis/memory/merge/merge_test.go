package merge

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"cairn/internal/analysis/memory/document"
	"cairn/internal/analysis/memory/md"
	"cairn/internal/base/testenv"
)

func TestMain(m *testing.M) {
	testenv.Property()
	m.Run()
}

// edit adds and deletes entries at random, and keeps the set of those that should survive a merge.
func edit(t *rapid.T, from []byte, side string, alive map[string]bool) []byte {
	doc := md.Parse(from)
	for i, action := range rapid.SliceOfN(rapid.IntRange(0, 4), 0, 6).Draw(t, side) {
		name := fmt.Sprint(side, i)
		list := rapid.SampledFrom([]*document.List{document.Pending, document.Blockers, document.Notes}).Draw(t, "list")
		decisions, texts := document.ReadDecisions(doc), list.Texts(doc)
		switch {
		case action == 0 && len(decisions) > 0:
			d := rapid.SampledFrom(decisions).Draw(t, "decision")
			doc.Take(map[*md.Section]bool{d.Sections[0]: true})
			delete(alive, d.Title)
		case action == 1 && len(texts) > 0:
			text := rapid.SampledFrom(texts).Draw(t, "entry")
			list.Remove(doc, func(e md.Entry) bool { return e.Text == text })
			delete(alive, text)
		case action == 2:
			document.AddDecision(doc, document.Decision{
				ID: "d-" + name, Number: 7, Title: name, Rationale: "Shared\nlines",
			})
			alive[name] = true
		default:
			list.Add(doc, name+"\n## more", "")
			alive[name+"\n## more"] = true
		}
	}
	return doc.Bytes()
}

func checkEntries(t *rapid.T, merged []byte, alive map[string]bool) {
	doc := md.Parse(merged)
	got := slices.Concat(document.Pending.Texts(doc), document.Blockers.Texts(doc), document.Notes.Texts(doc))
	for _, d := range document.ReadDecisions(doc) {
		if got = append(got, d.Title); d.Rationale != "Shared\nlines" || d.ID != "d-"+d.Title {
			t.Fatalf("%s is not whole in:\n%s", d.Title, merged)
		}
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(maps.Keys(alive))) {
		t.Fatalf("entries %q, want %v, in:\n%s", got, alive, merged)
	}
}

func sides(t *rapid.T) (base, ours, theirs []byte, alive map[string]bool) {
	alive = map[string]bool{}
	base = edit(t, []byte(document.Progress.Template+"\n## Session Notes\nNo session notes available\n"), "base", alive)
	return base, edit(t, base, "ours", alive), edit(t, base, "theirs", alive), alive
}

func TestMergeLosesNoEntryAndRevivesNone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		base, ours, theirs, alive := sides(t)
		merged, conflicts := Merge(base, ours, theirs, Strict)
		if len(conflicts) > 0 {
			t.Fatalf("conflicts %+v", conflicts)
		}
		checkEntries(t, merged, alive)
	})
}

func TestResolveReadsGitsOwnConflicts(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		base, ours, theirs, alive := sides(t)
		for name, text := range map[string][]byte{"base": base, "ours": ours, "theirs": theirs} {
			if err := os.WriteFile(filepath.Join(dir, name), text, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		git := exec.Command("git", "merge-file", "-p",
			rapid.SampledFrom([]string{"--no-diff3", "--diff3"}).Draw(t, "style"), "ours", "base", "theirs")
		git.Dir = dir
		marked, _ := git.Output()
		if split, ok := Split(marked); ok {
			resolved, _ := split.Resolve(Sides{ours, theirs, base})
			checkEntries(t, resolved, alive)
		}
	})
}

// Git leaves the lines that the two entries share outside the markers.
func TestResolveRebuildsEntriesFromTheMarkersAlone(t *testing.T) {
	split, _ := Split([]byte("# Log\n\n<<<<<<< HEAD\n## Decision 1: A\n=======\n## Decision 1: B\n>>>>>>> side\n" +
		"**Rationale:** Same\n" +
		"<<<<<<< HEAD\n**ID:** a\n=======\n**ID:** b\n>>>>>>> side\n"))
	got, _ := split.Resolve(Sides{})
	if string(got) != "# Log\n\n## Decision 1: A\n**Rationale:** Same\n**ID:** a\n\n## Decision 1: B\n"+
		"**Rationale:** Same\n**ID:** b\n" {
		t.Errorf("got:\n%s", got)
	}
}

func TestFilesThatBothSidesMadeKeepTheOnlyStory(t *testing.T) {
	ours, theirs := md.Parse([]byte(document.Progress.Template)), md.Parse([]byte(document.Progress.Template))
	document.SetStory(ours, "A")
	document.Pending.Add(theirs, "Task", "")
	document.Touch(theirs, "2025-01-02")
	merged, conflicts := Merge(nil, ours.Bytes(), theirs.Bytes(), Mark)
	if got := document.ReadTasks(md.Parse(merged)); got.Story != "A" || len(got.Pending) != 1 || conflicts != nil {
		t.Errorf("%+v gave:\n%s", conflicts, merged)
	}
}

func TestConfirmingOnBothSidesIsNoConflict(t *testing.T) {
	entry := func(n string) []byte {
		return []byte("## Decision 1: A\n**ID:** d-1\n**Cites:**\n- `a.go` @" + n + "/" + n +
			"\n**Confirmed:** 2025-01-0" + n + "\n")
	}
	if _, conflicts := Merge(entry("1"), entry("2"), entry("3"), Mark); conflicts != nil {
		t.Errorf("conflicts %+v", conflicts)
	}
}

func TestKeepBothKeepsBothValues(t *testing.T) {
	entry := func(why string) []byte { return []byte("## Decision 1: A\n**ID:** d-1\n**Rationale:** " + why + "\n") }
	merged, conflicts := Merge(entry("old"), entry("ours"), entry("theirs"), KeepBoth)
	if len(conflicts) != 1 ||
		!strings.HasSuffix(string(merged), "**Rationale:** ours\n**Rationale (other side):** theirs\n") {
		t.Errorf("%+v gave:\n%s", conflicts, merged)
	}
}

func FuzzReaders(f *testing.F) {
	f.Add([]byte("# T\n<<<<<<< a\n## Decision 1: A\n**Cites:** \"a\"#\"b\" @1/2, c\n=======\n## Notes\n- [x] a\n" +
		">>>>>>> b\n**Date:** 1/2/2024 3:04 pm\n"))
	f.Add([]byte("---\nstatus: x\n---\n# Agent Handoff: a → b\n## Quality Assessment - 2024-01-02\n" +
		"**Overall:** 9/10\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if split, ok := Split(data); ok {
			data, _ = split.Resolve(Sides{})
		}
		doc := md.Parse(data)
		document.ReadWhole(data)
		document.ReadHandoff(data)
		document.Follow(md.Parse(data), document.ReadStory(data), func(string) bool { return true })
		document.Trend(document.ReadAssessments(doc))
		document.ReadContext(doc)
		before := len(document.ReadDecisions(doc))
		document.AddDecision(doc, document.Decision{ID: "d-new", Title: "New"})
		if after := document.ReadDecisions(md.Parse(doc.Bytes())); len(after) != before+1 ||
			after[before].Title != "New" {
			t.Fatalf("the new decision is lost in %q", doc.Bytes())
		}
	})
}

// branch is a line of commits to one document, and the state that each entry should be in.
type branch struct {
	versions [][]byte
	// stage counts the steps of each entry's life: 1 is open, and 2 is finished.
	stage map[string]int
}

// work commits one change: a new task, blocker, next step or decision, or the end of one.
func (b *branch) work(t *rapid.T, base []byte, name string) {
	doc := md.Parse(append([][]byte{base}, b.versions...)[len(b.versions)])
	if known := slices.Sorted(maps.Keys(b.stage)); len(known) > 0 && rapid.Bool().Draw(t, "finish") {
		name = rapid.SampledFrom(known).Draw(t, "entry")
	}
	list := map[byte]*document.List{'p': document.Pending, 'b': document.Blockers, 'n': document.NextSteps}[name[0]]
	switch opening := b.stage[name] == 0; {
	case list == nil && opening:
		document.AddDecision(doc, document.Decision{ID: name, Title: name, Status: document.Active})
	case list == nil:
		d, _ := document.WithID(doc, name)
		d.SetStatus(document.Deprecated, "")
	case opening:
		list.Add(doc, name, "")
	case list == document.Pending:
		document.Complete(doc, name)
	default:
		list.Remove(doc, func(e md.Entry) bool { return e.Text == name })
	}
	b.stage[name] = min(b.stage[name]+1, 2)
	b.versions = append(b.versions, doc.Bytes())
}

// squash commits the other branch's work, and leaves the merge base where it was.
func (b *branch) squash(t *rapid.T, base []byte, other *branch) {
	tip := func(b *branch) []byte { return append([][]byte{base}, b.versions...)[len(b.versions)] }
	merged, conflicts := Merge(Advance(base, b.versions, other.versions), tip(b), tip(other), Mark)
	b.versions = append(b.versions, merged)
	var want []string
	for name, stage := range other.stage {
		b.stage[name] = max(b.stage[name], stage)
	}
	for name, stage := range b.stage {
		if stage == 1 {
			want = append(want, name)
		}
	}
	doc := md.Parse(merged)
	open := slices.Concat(document.Pending.Texts(doc), document.Blockers.Texts(doc), document.NextSteps.Texts(doc))
	for _, d := range document.ReadDecisions(doc) {
		if !d.Retired() {
			open = append(open, d.ID)
		}
	}
	if slices.Sort(want); len(conflicts) > 0 || !slices.Equal(slices.Sorted(slices.Values(open)), want) {
		t.Fatalf("open entries %q, want %q; conflicts %+v, in:\n%s", open, want, conflicts, merged)
	}
}

func TestRepeatedSquashesReviveNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		base := []byte(document.Progress.Template + "\n## Next Steps\n- No next steps defined yet\n")
		kinds := []string{"pending", "blocker", "next"}
		if rapid.Bool().Draw(t, "log") {
			base = []byte(document.Decisions.Template)
			kinds = []string{"d-"}
		}
		main := &branch{stage: map[string]int{}}
		feature := &branch{stage: map[string]int{}}
		for i, action := range rapid.SliceOfN(rapid.IntRange(0, 3), 0, 14).Draw(t, "actions") {
			name := fmt.Sprint(rapid.SampledFrom(kinds).Draw(t, "kind"), i)
			switch action {
			case 0:
				main.squash(t, base, feature)
			case 1:
				main.work(t, base, name)
			default:
				feature.work(t, base, name)
			}
		}
		main.squash(t, base, feature)
	})
}
