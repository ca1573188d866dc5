package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"cairn/internal/frontend/cli"
)

// newShop is a committed copy of a small TypeScript project.
func newShop(t *testing.T) project {
	p := newProject(t, 0)
	if err := os.CopyFS(p.dir, os.DirFS(filepath.Join("testdata", "shop"))); err != nil {
		t.Fatal(err)
	}
	for _, args := range [][]string{{"checkout", "-qb", "main"}, {"add", "-A"}, {"commit", "-qm", "start"}} {
		if out, err := p.command("git", args...).CombinedOutput(); err != nil {
			t.Fatalf("git %v: %v: %s", args, err, out)
		}
	}
	return p
}

// addStored copies in what an earlier version wrote. Those files are never regenerated.
func (p project) addStored(version string) {
	for _, folder := range []string{"workspace", "prodigy"} {
		if err := os.CopyFS(filepath.Join(p.dir, "."+folder),
			os.DirFS(filepath.Join("testdata", "stored", version, folder))); err != nil {
			p.t.Fatal(err)
		}
	}
}

func TestWhatVersionOneStoredOpensWhole(t *testing.T) {
	p := newShop(t)
	p.addStored("v1")
	for command, wanted := range map[string][]string{
		"decisions": {
			`"title":"Upload once"`, `"status":"superseded"`,
			`"rationale":"The gateway drops one in 50.\n## Not a heading"`, `"freshness":"fresh"`,
		},
		"decisions --archived":   {`"title":"Old rule"`, `"status":"deprecated"`},
		"note":                   {`"focus":"2.1 Uploads"`, `"Measure the gateway"`, "Résumé 运费"},
		"progress":               {`"completed":["Retry"],"pending":["Resume partial files"],"blockers":["No staging"]`},
		"quality":                {`"overall":"80"`, `"overall":"85"`, `"trend":"improving"`},
		"resume":                 {`"notes":"The retry test is flaky"`},
		"knowledge --type edges": {`"relation":"triggers"`, `"freshness":"fresh"`},
		"knowledge --type flows": {`"flow_name":"sign-up"`, `"freshness":"fresh"`},
		"phase status":           {`"slice":"S1"`, `"gates_passed":1`},
		"metrics --history":      {`"iteration":1`, `"iteration":2`, `"total_lines":11`, `"total_lines":12`},
	} {
		out := p.cairn(append(strings.Fields(command), "--json")...)
		for _, want := range wanted {
			if !strings.Contains(out, want) {
				t.Errorf("cairn %s lacks %s:\n%s", command, want, out)
			}
		}
	}
}

// tour calls every command that has a JSON form, in a state where its lists are not empty.
const tour = `init
sync
validate
stale-check
query --scope structure
query --scope meta
outline api.ts
context "retry failed uploads in send" --excerpts
context --module src
context --mode full-scan
symbol send
impact mail.ts
impact Disk.save package.json
deps
deps --list
decide "Use TLS" --cite api.ts
decisions
decisions confirm 3
decisions deprecate 4
note hello
progress
quality
handoff --to qa
resume
session start --session s
session list
session end --session s
knowledge --type edges
knowledge --type flows
knowledge --type flows --data '{"flow_name":"f","steps":[{"file":"api.ts","action":"a"}]}'
phase enter --slice S1 --phase execute
phase enter --slice S1 --phase deliver
phase gate --slice S1 --phase execute --result pass
phase reconcile --slice S1
phase status
phase status --slice S1
memory show progress
memory versions decisions
memory lock quality
memory unlock quality
memory search gateway
memory status
memory compact --threshold 1B
memory repair
memory clean
memory export
analyze context
health
health api.ts
metrics
metrics --history
check --all
report
cook --dry-run --agent-command git
cook -y -w -n 1 --agent-command "git tag --force seen"
worktree list
worktree clean
setup claude --dry-run
doctor
version`

// shapes adds the path of every key in a JSON value, and the sort of value that it holds.
func shapes(into map[string]bool, path string, value any, withValues bool) {
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			if key != "description" && key != "title" || !withValues {
				shapes(into, path+"."+key, inner, withValues)
			}
		}
	case []any:
		for _, inner := range value {
			shapes(into, path+"[]", inner, withValues)
		}
		into[path+" list"] = true
	case nil:
		into[path] = true
	default:
		if into[path] = true; withValues {
			into[fmt.Sprintf("%s = %v", path, value)] = true
		} else {
			into[fmt.Sprintf("%s %T", path, value)] = true
		}
	}
}

func commandLines(into map[string]bool, cmd *cobra.Command) {
	into["command "+cmd.CommandPath()] = true
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		into[strings.TrimSuffix(fmt.Sprintf("flag %s --%s %s -%s", cmd.CommandPath(), flag.Name, flag.Value.Type(),
			flag.Shorthand), " -")] = true
	})
	for _, inner := range cmd.Commands() {
		commandLines(into, inner)
	}
}

func (p project) jsonKeys(into map[string]bool) {
	for line := range strings.Lines(tour) {
		args, _ := shellquote.Split(line)
		out, _ := p.command("cairn", append(args, "--json")...).Output()
		var answer map[string]any
		if err := json.Unmarshal(out, &answer); err != nil || answer["status"] == "error" {
			p.t.Fatalf("cairn %s: %v: %s", line, err, out)
		}
		cmd, _, _ := cli.Commands().Find(args)
		shapes(into, "json "+cmd.CommandPath()+" ", answer, false)
	}
}

func (p project) toolSchemas(into map[string]bool) {
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil)
	session, err := client.Connect(p.t.Context(), &mcp.CommandTransport{Command: p.command("cairn", "mcp")}, nil)
	if err != nil {
		p.t.Fatal(err)
	}
	defer session.Close()
	for tool, err := range session.Tools(p.t.Context(), nil) {
		if err != nil {
			p.t.Fatal(err)
		}
		shapes(into, "tool "+tool.Name+" ", tool.InputSchema, true)
	}
}

// A line of the contract is never removed: programs were written against it.
func TestContractOnlyGrows(t *testing.T) {
	file, offered := filepath.Join("testdata", "contract.txt"), map[string]bool{}
	p := newShop(t)
	p.addStored("v1")
	p.write("a.ts", "import './b';\n")
	p.write("b.ts", "import './a';\n")
	p.write("store.ts", "export class Store { save() {} }\n")
	p.write("disk.ts", "import { Store } from './store';\nexport class Disk extends Store { save() {} }\n")
	commandLines(offered, cli.Commands())
	p.jsonKeys(offered)
	p.toolSchemas(offered)
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	promised := 0
	for line := range strings.Lines(string(data)) {
		if promised++; !offered[strings.TrimSuffix(line, "\n")] {
			t.Errorf("no longer offered: %s", line)
		}
	}
	if os.Getenv("UPDATE_SCRIPTS") != "" && !t.Failed() {
		if err := os.WriteFile(file, []byte(strings.Join(slices.Sorted(maps.Keys(offered)), "\n")+"\n"),
			0o644); err != nil {
			t.Fatal(err)
		}
	} else if promised < len(offered) {
		t.Errorf("%d new lines are not in %s; run the test with UPDATE_SCRIPTS=1", len(offered)-promised, file)
	}
}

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
			for line := range strings.Lines(string(text)) {
				fenced = fenced != strings.HasPrefix(line, "```")
				line = strings.Replace(strings.TrimPrefix(line, "$ "), "go run ./cmd/cairn ", "cairn ", 1)
				if fenced && strings.HasPrefix(line, "cairn ") && !strings.Contains(line, "wt-") {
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
	if exit, _ := err.(*exec.ExitError); err != nil &&
		(exit == nil || exit.ExitCode() != 3) { //nolint:errorlint // It is not wrapped.
		p.t.Errorf("%s: %v: %s", line, err, out)
	}
}
