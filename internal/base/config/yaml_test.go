package config

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestSpellingsOfOneSetting(t *testing.T) {
	for _, text := range []string{"paths:\n  memory: notes/x\n",
		"\ufeffPATHS:\r\n    Memory:   'notes\\x\\'  # here\r\n", "---\npaths: {memory: ./notes/x/, index: }"} {
		if config, err := Parse([]byte(text)); err != nil || config.Paths.Memory != "notes/x" ||
			config.Paths.Index != Default().Paths.Index {
			t.Errorf("%q gave %+v, %v", text, config.Paths, err)
		}
	}
}

func TestErrorsNameTheLineAndTheFix(t *testing.T) {
	for text, want := range map[string]string{
		"# a\npath:\n  index: x":      `.cairn.yml:2: unknown key "path"; did you mean paths?`,
		"paths:\n\tindex: a/b":        "indent with spaces",
		"paths:\n  zzzzzz: x":         "the keys here are index, health, memory",
		"paths:\n  index: [a]":        ".cairn.yml:2: expected text here",
		"paths:\n  index: \"a\n":      ".cairn.yml:2: ",
		"paths:\n  memory: .git/x":    "outside .git",
		"paths:\n  index: context.db": "name a file in a folder",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte("paths: &a\n  index: a/b\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if config, err := Parse(data); err == nil && !filepath.IsLocal(config.Paths.Memory) {
			t.Errorf("%q leaves the root", config.Paths.Memory)
		}
	})
}

func TestQuotedNumberAndEmptyFiles(t *testing.T) {
	for text, want := range map[string]int{"memory: {keep_versions: '7'}": 7, "": 50, "---\n": 50, "memory:\n": 50} {
		if config, err := Parse([]byte(text)); err != nil || config.Memory.KeepVersions != want {
			t.Errorf("%q gave %+v, %v", text, config.Memory, err)
		}
	}
}

func TestRunawayYAMLIsRefused(t *testing.T) {
	aliases := "a0: &a0 [x]\n"
	for i := range 40 {
		aliases += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for text, want := range map[string]string{aliases: "excessive aliasing",
		strings.Repeat("[", 200_000): "max depth"} {
		if err := DecodeYAML("f", []byte(text), new(any)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q gave %v, want %q", text, err, want)
		}
	}
}
