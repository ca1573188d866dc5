package safefile

import (
	"context"
	"errors"
	"os"
	"runtime"
	"slices"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestFailedWriteLeavesOldOrNewContent(t *testing.T) {
	order := []Step{Create, Fill, Sync, Rename, SyncFolder}
	for i, failing := range order {
		root := At(t.TempDir())
		must(t, root.Write("a/b.md", []byte("old")))
		full := errors.New("disk full")
		var seen []Step
		root.Before = func(step Step, _ string) error {
			if seen = append(seen, step); step == failing {
				return full
			}
			return nil
		}
		if err := root.Write("a/b.md", []byte("new")); !errors.Is(err, full) {
			t.Errorf("%s: error %v", failing, err)
		}
		want := "old"
		if failing == SyncFolder {
			want = "new"
		}
		files, err := root.ReadTree("a", func(string) bool { return true })
		must(t, err)
		if len(files) != 1 || string(files[0].Data) != want || !slices.Equal(seen, order[:i+1]) {
			t.Errorf("%s: files %q after steps %v", failing, files, seen)
		}
	}
}

func TestLinksAndParentsAreRefused(t *testing.T) {
	root, outside := At(t.TempDir()), At(t.TempDir())
	must(t, outside.Write("f", []byte("kept")))
	must(t, root.Write(".git/config", []byte("kept")))
	if os.Symlink(outside.Dir, root.Path("out")) != nil {
		t.Skip("this system makes no links")
	}
	must(t, os.Symlink(".git/config", root.Path("in")))
	for _, name := range []string{"out/f", "out/new/f", "in", "../f", ".git", outside.Path("f")} {
		_, readErr := root.Read(name)
		_, lockErr := root.Lock(t.Context(), name)
		for _, err := range []error{readErr, lockErr, root.Write(name, nil)} {
			if !errors.Is(err, ErrUnsafe) {
				t.Errorf("%s: error %v", name, err)
			}
		}
	}
}

func TestWriteKeepsPermissions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no permission bits")
	}
	root := At(t.TempDir())
	must(t, os.WriteFile(root.Path("f"), nil, 0o600))
	must(t, root.Write("f", []byte("x")))
	if info, _ := root.Stat("f"); info.Mode().Perm() != 0o600 {
		t.Errorf("mode %v", info.Mode())
	}
}

func TestLockExcludesUntilFreed(t *testing.T) {
	root := At(t.TempDir())
	unlock, err := root.Lock(t.Context(), "locks/l")
	must(t, err)
	short, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if _, err := root.Lock(short, "locks/l"); !errors.Is(err, ErrBusy) {
		t.Fatalf("second lock: %v", err)
	}
	unlock()
	unlock, err = root.Lock(short, "locks/l")
	must(t, err)
	unlock()
}

func TestIgnoreKeepsExistingRules(t *testing.T) {
	root := At(t.TempDir())
	must(t, root.Ignore("d", "keep.yml"))
	must(t, root.Ignore("d"))
	if got, _ := root.Read("d/.gitignore"); string(got) != "*\n!keep.yml\n" {
		t.Errorf("rules %q", got)
	}
}
