package context

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"cairn/internal/analysis/graph"
	"cairn/internal/analysis/rank"
	"cairn/internal/project"
	"cairn/internal/source/lang"
)

// maxRoutes is how many routes a task may name for their handlers to stand out. A pasted log has more.
const maxRoutes = 4

// requestsIn finds the words of a task that may be the URL of a route, each after its method if that stands before it.
func requestsIn(task string) (requests []string) {
	isGap := func(r rune) bool { return r <= ' ' || strings.ContainsRune("\"'`()", r) }
	words := strings.FieldsFunc(task[:min(len(task), rank.MaxTask)], isGap)
	for i, word := range words {
		word = strings.TrimRight(word, ".,:;!?")
		isURL := len(word) > 1 && word[0] == '/' && word[1] != '/' || strings.HasPrefix(word, "http") &&
			strings.Contains(word, "://") && !strings.Contains(word, "github.com/")
		if file, _, _ := strings.Cut(path.Base(word), ":"); !isURL || lang.Detect(file) != "" {
			continue
		}
		if i > 0 && slices.Contains([]string{"GET", "POST", "PUT", "PATCH", "DELETE"}, words[i-1]) {
			word = words[i-1] + " " + word
		}
		requests = append(requests, word)
	}
	return requests
}

// namedRoutes returns the routes whose URLs a task gives.
func namedRoutes(s *project.Snapshot, task string) ([]*graph.Route, error) {
	requests := requestsIn(task)
	if requests == nil {
		return nil, nil
	}
	named, err := s.Graph.RoutesNamedBy(requests)
	if len(named) > maxRoutes {
		return nil, err
	}
	return named, err
}

// withHandlers adds to a task the places of some routes' handlers, as a link in it would give them.
func withHandlers(s *project.Snapshot, task string, routes []*graph.Route) string {
	for _, route := range routes {
		task += fmt.Sprintf("\n%s#L%d", route.Handler.Path, s.Graph.HandlerLine(route))
		if route.Handler.Name != "" {
			task += " `" + route.Handler.Name + "`"
		}
	}
	return task
}

// explainHandlers says which files handle the routes, in the place of the link that the user did not write.
func explainHandlers(matches []rank.Match, routes []*graph.Route) {
	for i, match := range matches {
		var why []string
		for _, route := range routes {
			if route.Handler.Path == match.File.Path {
				why = append(why, "handles "+route.String())
			}
		}
		if why != nil {
			matches[i].Why = why
		}
	}
}
