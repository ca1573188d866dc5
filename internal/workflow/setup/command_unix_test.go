//go:build unix

package setup

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"cairn/internal/base/testenv"
)

// runHook runs a line with next to nothing on PATH, and a script as cairn if there is one.
func runHook(t *testing.T, script string, shell ...string) (string, error) {
	dir := t.TempDir()
	for _, name := range []string{"cat", "dirname"} { // Some systems start PowerShell from a script.
		if err := os.Symlink(testenv.Program(t, name), filepath.Join(dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	if script != "" {
		if err := os.WriteFile(filepath.Join(dir, "cairn"), []byte("#!/bin/sh\n"+script), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.Command(shell[0], shell[1:]...)
	cmd.Env = []string{
		"PATH=" + dir, "HOME=" + t.TempDir(), "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off",
		"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1",
	}
	cmd.Stdin = strings.NewReader("event")
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

func checkHookLine(t *testing.T, shell ...string) {
	for script, want := range map[string]string{"": "", "exit 2": "", `echo "$1 $(cat)"`: "hook event"} {
		if out, err := runHook(t, script, shell...); err != nil || out != want {
			t.Errorf("%v with the program %q: %v, %q", shell, script, err, out)
		}
	}
}

func TestHookLinesInSh(t *testing.T) {
	checkHookLine(t, "sh", "-c", posixHook)
	checkHookLine(t, "sh", "-c", portableHook)
}

func TestHookLinesInPowerShell(t *testing.T) {
	pwsh := testenv.Program(t, "pwsh")
	asOnWindows := func(line string) []string {
		return []string{pwsh, "-NoProfile", "-Command", strings.ReplaceAll(line, "/dev/null", "/no/such/folder/null")}
	}
	checkHookLine(t, asOnWindows(powerShellHook)...)
	checkHookLine(t, asOnWindows(portableHook)...)
	if _, err := runHook(t, "", asOnWindows(posixHook)...); err == nil {
		t.Error("the line for sh passed, so this test cannot tell the two apart")
	}
}
