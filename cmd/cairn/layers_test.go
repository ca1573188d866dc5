package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers lists the rooms from the top. A room may import its own sub-packages and rooms on later lines.
var layers = [][]string{
	{"cli"},
	{"mcp", "hook"},
	{"cook", "setup"},
	{"app"},
	{"report"},
	{"brief"},
	{"rank", "health"},
	{"coverage", "memory", "graph", "layout"},
	{"index"},
	{"lang", "scan", "stack", "history", "postings"},
	{"words", "config", "runs"},
	{"git", "safefile", "secret", "tokens", "charset", "suggest", "pack", "process"},
}

// forbidden lists what a room must never know, beyond the rooms above it.
var forbidden = map[string][]string{
	"lang":   {"os", "os/exec", "cairn/internal/git", "cairn/internal/safefile"},
	"memory": {"cairn/internal/index"},
}

func room(pkg string) string {
	rest, ok := strings.CutPrefix(pkg, "cairn/internal/")
	if !ok {
		return ""
	}
	name, _, _ := strings.Cut(rest, "/")
	return name
}

func layer(name string) int {
	return slices.IndexFunc(layers, func(rooms []string) bool { return slices.Contains(rooms, name) })
}

func TestImportsPointDown(t *testing.T) {
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "cairn/internal/...").Output()
	if err != nil || len(out) == 0 {
		t.Fatalf("go list: %v", err)
	}
	for line := range strings.Lines(string(out)) {
		fields := strings.Fields(line)
		pkg, from := fields[0], room(fields[0])
		if layer(from) < 0 {
			t.Errorf("%s is in no layer", pkg)
		}
		for _, imported := range fields[1:] {
			if to := room(imported); to != "" && to != from && layer(to) <= layer(from) {
				t.Errorf("%s imports %s, which is not below it", pkg, imported)
			}
			speaksSQL := imported == "database/sql" || strings.HasPrefix(imported, "modernc.org/sqlite")
			if speaksSQL && from != "index" || slices.Contains(forbidden[from], imported) || imported == "net/http" {
				t.Errorf("%s must not know %s", pkg, imported)
			}
		}
	}
}
