package web

import (
	"strings"

	"cairn/internal/source/lang/walk"
)

// Few of a file's calls have to do with HTTP. Those without any sign of it are passed over.

// sign says how much a name hints at.
type sign uint8

const (
	noSign sign = iota
	// ofHTTP may add a route, or hold a router or a path.
	ofHTTP
	// ofRouter may make a router or be its type, so that any name on its line may hold one.
	ofRouter
)

// mayHoldPaths spares most files the reading.
func mayHoldPaths(c *walk.Collector) bool {
	for _, sign := range [...]string{
		`"/`, `'/`, "`/", "}/", `%s/`, "Route", "route", "Mapping", "Controller", "urlpatterns", "Blueprint",
		"://localhost", "Http", "GlobalPrefix", "FastAPI", "Flask", "express",
	} {
		if strings.Contains(c.Text, sign) {
			return true
		}
	}
	return false
}

func (s *Style) signOf(name string) sign {
	switch {
	case s.is(name, makesApp|makesRouter|makesClient|groups) || containsAny(name, s.Types) || namesRouter(name),
		walk.HasWord("gin echo fiber httprouter axios ky ofetch", name):
		return ofRouter
	case s.is(name, mounts|addsRoute|controls) || strings.Contains(name, "oute") || name == "setGlobalPrefix",
		s.Attributes && (strings.HasPrefix(name, "Http") || strings.HasPrefix(name, "Map")),
		walk.EndsInAny(name, "URL", "URI", "PATH", "ROUTE", "ENDPOINT", "PREFIX", "API", "BASE"):
		return ofHTTP
	}
	return noSign
}

// markSigns gives each token the number of signs before it.
func (r *reader) markSigns() {
	signs := map[string]sign{}
	for first := 0; first < len(r.tokens); {
		end := first + 1
		for end < len(r.tokens) && r.tokens[end].line == r.tokens[first].line {
			end++
		}
		r.noteSigns(span{first, end}, signs)
		first = end
	}
	// In these files any call may be a route.
	all := isRoutesFile(r.File) || r.style.Decorates && strings.Contains(r.Text, "urlpatterns")
	count := 0
	for i := range r.tokens {
		t := &r.tokens[i]
		t.signsBefore = count
		if all || t.hasSlash() || t.isName() && (signs[t.text] != noSign || r.tokens[i-1].text == "@") {
			count++
		}
	}
}

func (t token) hasSlash() bool { return t.isString && strings.Contains(t.text, "/") }

// noteSigns classes the names of one line.
func (r *reader) noteSigns(line span, signs map[string]sign) {
	hasRouter, hasPath := false, false
	for _, t := range r.tokens[line.from:line.to] {
		if t.isName() {
			found, known := signs[t.text]
			if !known {
				found = r.style.signOf(t.text)
				signs[t.text] = found
			}
			hasRouter = hasRouter || found == ofRouter
		}
		hasPath = hasPath || t.hasSlash()
	}
	for at := line.from; (hasRouter || hasPath) && at < line.to; at++ {
		if t := r.tokens[at]; t.isName() && (hasRouter || walk.EndsInAny(r.tokens[at+1].text, "=", ":")) {
			signs[t.text] = max(signs[t.text], ofHTTP)
		}
	}
}

// plainChainEnd returns the end of the chain at a token if that has no sign, and else 0.
func (r *reader) plainChainEnd(start, limit int) int {
	if r.style.BareCalls && r.tokens[r.lineEnd(start, limit)].signsBefore > r.tokens[start].signsBefore {
		return 0
	}
	at := start
	for r.tokens[at].isName() && at < limit {
		if at = r.afterTypeArguments(at + 1); r.tokens[at].text == "(" && r.tokens[at].closer > 0 {
			at = r.tokens[at].closer + 1
		}
		if !r.joinsNames(at) || !r.tokens[at+1].isName() {
			break
		}
		at++
	}
	if r.tokens[at].signsBefore > r.tokens[start].signsBefore {
		return 0
	}
	return at
}
