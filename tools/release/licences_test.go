package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEverythingLinkedHasItsLicence(t *testing.T) {
	dir := t.TempDir()
	if err := writeLicences(host, dir); err != nil {
		t.Fatal(err)
	}
	for file, want := range map[string]string{
		"tree-sitter-ruby/LICENSE":   "Copyright (c) 2016 Rob Rix\n\nPermission is hereby granted",
		"tree-sitter-elixir/LICENSE": "Apache License",
		"tree-sitter/LICENSE":        "Max Brunsfeld",
		"go.yaml.in/yaml/v3/NOTICE":  "Canonical",
	} {
		if text, err := os.ReadFile(filepath.Join(dir, file)); !strings.Contains(string(text), want) {
			t.Errorf("%s lacks %q (%v)", file, want, err)
		}
	}
}
