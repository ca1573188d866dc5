package health

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"cairn/internal/source/files"
	"cairn/internal/source/lang"
	"cairn/internal/source/lang/facts"
)

// Pattern is a design that the project's own names speak of.
type Pattern struct {
	Name string `json:"name"`
	// Count is the number of types or places that show it, and Evidence the first few.
	Count    int      `json:"count"`
	Evidence []string `json:"evidence"`
}

const maxEvidence = 3

var patternEndings = [...]string{
	"Repository", "Service", "Controller", "Factory", "Builder", "Adapter", "Strategy", "Observer", "Listener",
	"Visitor", "Middleware", "Command", "Decorator", "Plugin",
}

// Patterns finds, at or below a path, the designs that two or more types are named after, and MVC by its folders
// and files.
func (p *Project) Patterns(under string) (patterns []Pattern) {
	evidence := map[string][]string{}
	parts := map[string]string{}
	for _, file := range p.Files {
		if !files.Under(file.Path, under) {
			continue
		}
		for _, symbol := range file.Facts.Symbols {
			for _, ending := range patternEndings {
				if symbol.Name != ending && strings.HasSuffix(symbol.Name, ending) && symbol.Kind.IsType() &&
					behaves(file.Facts, symbol) {
					evidence[ending] = append(evidence[ending],
						fmt.Sprintf("%s:%d %s", file.Path, symbol.Line, symbol.Name))
				}
			}
		}
		for part := range strings.SplitSeq(strings.ToLower(strings.TrimSuffix(file.Path, path.Ext(file.Path))), "/") {
			part = strings.TrimSuffix(part, "s")
			if parts[part] == "" {
				parts[part] = file.Path
			}
		}
	}
	if mvc := []string{parts["model"], parts["view"], parts["controller"]}; !slices.Contains(mvc, "") {
		evidence["MVC"] = mvc
	}
	for _, name := range slices.Sorted(maps.Keys(evidence)) {
		if found := evidence[name]; len(found) > 1 {
			patterns = append(patterns, Pattern{name, len(found), found[:min(len(found), maxEvidence)]})
		}
	}
	slices.SortStableFunc(patterns, func(a, b Pattern) int { return b.Count - a.Count })
	return patterns
}

// behaves tells a type that does something from an enum, an alias or a Go struct without methods.
func behaves(parsed *facts.Facts, symbol facts.Symbol) bool {
	if symbol.Kind != facts.Type && !lang.Has(parsed.Language, lang.ImplicitInterfaces) {
		return symbol.Kind != facts.Enum
	}
	return symbol.Kind == facts.Interface ||
		slices.ContainsFunc(parsed.Functions, func(m facts.Measure) bool {
			return strings.HasPrefix(m.Name, symbol.Name+".")
		})
}

// TestLayouts counts the test files by where they lie and how they are named, as in "test_*.py in a folder of tests".
func (p *Project) TestLayouts() map[string]int {
	sourceFolders := map[string]bool{}
	layouts := map[string]int{}
	for _, file := range p.Files {
		sourceFolders[files.Dir(file.Path)] = true
	}
	for _, file := range p.Index.Files() {
		if file.Category != files.Test || !file.IsCode() || file.Flags != 0 || !files.IsTestCase(file.Path) {
			continue
		}
		name := path.Base(file.Path)
		place := "in a folder of tests"
		if subject := files.TestSubject(name); subject != "" && strings.Contains(name, subject) {
			at := strings.Index(name, subject)
			if strings.HasPrefix(name, "test_") {
				at = len("test_")
			}
			name = name[:at] + "*" + name[min(len(name), at+len(subject)):]
		} else {
			name = "*" + path.Ext(name)
		}
		if sourceFolders[files.Dir(file.Path)] {
			place = "beside the code"
		}
		layouts[name+" "+place]++
	}
	return layouts
}
