//go:build unix

package setup

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestHookCommandIsSilentWithoutCairnAndSurvivesACrash(t *testing.T) {
	cat, err := exec.LookPath("cat")
	dir := t.TempDir()
	if err != nil || os.Symlink(cat, filepath.Join(dir, "cat")) != nil {
		t.Fatal("no cat")
	}
	for _, state := range []string{"absent", "crashing"} {
		cmd := exec.Command("sh", "-c", hookCommand)
		cmd.Env, cmd.Stdin = []string{"PATH=" + dir}, strings.NewReader("{}")
		if out, err := cmd.CombinedOutput(); err != nil || len(out) > 0 {
			t.Errorf("%s: %v, %q", state, err, out)
		}
		if err := os.WriteFile(filepath.Join(dir, "cairn"), []byte("#!/bin/sh\nexit 2\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
}
