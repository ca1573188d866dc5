package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"
)

// Each page's examples run in order on a project of their own. Exit code 3 is a verdict, not a failure.
func TestExamplesInTheDocsRun(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	for _, page := range append(pages, "../../README.md") {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(page)
			if err != nil {
				t.Fatal(err)
			}
			p, fenced := newShop(t), false
			p.write("store.py", "def save(): pass\n")
			p.write("CLAUDE.md", "# Shop\n")
			p.write("page.ts", "function AddItem() { fetch('/api/v1/items', {method: 'POST'}) }\n")
			p.write("items.py", "@app.post('/api/v1/items')\ndef create_item(): pass\n")
			for line := range strings.Lines(string(text)) {
				fenced = fenced != strings.HasPrefix(line, "```")
				line = strings.Replace(strings.TrimPrefix(line, "$ "), "go run ./cmd/cairn ", "cairn ", 1)
				// These would need a worktree of that very name, and the network.
				cannotRun := strings.Contains(line, "wt-") || strings.HasPrefix(line, "cairn model add")
				if fenced && strings.HasPrefix(line, "cairn ") && !cannotRun {
					p.runExample(line)
				}
			}
		})
	}
}

// A YAML example is a workflow, a .cairn.yml, or GitHub's own, which starts with "on".
func TestSettingsInTheDocsAreAccepted(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	for _, page := range pages {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, block := range strings.Split(string(text), "```yaml\n")[1:] {
			example, _, _ := strings.Cut(block, "```")
			switch p := newShop(t); {
			case strings.Contains(example, "\nsteps:"):
				p.write("workflow.yml", example)
				p.cairn("cook", "workflow.yml", "--dry-run", "--agent-command", "git")
			case !strings.HasPrefix(example, "on:"):
				p.write(".cairn.yml", example)
				p.cairn("sync")
			}
		}
	}
}

func (p project) runExample(line string) {
	line, _, _ = strings.Cut(line, " #")
	args, err := shellquote.Split(line)
	if err != nil {
		p.t.Fatalf("%s: %v", line, err)
	}
	if args[1] == "cook" {
		args = append(args, "--dry-run")
	}
	out, err := p.command("cairn", args[1:]...).CombinedOutput()
	if exit, _ := errors.AsType[*exec.ExitError](err); err != nil && (exit == nil || exit.ExitCode() != 3) {
		p.t.Errorf("%s: %v: %s", line, err, out)
	}
}
