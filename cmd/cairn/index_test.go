package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// project is a git repository of generated Python files, with a home folder of its own.
type project struct {
	t         *testing.T
	dir, home string
}

func newProject(t *testing.T, files int) project {
	p := project{t, t.TempDir(), t.TempDir()}
	for i := range files {
		p.write(fmt.Sprintf("pkg%d/module%d.py", i%20, i),
			strings.Repeat(fmt.Sprintf("def handler_%d(request):\n    return request.field_%d\n", i, i), 10))
	}
	if out, err := p.command("git", "init", "-q").CombinedOutput(); err != nil {
		t.Fatalf("git init: %v: %s", err, out)
	}
	return p
}

func (p project) write(name, text string) {
	file := filepath.Join(p.dir, name)
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		p.t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
		p.t.Fatal(err)
	}
}

func (p project) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = p.dir, append(os.Environ(), isolatedEnv(p.home)...)
	return cmd
}

func (p project) cairn(args ...string) string {
	out, err := p.command("cairn", args...).CombinedOutput()
	if err != nil {
		p.t.Errorf("cairn %s: %v: %s", strings.Join(args, " "), err, out)
	}
	return string(out)
}

func (p project) database() string { return filepath.Join(p.dir, ".cache", "context.db") }

func TestSixteenProcessesStartOnNoDatabase(t *testing.T) {
	const files = 400
	p := newProject(t, files)
	added := make([]int, 16)
	var agents sync.WaitGroup
	for i := range added {
		agents.Go(func() {
			if i%2 == 0 {
				if out := p.cairn("context", "handler_7"); !strings.Contains(out, "1. pkg7/module7.py") {
					t.Errorf("wrong answer:\n%s", out)
				}
				return
			}
			var answer struct{ Added int }
			if out := p.cairn("sync", "--json"); json.Unmarshal([]byte(out), &answer) != nil {
				t.Errorf("not JSON: %s", out)
			}
			added[i] = answer.Added
		})
	}
	agents.Wait()
	// Documents are numbered as they are parsed, so a second parse of any file would show here.
	if rows, err := queryRows(p.database(), "SELECT count(*), max(doc) FROM docs"); rows != fmt.Sprintf("%d|%d\n",
		files, files) {
		t.Errorf("documents and their last number: %q, %v; added %v", rows, err, added)
	}
	if info, err := os.Stat(p.database() + "-wal"); err == nil && info.Size() > 8<<20 {
		t.Errorf("the write-ahead log holds %d bytes", info.Size())
	}
}

func TestSyncThatWasKilledIsFinished(t *testing.T) {
	const files = 1500
	p := newProject(t, files)
	cmd := p.command("cairn", "init")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	// The tree is committed before any file is parsed.
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		if info, err := os.Stat(p.database() + "-wal"); err == nil && info.Size() > 200<<10 {
			break
		}
	}
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
	if out := p.cairn("context", "handler_1499"); !strings.Contains(out, "1. pkg19/module1499.py") ||
		strings.Contains(out, "damaged") {
		t.Errorf("wrong answer:\n%s", out)
	}
	if rows, err := queryRows(p.database(), "SELECT count(*) FROM code_summary"); rows != fmt.Sprintln(10*files) {
		t.Errorf("symbols: %q, %v", rows, err)
	}
}

func TestEditThatKeepsSizeAndModTimeIsSeen(t *testing.T) {
	p := newProject(t, 1)
	then := time.Now().Add(-time.Hour)
	for i, name := range []string{"first", "other", "third", "again"} {
		p.write("a.py", "def "+name+"(): pass\n")
		if err := os.Chtimes(filepath.Join(p.dir, "a.py"), then, then); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Duration(i%2) * 60 * time.Millisecond) // Both with a stamp that is trusted, and without.
		if out := p.cairn("outline", "a.py"); !strings.Contains(out, name) {
			t.Errorf("after writing %s: %s", name, out)
		}
	}
}
