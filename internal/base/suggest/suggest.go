// Package suggest finds what the user probably meant to type.
package suggest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Near returns up to limit of the known names that are a few edits from typed, nearest first.
func Near(typed string, known []string, limit int) []string {
	type match struct {
		name     string
		distance int
	}
	typed = strings.ToLower(typed)
	maxEdits := max(2, len(typed)/4)
	var matches []match
	for _, name := range known {
		if len(name) > len(typed)+maxEdits || len(name) < len(typed)-maxEdits {
			continue
		}
		if d := levenshtein.ComputeDistance(typed, strings.ToLower(name)); d <= maxEdits && d < len(typed) {
			matches = append(matches, match{name, d})
		}
	}
	slices.SortFunc(matches, func(a, b match) int {
		return cmp.Or(cmp.Compare(a.distance, b.distance), cmp.Compare(a.name, b.name))
	})
	matches = slices.Compact(matches)
	names := make([]string, min(limit, len(matches)))
	for i := range names {
		names[i] = matches[i].name
	}
	return names
}

// Hint is "; did you mean ...?" for the end of an error message, or "" when nothing is near.
func Hint(typed string, known []string) string {
	near := Near(typed, known, 3)
	if len(near) == 0 {
		return ""
	}
	return "; did you mean " + strings.Join(near, " or ") + "?"
}
