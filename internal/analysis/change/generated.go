package change

import (
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"cairn/internal/index"
	"cairn/internal/source/files"
)

// bannerLength is how much of a generated file's start may say where it came from.
const bannerLength = 2048

// IsGenerated is true of the code that a program writes. A lock file or a snapshot is meant to change by itself.
func IsGenerated(file *index.File) bool {
	return file != nil && file.Flags&files.Generated != 0 && file.Flags&files.Vendored == 0 &&
		files.Language(file.Path) != ""
}

// Origin is what a generated file is made from, as far as the project says.
type Origin struct {
	// Generator is the program that its banner names, and Command the project's way to run generators.
	Generator, Command string
	Sources            []string
}

// Advice tells what to do in place of editing the file.
func (o Origin) Advice() string {
	text := "it is generated"
	if o.Generator != "" {
		text += " by " + o.Generator
	}
	if o.Sources != nil {
		text += " from " + o.Sources[0]
	}
	if o.Command != "" {
		return text + "; change its source and run '" + o.Command + "'"
	}
	return text + "; change its source and generate it again"
}

// OriginOf reads a generated file's banner, and looks around it for its sources.
func OriginOf(x *index.Index, file *index.File) (origin Origin) {
	text := x.Text(file)
	banner := string(text[:min(len(text), bannerLength)])
	if by := regexp.MustCompile(`(?i)generated (?:by|with|using) (?:the )?["'\x60]?([\w@][\w@/.-]*\w)`).
		FindStringSubmatch(banner); by != nil {
		origin.Generator = by[1]
	}
	named := regexp.MustCompile(`[\w./-]+\.[a-z]+\b`).FindAllString(banner, -1)
	stem, _, _ := strings.Cut(strings.TrimSuffix(path.Base(file.Path), "_pb2.py"), ".")
	for _, other := range x.Files() {
		isNamed := slices.ContainsFunc(named, func(name string) bool {
			return other.Path == name || strings.HasSuffix(other.Path, "/"+name) &&
				(strings.Contains(name, "/") || path.Dir(other.Path) == path.Dir(file.Path))
		})
		isNamesake := strings.HasPrefix(path.Base(other.Path), stem+".") && other.Language != file.Language &&
			(path.Dir(other.Path) == path.Dir(file.Path) || path.Ext(other.Path) == ".proto")
		if other.Flags&files.Generated == 0 && (isNamed || isNamesake) {
			origin.Sources = append(origin.Sources, other.Path)
		}
	}
	origin.Command = generatorCommand(x, file.Path)
	return origin
}

// generatorCommand finds the nearest script or make target that is named for generating.
func generatorCommand(x *index.Index, file string) string {
	generates := regexp.MustCompile(`^(gen|codegen|generate)\b`)
	for dir := file; dir != "."; {
		dir = files.Dir(dir)
		var node struct{ Scripts map[string]any }
		_ = json.Unmarshal(x.Text(x.File(path.Join(dir, "package.json"))), &node) // Without one there are no scripts.
		for _, name := range slices.Sorted(maps.Keys(node.Scripts)) {
			if generates.MatchString(name) {
				return "npm run " + name
			}
		}
		for line := range strings.Lines(string(x.Text(x.File(path.Join(dir, "Makefile"))))) {
			if target, _, ok := strings.Cut(line, ":"); ok && generates.MatchString(target) {
				return "make " + target
			}
		}
	}
	return ""
}
