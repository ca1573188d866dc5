//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"
)

// The script logs each call, hangs on the call that it is told to, and otherwise edits a file.
const hangingStep = `echo $1 >> "$HOME/calls"
if [ "$(wc -l < "$HOME/calls")" -eq "$HANG_AT" ]; then
  echo $$ > "$HOME/pid.new"; mv "$HOME/pid.new" "$HOME/pid"; exec sleep 60
fi
case $1 in one|two) echo "$1 $PRODIGY_ITERATION" >> work.txt;; esac
`

const hangingWorkflow = `setup: sh "$HOME/step.sh" setup
verify: sh "$HOME/step.sh" verify
steps:
  - shell: sh "$HOME/step.sh" one
  - command: edit
`

func waitFor(t *testing.T, what string, done func() bool) {
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func TestCookResumesAfterAKillAtEveryStep(t *testing.T) {
	calls := []string{"setup", "verify", "one", "two", "verify", "one", "two", "verify"}
	for at := range calls {
		for _, worktree := range []bool{false, true} {
			t.Run(fmt.Sprintf("%d-%s/worktree=%v", at+1, calls[at], worktree), func(t *testing.T) {
				t.Parallel()
				signal := syscall.SIGKILL
				if at == 3 && worktree || at == 2 && !worktree {
					signal = syscall.SIGINT
				}
				again := at // Setup and the first verify are one checkpoint.
				if at == 1 {
					again = 0
				}
				killAndResume(t, at+1, worktree, signal,
					strings.Join(calls[:at+1], " ")+" "+strings.Join(calls[again:], " "))
			})
		}
	}
}

func killAndResume(t *testing.T, at int, worktree bool, signal syscall.Signal, wantCalls string) {
	p := newProject(t, 1)
	inHome := func(name string) string { return filepath.Join(p.home, name) }
	for name, text := range map[string]string{
		"step.sh": fmt.Sprintf("HANG_AT=%d\n%s", at, hangingStep), "flow.yml": hangingWorkflow,
	} {
		if err := os.WriteFile(inHome(name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if out, err := p.command("sh", "-c", "git add -A && git commit -qm start").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	cmd := p.command("cairn", "cook", inHome("flow.yml"), "-y", "-n", "2", fmt.Sprint("--worktree=", worktree),
		"--agent-command", "sh "+inHome("step.sh")+" two")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	var pid []byte
	waitFor(t, "the step", func() bool { pid, _ = os.ReadFile(inHome("pid")); return pid != nil })
	_ = cmd.Process.Signal(signal)
	if cmd.Wait() == nil {
		t.Error("the stopped run reported success")
	}
	waitFor(t, "the step to die with the run", func() bool {
		state, _ := p.command("ps", "-o", "stat=", "-p", strings.TrimSpace(string(pid))).Output()
		return len(state) == 0 || state[0] == 'Z'
	})

	listed := regexp.MustCompile(`cairn cook --resume (\S+)`).FindStringSubmatch(p.cairn("resume"))
	if listed == nil {
		t.Fatal("resume does not list the run")
	}
	if out := p.cairn("cook", "--resume", listed[1], "-y"); !strings.Contains(out, "2 iterations, 2 kept") {
		t.Errorf("resumed: %s", out)
	}
	branch := "HEAD"
	if worktree {
		branch = "prodigy/" + listed[1]
	}
	work, _ := p.command("git", "show", branch+":work.txt").Output()
	made, _ := os.ReadFile(inHome("calls"))
	if got := strings.Join(strings.Fields(string(made)), " "); got != wantCalls ||
		string(work) != "one 1\ntwo 1\none 2\ntwo 2\n" {
		t.Errorf("calls %q, want %q; committed %q", got, wantCalls, work)
	}
}
