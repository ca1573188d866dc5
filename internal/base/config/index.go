package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Index says which files are indexed, and as what.
type Index struct {
	// Include, if it is not empty, leaves out all that it does not cover. Exclude then leaves out more.
	Include Patterns `yaml:"include"`
	Exclude Patterns `yaml:"exclude"`
	// Languages gives a language's name for each ending of a file's name, in lower case and with its dot.
	Languages map[string]string `yaml:"languages"`
}

// Counts reports whether the lists let a file be indexed.
// As in .gitignore, a pattern such as "*.sql" holds at any depth.
func (x *Index) Counts(file string) bool {
	listed := func(patterns Patterns) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool {
			anyDepth := pattern[0] == '*' && !strings.Contains(pattern, "/")
			return covers(pattern, file) || anyDepth && covers("**/"+pattern, file)
		})
	}
	return (len(x.Include) == 0 || listed(x.Include)) && !listed(x.Exclude)
}

// Language returns the one that is set for the longest ending of a file's name, or "".
func (x *Index) Language(file string) string {
	for at := strings.LastIndexByte(file, '/') + 1; len(x.Languages) > 0 && at < len(file); at++ {
		if file[at] == '.' && x.Languages[strings.ToLower(file[at:])] != "" {
			return x.Languages[strings.ToLower(file[at:])]
		}
	}
	return ""
}

func (x *Index) clean() error {
	for _, pattern := range slices.Concat(x.Include, x.Exclude) {
		if !doublestar.ValidatePattern(pattern) || pattern[0] == '!' {
			return fmt.Errorf("%s: index.include or index.exclude has %q; give a path or a glob, such as docs or *.sql",
				FileName, pattern)
		}
	}
	typed := x.Languages
	if len(typed) > 0 {
		x.Languages = map[string]string{}
	}
	for ending, name := range typed {
		cleaned := strings.ToLower(strings.TrimLeft(strings.TrimSpace(ending), "*."))
		if cleaned == "" || strings.ContainsAny(cleaned, `/\*`) {
			return fmt.Errorf("%s: index.languages has the key %q; give an extension, such as .inc", FileName, ending)
		}
		x.Languages["."+cleaned] = strings.ToLower(strings.TrimSpace(name))
	}
	return nil
}
