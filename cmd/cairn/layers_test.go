package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"cairn/internal/base/config"
)

func isCommand(pkg string) bool { return strings.HasPrefix(pkg, "internal/command/") }

func forbids(rule config.Forbidden, pkg, imported string) bool {
	return rule.From.Match(pkg) != "" && rule.Except.Match(pkg) == "" &&
		slices.Concat(rule.To, config.Patterns(rule.Imports)).Match(imported) != ""
}

// TestImportsPointDown asks the Go tool, so that it does not rest on Cairn's own graph.
func TestImportsPointDown(t *testing.T) {
	settings, err := config.Load("../..")
	if err != nil {
		t.Fatal(err)
	}
	rules := settings.Architecture
	layerOf := func(pkg string) (layer int, folder string) {
		for layer := range rules.Layers {
			if folder := rules.Layers[layer].Paths.Match(pkg); folder != "" {
				return layer, folder
			}
		}
		t.Fatalf("%s is in no layer of .cairn.yml", pkg)
		return 0, ""
	}
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "cairn/internal/...").Output()
	if err != nil || len(out) == 0 {
		t.Fatalf("go list: %v", err)
	}
	for line := range strings.Lines(strings.ReplaceAll(string(out), "cairn/internal", "internal")) {
		fields := strings.Fields(line)
		layer, folder := layerOf(fields[0])
		for _, imported := range fields[1:] {
			if strings.HasPrefix(imported, "internal/") {
				if below, other := layerOf(imported); other != folder && below <= layer {
					t.Errorf("%s imports %s, which is not below it", fields[0], imported)
				}
			}
			if isCommand(fields[0]) && isCommand(imported) {
				t.Errorf("%s imports %s; move what two commands need down", fields[0], imported)
			}
			for _, rule := range rules.Forbidden {
				if forbids(rule, fields[0], imported) {
					t.Errorf("%s imports %s: %s", fields[0], imported, rule.Reason)
				}
			}
		}
	}
}
