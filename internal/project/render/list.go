package render

import (
	"fmt"
	"strings"
)

// ItemsInLine is how many items one line lists.
const ItemsInLine = 6

// First returns the first limit items, or all for a limit of 0, and how many it left out.
func First[T any](items []T, limit int) ([]T, int) {
	if limit == 0 || len(items) <= limit {
		return items, 0
	}
	return items[:limit], len(items) - limit
}

// Some lists the first few items and counts the rest.
func Some(items []string, n int) string {
	if len(items) <= n {
		return Paths(items)
	}
	return fmt.Sprintf("%s and %d more", Paths(items[:n]), len(items)-n)
}

// WriteList writes the first limit lines, or all for a limit of 0, and counts the rest.
func WriteList(out *strings.Builder, indent string, lines []string, limit int) {
	lines, more := First(lines, limit)
	for _, line := range lines {
		out.WriteString(indent + line + "\n")
	}
	if more > 0 {
		fmt.Fprintf(out, "%s... and %d more (--limit 0 shows all)\n", indent, more)
	}
}

// Map converts each item of a list. The result is never nil.
func Map[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// AppendTo returns a function that appends an item to a list, for a Line's Keep.
func AppendTo[T any](list *[]T, item T) func() {
	return func() { *list = append(*list, item) }
}

// Lines joins the texts of some items, each of which ends in a newline.
func Lines[T any](items []T, text func(T) string) string { return strings.Join(Map(items, text), "") }
