package main

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// grammarModule bundles tree-sitter and its grammars, without their licences.
const grammarModule = "github.com/smacker/go-tree-sitter"

// apache marks a grammar under the Apache License 2.0, which names no holder.
const apache = "Apache-2.0"

// grammars gives the copyright of each bundled part, by its folder. All but those marked are under the MIT License.
var grammars = map[string]string{
	"":           "2018-2021 Max Brunsfeld",
	"bash":       "2017 Max Brunsfeld",
	"c":          "2014 Max Brunsfeld",
	"cpp":        "2014 Max Brunsfeld",
	"csharp":     "2014-2023 Max Brunsfeld, Damien Guard, Amaan Qureshi, and contributors.",
	"elixir":     apache,
	"hcl":        apache,
	"java":       "2017 Ayman Nadeem",
	"javascript": "2014 Max Brunsfeld",
	"kotlin":     "2019 fwcd",
	"php": "2017 Josh Vera, GitHub\n" +
		"Copyright (c) 2019 Max Brunsfeld, Amaan Qureshi, Christian Frøystad, Caleb White",
	"python":     "2016 Max Brunsfeld",
	"ruby":       "2016 Rob Rix",
	"rust":       "2017 Maxim Sokolov",
	"scala":      "2018 Max Brunsfeld and GitHub",
	"swift":      "2021 alex-pinkus",
	"typescript": "2017 Max Brunsfeld",
}

// unicodeNotice is for the headers of ICU that tree-sitter holds.
//
//go:embed notices/unicode.txt
var unicodeNotice []byte

var (
	noticeName = regexp.MustCompile(`(?i)^(?:licen[cs]e|copying|notice|patents)`)
	copyright  = regexp.MustCompile(`(?m)^Copyright \(c\) .*$`)
)

// writeLicences carries the notices of Go and of each module and grammar that is linked in. One without is an error.
func writeLicences(t target, dir string) error {
	const format = "{{with .Module}}{{.Path}}\t{{.Dir}}\t{{$.ImportPath}}{{end}}"
	packages, err := t.goTool("list", "-deps", "-f", format, "cairn/cmd/cairn")
	goRoot, unknown := t.goTool("env", "GOROOT")
	if err := errors.Join(err, unknown); err != nil {
		return err
	}
	sources := map[string]string{"go": strings.TrimSpace(goRoot)}
	var linked []string
	for line := range strings.Lines(packages) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		sources[fields[0]] = fields[1]
		if folder, ok := strings.CutPrefix(fields[2], grammarModule); ok {
			name, _, _ := strings.Cut(strings.TrimPrefix(folder, "/"), "/")
			linked = append(linked, name)
		}
	}
	for module, source := range sources {
		if module != "cairn" {
			err = errors.Join(err, copyNotices(filepath.Join(dir, module), source))
		}
	}
	// These two have the standard texts.
	mit, noMIT := os.ReadFile(filepath.Join(sources["cairn"], "LICENSE"))
	apacheText, noApache := os.ReadFile(filepath.Join(sources["github.com/spf13/cobra"], "LICENSE.txt"))
	err = errors.Join(err, noMIT, noApache, writeFile(filepath.Join(dir, "tree-sitter", "LICENSE-ICU"), unicodeNotice))
	for _, name := range linked {
		text := copyright.ReplaceAllLiteral(mit, []byte("Copyright (c) "+grammars[name]))
		switch grammars[name] {
		case "":
			return fmt.Errorf("the grammar %s is linked, and its licence is not in tools/release/licences.go", name)
		case apache:
			text = apacheText
		}
		folder := strings.TrimSuffix("tree-sitter-"+name, "-")
		err = errors.Join(err, writeFile(filepath.Join(dir, folder, "LICENSE"), text))
	}
	return err
}

func copyNotices(dir, source string) error {
	entries, err := os.ReadDir(source)
	var files []string
	for _, entry := range entries {
		if !entry.IsDir() && noticeName.MatchString(entry.Name()) {
			files = append(files, filepath.Join(source, entry.Name()))
		}
	}
	if len(files) == 0 {
		return errors.Join(err, fmt.Errorf("%s has no licence file", source))
	}
	return copyFiles(dir, files...)
}
