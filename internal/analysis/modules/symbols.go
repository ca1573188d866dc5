package modules

import (
	"cmp"
	"slices"
	"strings"

	"cairn/internal/index"
	"cairn/internal/source/lang/facts"
)

// Used is a top-level symbol, and how many of the project's other files use it.
type Used struct {
	facts.Symbol
	Path  string
	Users int
}

// FanIn counts, for each file, the project's own source files that depend on it.
func FanIn(x *index.Index, edges []index.Edge) map[string]int {
	counts := map[string]int{}
	for _, edge := range edges {
		if from := x.File(edge.From); from != nil && IsOwnSource(from) {
			counts[edge.To]++
		}
	}
	return counts
}

// Central returns up to n own source files, those that most others depend on first, then the longest.
func Central(files []*index.File, fanIn map[string]int, n int) []*index.File {
	files = slices.DeleteFunc(slices.Clone(files), func(file *index.File) bool {
		return !IsOwnSource(file) || file.Symbols == 0
	})
	slices.SortStableFunc(files, func(a, b *index.File) int {
		return cmp.Or(fanIn[b.Path]-fanIn[a.Path], int(b.Lines-a.Lines))
	})
	return files[:min(n, len(files))]
}

// MainSymbols returns the files' top-level types and functions: the most used first, then the
// exported, then the longest. counts says whose use counts.
func MainSymbols(x *index.Index, files []*index.File, counts func(user *index.File) bool) ([]Used, error) {
	var found []Used
	for _, file := range files {
		symbols, err := x.Symbols(file)
		if err != nil {
			return nil, err
		}
		users, err := nameUsers(x, file, counts)
		if err != nil {
			return nil, err
		}
		for _, symbol := range symbols {
			if !strings.Contains(symbol.Name, ".") &&
				(symbol.Kind.IsType() || symbol.Kind.IsCallable() || users[symbol.Name] > 0) {
				if !strings.Contains(symbol.Signature, symbol.Name) {
					symbol.Signature += " " + symbol.Name // A typedef is named after its body.
				}
				found = append(found, Used{symbol, file.Path, users[symbol.Name]})
				delete(users, symbol.Name) // An overload is not used again.
			}
		}
	}
	slices.SortStableFunc(found, func(a, b Used) int {
		if a.Users == b.Users && a.Exported != b.Exported {
			return map[bool]int{true: -1, false: 1}[a.Exported]
		}
		return cmp.Or(b.Users-a.Users, (b.EndLine-b.Line)-(a.EndLine-a.Line))
	})
	return found, nil
}

// DistinctNames keeps the first symbol of each name: overloads and the parts of a class say nothing more.
func DistinctNames(symbols []Used) []Used {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(symbols), func(s Used) bool {
		repeated := seen[s.Name]
		seen[s.Name] = true
		return repeated
	})
}

func nameUsers(x *index.Index, file *index.File, counts func(*index.File) bool) (map[string]int, error) {
	edges, err := x.EdgesTo(file.Path)
	users := map[string]int{}
	for _, edge := range edges {
		if user := x.File(edge.From); user != nil && counts(user) {
			for _, name := range TopNames(edge) {
				users[name]++
			}
		}
	}
	return users, err
}

// TopNames are the names that an edge takes, each member standing for its type.
func TopNames(edge index.Edge) []string {
	names := make([]string, len(edge.Names))
	for i, name := range edge.Names {
		names[i], _, _ = strings.Cut(name, ".")
	}
	slices.Sort(names)
	return slices.Compact(names)
}
