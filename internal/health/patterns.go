package health

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"cairn/internal/lang"
	"cairn/internal/scan"
)

// Pattern is a design that the project's own names speak of.
type Pattern struct {
	Name string `json:"name"`
	// Count is the number of types or places that show it, and Evidence the first few.
	Count    int      `json:"count"`
	Evidence []string `json:"evidence"`
}

const mostEvidence = 3

var patternEndings = [...]string{
	"Repository", "Service", "Controller", "Factory", "Builder", "Adapter", "Strategy", "Observer", "Listener", "Visitor", "Middleware", "Command", "Decorator", "Plugin",
}

// Patterns finds, at or below a path, the designs that two or more types are named after, and MVC by its folders and files.
func (p *Project) Patterns(under string) (patterns []Pattern) {
	evidence, parts := map[string][]string{}, map[string]string{}
	for _, file := range p.Files {
		if !scan.Under(file.Path, under) {
			continue
		}
		for _, symbol := range file.Facts.Symbols {
			for _, ending := range patternEndings {
				if symbol.Name != ending && strings.HasSuffix(symbol.Name, ending) && symbol.Kind.IsType() && behaves(file.Facts, symbol) {
					evidence[ending] = append(evidence[ending], fmt.Sprintf("%s:%d %s", file.Path, symbol.Line, symbol.Name))
				}
			}
		}
		for part := range strings.SplitSeq(strings.ToLower(strings.TrimSuffix(file.Path, path.Ext(file.Path))), "/") {
			if part = strings.TrimSuffix(part, "s"); parts[part] == "" {
				parts[part] = file.Path
			}
		}
	}
	if mvc := []string{parts["model"], parts["view"], parts["controller"]}; !slices.Contains(mvc, "") {
		evidence["MVC"] = mvc
	}
	for _, name := range slices.Sorted(maps.Keys(evidence)) {
		if found := evidence[name]; len(found) > 1 {
			patterns = append(patterns, Pattern{name, len(found), found[:min(len(found), mostEvidence)]})
		}
	}
	slices.SortStableFunc(patterns, func(a, b Pattern) int { return b.Count - a.Count })
	return patterns
}

// behaves tells a type that does something from an enum, an alias or a Go struct without methods.
func behaves(facts *lang.Facts, symbol lang.Symbol) bool {
	if symbol.Kind != lang.Type && facts.Language != "go" {
		return symbol.Kind != lang.Enum
	}
	return symbol.Kind == lang.Interface ||
		slices.ContainsFunc(facts.Functions, func(m lang.Measure) bool { return strings.HasPrefix(m.Name, symbol.Name+".") })
}

// TestLayouts counts the test files by where they lie and how they are named, as in "test_*.py in a folder of tests".
func (p *Project) TestLayouts() map[string]int {
	sourceFolders, layouts := map[string]bool{}, map[string]int{}
	for _, file := range p.Files {
		sourceFolders[scan.Dir(file.Path)] = true
	}
	for _, file := range p.Index.Files() {
		if file.Category != scan.Test || !file.IsCode() || file.Traits != 0 || !scan.IsTestCase(file.Path) {
			continue
		}
		name, place := path.Base(file.Path), "in a folder of tests"
		if subject := scan.TestSubject(name); subject != "" && strings.Contains(name, subject) {
			at := strings.Index(name, subject)
			if strings.HasPrefix(name, "test_") {
				at = len("test_")
			}
			name = name[:at] + "*" + name[min(len(name), at+len(subject)):]
		} else {
			name = "*" + path.Ext(name)
		}
		if sourceFolders[scan.Dir(file.Path)] {
			place = "beside the code"
		}
		layouts[name+" "+place]++
	}
	return layouts
}
