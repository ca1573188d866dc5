package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"

	"cairn/internal/base/testenv"
)

// placeOf is the part of an answer's item that says where it is.
type placeOf struct {
	Path string
	Line int
}

// accountedLines returns each PATH:LINE that symbol gives for a name.
func (p project) accountedLines(name string) (lines []string) {
	var answer struct {
		Definitions []struct {
			placeOf
			References []placeOf
		}
		Unbound []placeOf
	}
	if err := json.Unmarshal([]byte(p.cairn("symbol", name, "--limit", "0", "--json")), &answer); err != nil {
		p.t.Fatal(err)
	}
	places := answer.Unbound
	for _, d := range answer.Definitions {
		places = append(append(places, d.placeOf), d.References...)
	}
	for _, place := range places {
		lines = append(lines, fmt.Sprintf("%s:%d", place.Path, place.Line))
	}
	return lines
}

// The project is every language's samples. Each round defines a name, and scatters it over all sorts of file.
func TestSymbolAccountsForEveryLineThatGrepFinds(t *testing.T) {
	t.Parallel()
	testenv.Property("checks=8", "shrinktime=1s")
	samples := map[string]string{"page.html": "<p>\n</p>\n", "settings.yml": "a: 1\n", "NOTES": "one\r\ntwo\r\n"}
	samples["logo.svg"] = "<svg>\n</svg>\n"
	archives, _ := filepath.Glob("../../internal/source/lang/*/testdata/*.txtar")
	for _, name := range archives {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			if !strings.HasSuffix(file.Name, ".facts") {
				samples[filepath.Base(name)+"/"+file.Name] = string(file.Data)
			}
		}
	}
	p := newProject(t, 0)
	rapid.Check(t, func(rt *rapid.T) {
		name := rapid.SampledFrom([]string{"x", "the", "Total", "add_item", "parseHTML5", "_run", "élan"}).
			Draw(rt, "name")
		p.write("home.py", "def "+name+"(): pass\n")
		for _, file := range slices.Sorted(maps.Keys(samples)) {
			lines := strings.SplitAfter(samples[file], "\n")
			use := rapid.SampledFrom([]string{
				"%s()", "a.%s(1)", "// %s", "# %s", `"%s"`, "{{ %s }}", "$%s", "a-%s-b", "%s = 1", "“%s”", "pre%s",
			}).Draw(rt, "use")
			at := rapid.IntRange(0, len(lines)-1).Draw(rt, "line")
			p.write(file, strings.Join(slices.Insert(lines, at, fmt.Sprintf(use, name)+"\n"), ""))
		}
		accounted := p.accountedLines(name)
		found, err := p.command("git", "-c", "core.quotePath=false", "grep", "--untracked", "-nwF", name).Output()
		if err != nil {
			rt.Fatal(err)
		}
		for line := range strings.Lines(string(found)) {
			parts := strings.SplitN(line, ":", 3)
			if !slices.Contains(accounted, parts[0]+":"+parts[1]) {
				rt.Errorf("symbol %s lacks %s", name, line)
			}
		}
	})
}
