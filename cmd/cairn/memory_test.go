package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"cairn/internal/command/documents"
	"cairn/internal/project/tokens"
)

func runIn(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), isolatedEnv(dir)...)
	out, err := cmd.Output()
	if err != nil {
		t.Errorf("%s %q: %v", program, args, err)
	}
	return string(out)
}

// The full size starts 1,600 processes, so it runs only when CAIRN_STRESS is set.
func TestManyWritersAllLandOnce(t *testing.T) {
	writers, each := 16, 5
	if os.Getenv("CAIRN_STRESS") != "" {
		each = 100
	}
	dir := t.TempDir()
	var wait sync.WaitGroup
	for w := range writers {
		wait.Go(func() {
			for n := range each {
				runIn(t, dir, "cairn", "--root", ".", "decide", fmt.Sprintf("Choice %d of %d", n, w))
			}
		})
	}
	wait.Wait()
	var got struct {
		Decisions []struct {
			ID, Title string
			Number    int
		}
	}
	if err := json.Unmarshal([]byte(runIn(t, dir, "cairn", "--root", ".", "decisions", "--json")), &got); err != nil {
		t.Fatal(err)
	}
	distinct := map[any]bool{}
	for _, d := range got.Decisions {
		distinct[d.ID], distinct[d.Title], distinct[d.Number] = true, true, true
	}
	if want := writers * each; len(got.Decisions) != want || len(distinct) != 3*want {
		t.Errorf("%d decisions with %d distinct ids, titles and numbers; want %d", len(got.Decisions), len(distinct),
			want)
	}
}

func TestResumeStaysInBudgetWithAThousandRecords(t *testing.T) {
	dir := t.TempDir()
	log, tasks := "# Log\n", "# Progress\n## Pending Tasks\n"
	for n := range 1000 {
		log += fmt.Sprintf("## Decision %d: Choice %[1]d\n**Rationale:** Reason\n", n+1)
		tasks += fmt.Sprintf("- Task %d\n", n)
	}
	for name, text := range map[string]string{
		"decisions/decisions-log.md": log, "progress/progress-summary.md": tasks,
	} {
		file := filepath.Join(dir, ".workspace", name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755),
			os.WriteFile(file, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	runIn(t, dir, "cairn", "--root", ".", "handoff", "--to", "qa", "--notes",
		strings.Repeat("Look at the cache. ", 2000))
	for _, budget := range []int{100, 300, 2000} {
		args := []string{"--root", ".", "resume", "--budget", fmt.Sprint(budget)}
		text := runIn(t, dir, "cairn", args...)
		if tokens.Estimate(text) > budget || !strings.HasPrefix(text, "handoff") ||
			!strings.Contains(text, "left out") {
			t.Errorf("budget %d gave:\n%s", budget, text)
		}
		var got struct {
			Decisions []struct{ Title string }
			Omitted   map[string]int
		}
		if err := json.Unmarshal([]byte(runIn(t, dir, "cairn", append(args, "--json")...)), &got); err != nil {
			t.Fatal(err)
		}
		if len(got.Decisions)+got.Omitted["decisions"] != 1000 ||
			budget > 100 && got.Decisions[0].Title != "Choice 1000" {
			t.Errorf("budget %d gave %+v", budget, got)
		}
	}
}

func TestMergeDriverFallsBackToGitWithoutCairn(t *testing.T) {
	dir := t.TempDir()
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	runIn(t, dir, "git", "init", "-q", "-b", "main")
	write(".gitattributes", "*.md merge=cairn\n")
	for _, side := range []string{"base", "theirs", "ours"} {
		if side != "base" {
			runIn(t, dir, "git", "checkout", "-q", "-b", side, "main")
		}
		write("log.md", "## Decision 1: A\n**ID:** d-1\n**Rationale:** "+side+"\n")
		runIn(t, dir, "git", "add", "-A")
		runIn(t, dir, "git", "commit", "-qm", side)
	}
	for _, program := range []string{"cairn", "cairn-that-is-absent"} {
		runIn(t, dir, "git", "config", "merge.cairn.driver",
			strings.Replace(documents.MergeDriver, "cairn", program, 1))
		merge := exec.Command("git", "merge", "theirs")
		merge.Dir, merge.Env = dir, append(os.Environ(), isolatedEnv(dir)...)
		err := merge.Run()
		got, _ := os.ReadFile(filepath.Join(dir, "log.md"))
		if want := "## Decision 1: A\n**ID:** d-1\n<<<<<<< ours\n**Rationale:** ours\n=======\n**Rationale:** " +
			"theirs\n>>>>>>> theirs\n"; err == nil || string(got) != want {
			t.Errorf("%s: error %v, text:\n%s", program, err, got)
		}
		runIn(t, dir, "git", "merge", "--abort")
	}
}
