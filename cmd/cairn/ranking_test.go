package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// rankingTasks are model-labelled tasks on goldmark, whose version go.sum pins, each with the file that must come
// among the first three.
var rankingTasks = [][2]string{
	{"a fenced code block closes too early when the closing fence is shorter", "parser/fcode_block.go"},
	{"table cells lose their alignment", "extension/table.go"},
	{"footnote backlinks should have a custom title", "extension/footnote.go"},
	{"javascript: URLs are not treated as dangerous", "renderer/html/html.go"},
	{"smart quotes break after an apostrophe", "extension/typographer.go"},
	{"RemoveChild leaves the parent set", "ast/ast.go"},
	{"generate unique ids for headings", "parser/atx_heading.go"},
	{"bare www links swallow the closing parenthesis", "extension/linkify.go"},
	{"a tight list becomes loose after a blank line", "parser/list.go"},
	{"panic: invalid position\n\ttext/reader.go:140 +0x1d", "text/reader.go"},
}

// The golden file shows any change in the ranking of real code; the labels say when it got worse.
func TestGoldenRankings(t *testing.T) {
	t.Parallel()
	dir, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/yuin/goldmark").Output()
	if err != nil {
		t.Fatal(err)
	}
	p := project{t: t, dir: t.TempDir(), home: t.TempDir()}
	if err := os.CopyFS(p.dir, os.DirFS(strings.TrimSpace(string(dir)))); err != nil {
		t.Fatal(err)
	}
	var golden string
	for _, task := range rankingTasks {
		var answer struct {
			Files []struct {
				Path    string
				Symbols []struct{ Name string }
			}
		}
		if err := json.Unmarshal([]byte(p.answer("context", task[0], "--limit", "3", "--json")), &answer); err != nil {
			t.Fatal(err)
		}
		ranking := fmt.Sprintf("%q\n", task[0])
		for _, file := range answer.Files {
			ranking += "  " + file.Path
			if len(file.Symbols) > 0 {
				ranking += " " + file.Symbols[0].Name
			}
			ranking += "\n"
		}
		if !strings.Contains(ranking, "  "+task[1]+" ") {
			t.Errorf("%s is missing from %s", task[1], ranking)
		}
		golden += ranking
	}
	compareGolden(t, "rankings", golden)
}
