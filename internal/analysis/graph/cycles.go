package graph

import (
	"maps"
	"slices"
	"strings"
)

// Cycle is a group of files that all depend on each other.
type Cycle struct {
	// Files are in path order.
	Files []string
	// Loop is a shortest way from the first file back to itself.
	Loop []Edge
}

// Cycles finds the import cycles among edges, in the order of their first files. Loose edges
// close none. The ends of the edges may as well be folders.
func Cycles(edges []Edge) (cycles []Cycle) {
	t := tarjan{outgoing: map[string][]Edge{}, order: map[string]int{}, done: map[string]bool{}}
	for _, e := range edges {
		if !e.NotLoadTime && e.From != e.To {
			t.outgoing[e.From] = append(t.outgoing[e.From], e)
		}
	}
	for _, file := range slices.Sorted(maps.Keys(t.outgoing)) {
		if t.order[file] == 0 {
			t.visit(file)
		}
	}
	for _, files := range t.groups {
		cycles = append(cycles, Cycle{files, shortestLoop(files[0], files, t.outgoing)})
	}
	slices.SortFunc(cycles, func(a, b Cycle) int { return strings.Compare(a.Files[0], b.Files[0]) })
	return cycles
}

// tarjan finds strongly connected components.
type tarjan struct {
	outgoing map[string][]Edge
	order    map[string]int
	done     map[string]bool
	stack    []string
	groups   [][]string
}

// visit returns the earliest file on the stack that can be reached from this one.
func (t *tarjan) visit(file string) (earliest int) {
	earliest = len(t.order) + 1
	t.order[file] = earliest
	base := len(t.stack)
	t.stack = append(t.stack, file)
	for _, e := range t.outgoing[file] {
		if t.order[e.To] == 0 {
			earliest = min(earliest, t.visit(e.To))
		} else if !t.done[e.To] {
			earliest = min(earliest, t.order[e.To])
		}
	}
	if earliest == t.order[file] {
		group := slices.Sorted(slices.Values(t.stack[base:]))
		for _, member := range group {
			t.done[member] = true
		}
		t.stack = t.stack[:base]
		if len(group) > 1 {
			t.groups = append(t.groups, group)
		}
	}
	return earliest
}

func shortestLoop(start string, files []string, outgoing map[string][]Edge) (loop []Edge) {
	arrival := map[string]Edge{}
	for queue := []string{start}; arrival[start].To == ""; queue = queue[1:] {
		for _, e := range outgoing[queue[0]] {
			if _, inside := slices.BinarySearch(files, e.To); inside && arrival[e.To].To == "" {
				arrival[e.To] = e
				queue = append(queue, e.To)
			}
		}
	}
	for at := start; len(loop) == 0 || at != start; at = arrival[at].From {
		loop = append(loop, arrival[at])
	}
	slices.Reverse(loop)
	return loop
}

// LoopThrough returns a shortest loop that starts with an edge. inside holds the edges of its Cycle.
func LoopThrough(first Edge, inside []Edge) []Edge {
	outgoing := map[string][]Edge{}
	for _, e := range inside {
		outgoing[e.From] = append(outgoing[e.From], e)
	}
	outgoing[first.From] = []Edge{first}
	return shortestLoop(first.From, slices.Sorted(maps.Keys(outgoing)), outgoing)
}
