package check

import (
	"slices"

	"cairn/internal/analysis/graph"
	"cairn/internal/analysis/health"
	"cairn/internal/source/files"
	"cairn/internal/source/lang/facts"
)

// cycles reports each group of files in which a new import ties together files that were not tied before.
func (c *Change) cycles() (findings []Finding, _ error) {
	if gained, err := c.gainedAnEdge(); !gained || err != nil {
		return nil, err
	}
	if err := c.project.Link(); err != nil || len(c.project.Cycles) == 0 {
		return nil, err
	}
	earlier := slices.Clone(c.edges)
	for _, edge := range c.project.Edges {
		if _, changed := c.earlier.Texts[edge.From]; !changed && !c.isNew(edge.To) {
			earlier = append(earlier, edge)
		}
	}
	group := map[string]int{}
	existed := map[[2]string]bool{}
	for i, cycle := range health.Cycles(earlier) {
		for _, path := range cycle.Files {
			group[path] = i + 1
		}
	}
	for _, edge := range earlier {
		existed[[2]string{edge.From, edge.To}] = health.Binds(edge)
	}
	for _, cycle := range c.project.Cycles {
		inside := slices.DeleteFunc(slices.Clone(c.project.Edges), func(e graph.Edge) bool {
			return !c.project.File(e.From).InCycle || !health.Binds(e) || !slices.Contains(cycle.Files, e.From) ||
				!slices.Contains(cycle.Files, e.To)
		})
		at := slices.IndexFunc(inside, func(e graph.Edge) bool {
			return !existed[[2]string{e.From, e.To}] && (group[e.From] == 0 || group[e.From] != group[e.To])
		})
		if at >= 0 {
			findings = append(findings, newFinding(Cycle, inside[at].From, inside[at].Line, Error,
				"import cycle: "+health.DescribeLoop(graph.LoopThrough(inside[at], inside))))
		}
	}
	return findings, nil
}

// gainedAnEdge spares most changes the search for cycles, which reads every edge of the project.
func (c *Change) gainedAnEdge() (bool, error) {
	had := map[[2]string]bool{}
	for _, edge := range c.edges {
		had[[2]string{edge.From, edge.To}] = health.Binds(edge)
	}
	for _, file := range c.files {
		edges, err := c.project.Index.EdgesFrom(file.Path)
		isGained := func(e graph.Edge) bool { return health.Binds(e) && !had[[2]string{e.From, e.To}] }
		if err != nil || c.isNew(file.Path) || slices.ContainsFunc(edges, isGained) {
			return true, err
		}
	}
	return false, nil
}

func (c *Change) isNew(path string) bool {
	text, changed := c.earlier.Texts[path]
	return changed && text == nil
}

// layers reports the violations that the changed files did not have. One that left a file and
// turns up in another has moved with its code.
func (c *Change) layers() (findings []Finding, err error) {
	present, err := c.project.Violations()
	if len(present) == 0 {
		return nil, err
	}
	// The earlier state is judged under its own paths, since a move can be what breaks a rule.
	edges, err := graph.EarlierEdges(c.project.Index, c.earlier)
	imports := map[string][]facts.Import{}
	for path, version := range c.before {
		imports[path] = version.Facts.Imports
	}
	edges = slices.DeleteFunc(edges, func(edge graph.Edge) bool { return c.before[edge.From] == nil })
	earlier := health.Violations(c.project.Settings.Architecture, edges, imports)
	present = slices.DeleteFunc(present, func(v health.Violation) bool {
		_, changed := c.earlier.Texts[v.Path]
		return !changed
	})
	for _, samePath := range []bool{true, false} {
		present = slices.DeleteFunc(present, func(v health.Violation) bool {
			at := slices.IndexFunc(earlier, func(was health.Violation) bool {
				return was.Rule == v.Rule && c.targetNow(was.Target) == v.Target &&
					(!samePath || c.now(was.Path) == v.Path)
			})
			if at >= 0 {
				earlier = slices.Delete(earlier, at, at+1)
			}
			return at >= 0
		})
	}
	for _, v := range present {
		findings = append(findings, newFinding(Layer, v.Path, v.Line, Error, v.Description))
	}
	return findings, err
}

// targetNow follows a file, or a Go package that is gone, to its present name.
func (c *Change) targetNow(target string) string {
	for old, renamed := range c.renamed {
		if files.Dir(old) == target && len(c.project.Index.Under(target)) == 0 {
			return files.Dir(renamed)
		}
	}
	return c.now(target)
}
