//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestReadOnlyCheckoutKeepsItsIndexInTheCacheFolder(t *testing.T) {
	p := newProject(t, 3)
	program, _ := exec.LookPath("cairn")
	binary, err := os.ReadFile(program)
	if err != nil {
		t.Fatal(err)
	}
	copied := filepath.Join(p.home, "cairn")
	if err := os.WriteFile(copied, binary, 0o755); err != nil {
		t.Fatal(err)
	}
	for dir, mode := range map[string]os.FileMode{filepath.Dir(p.dir): 0o755, p.dir: 0o555, p.home: 0o777} {
		if err := os.Chmod(dir, mode); err != nil {
			t.Fatal(err)
		}
	}
	t.Cleanup(func() { _ = os.Chmod(p.dir, 0o755) })
	cmd := p.command(copied, "context", "handler_2")
	if os.Geteuid() == 0 { // Permissions do not bind root.
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	}
	out, err := cmd.CombinedOutput()
	if err != nil || !strings.Contains(string(out), "1. pkg2/module2.py") ||
		!strings.Contains(string(out), "the index is kept in "+p.home) {
		t.Errorf("%v:\n%s", err, out)
	}
	if _, err := os.Stat(filepath.Dir(p.database())); err == nil {
		t.Error("the checkout was written to")
	}
}

func TestWriteThatFailsIsOneLineAndTheNextRunRecovers(t *testing.T) {
	p := newProject(t, 600)
	out, err := p.command("sh", "-c", "ulimit -f 600; exec cairn sync").CombinedOutput()
	if err == nil || strings.Count(string(out), "\n") != 1 || !strings.Contains(string(out), "free space") {
		t.Errorf("%v:\n%s", err, out)
	}
	if out := p.cairn("context", "handler_599"); !strings.Contains(out, "1. pkg19/module599.py") {
		t.Errorf("wrong answer:\n%s", out)
	}
}

func TestWithoutGitOnPath(t *testing.T) {
	p := newProject(t, 2)
	p.write("node_modules/x/handler.py", "def handler_1(): pass\n")
	cmd := p.command("cairn", "context", "handler_1")
	cmd.Env = append(cmd.Env, "PATH=")
	out, err := cmd.CombinedOutput()
	if text := string(out); err != nil || !strings.Contains(text, "1. pkg1/module1.py") ||
		!strings.Contains(text, "install git") || strings.Contains(text, "node_modules") {
		t.Errorf("%v:\n%s", err, out)
	}
}
