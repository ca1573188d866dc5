package lang

import (
	"strings"

	"cairn/internal/source/lang/facts"
)

// InlineTestModules returns the modules of a source file that hold its tests, as Rust's do.
func InlineTestModules(language string, symbols []facts.Symbol) (modules []facts.Symbol) {
	if !Has(language, InlineTests) {
		return nil
	}
	for _, s := range symbols {
		if s.Kind == facts.Module && s.EndLine > s.Line && (s.Name == "test" || strings.HasSuffix(s.Name, "tests")) {
			modules = append(modules, s)
		}
	}
	return modules
}
