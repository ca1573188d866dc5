package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"cairn/internal/base/config"
)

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
			if strings.HasPrefix(fields[0], "internal/command/") && strings.HasPrefix(imported, "internal/command/") {
				t.Errorf("%s imports %s; move what two commands need down", fields[0], imported)
			}
			for _, rule := range rules.Forbidden {
				if rule.From.Match(fields[0]) != "" && rule.Except.Match(fields[0]) == "" &&
					slices.Concat(rule.To, config.Patterns(rule.Imports)).Match(imported) != "" {
					t.Errorf("%s imports %s: %s", fields[0], imported, rule.Reason)
				}
			}
		}
	}
}
