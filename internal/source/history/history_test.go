package history

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"cairn/internal/base/git"
)

func run(t *testing.T, dir string, args ...string) {
	cmd := exec.Command(
		"git",
		append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("git %v: %v: %s", args, err, out)
	}
}

func commit(t *testing.T, dir, message string, files ...string) {
	for _, file := range files {
		if err := os.WriteFile(filepath.Join(dir, file), []byte(file+message), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	run(t, dir, "add", "-A")
	run(t, dir, "commit", "-qm", message)
}

func read(t *testing.T, dir string, old *Log) *Log {
	log, err := Read(t.Context(), dir, Key(t.Context(), git.Find(dir)), old)
	if err == nil {
		log, err = Decode(log.Encode())
	}
	if err != nil {
		t.Fatal(err)
	}
	return log
}

func TestHistoryFollowsRenamesAndIsReadIncrementally(t *testing.T) {
	dir := t.TempDir()
	run(t, dir, "init", "-q")
	if log := read(t, dir, &Log{}); len(log.Commits) != 0 {
		t.Errorf("an empty repository has %d commits", len(log.Commits))
	}
	commit(t, dir, "Add both", "old name", "b")
	commit(t, dir, "Fix a crash", "old name", "b")
	early := read(t, dir, &Log{})
	run(t, dir, "mv", "old name", "new")
	commit(t, dir, "Rename")
	commit(t, dir, "Add another", "new", "c")
	run(t, dir, "pack-refs", "--all")

	log := read(t, dir, early)
	if !bytes.Equal(log.Encode(), read(t, dir, &Log{}).Encode()) {
		t.Error("the incremental log differs from a new one")
	}
	if got := fmt.Sprint(log.Activity(0),
		log.Partners([]string{"new"})); got != "map[b:{2 1} c:{1 0} new:{3 1}] [{b new 2 3}]" {
		t.Error(got)
	}

	shallow := t.TempDir()
	run(t, shallow, "clone", "-q", "--depth=1", "--no-local", dir, ".")
	cut := read(t, shallow, &Log{})
	run(t, shallow, "fetch", "-q", "--unshallow")
	if deep := read(t, shallow, cut); len(cut.Commits) != 1 || !bytes.Equal(deep.Encode(), log.Encode()) {
		t.Errorf("a shallow clone has %d commits, and %d once deepened", len(cut.Commits), len(deep.Commits))
	}
}

func FuzzParseAndDecode(f *testing.F) {
	f.Add("\x01abc 12 Fix it\nbody\x00\nM\x00a\x00R100\x00b\x00c")
	f.Fuzz(func(t *testing.T, text string) {
		for _, r := range parse(strings.Split(text, "\x00")) {
			if len(r.renames)%2 != 0 || len(r.changed) > BulkSize {
				t.Errorf("%+v", r)
			}
		}
		if log, err := Decode([]byte(text)); err == nil && len(log.Activity(0)) > len(log.Paths) {
			t.Error("more files than paths")
		}
	})
}
