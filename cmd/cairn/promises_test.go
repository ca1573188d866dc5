package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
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
		"decisions --archived": {`"title":"Old rule"`, `"status":"deprecated"`},
		"note":                 {`"focus":"2.1 Uploads"`, `"Measure the gateway"`, "Résumé 运费"},
		"progress": {
			`"completed":["Retry"],"pending":["Resume partial files"],"blockers":["No staging"]`,
		},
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
