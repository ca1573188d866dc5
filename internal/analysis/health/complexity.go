package health

import (
	"cmp"
	"fmt"
	"slices"

	"cairn/internal/base/config"
	"cairn/internal/index"
	"cairn/internal/source/history"
	"cairn/internal/source/lang/facts"
)

// The levels of risk, criticality and severity.
const (
	Low      = "Low"
	Medium   = "Medium"
	High     = "High"
	Critical = "Critical"
)

// TooComplex reports whether a function is past a limit. A long flat switch has many paths and is
// easy to read, so the cyclomatic limit holds only where the cognitive complexity passes it too.
func TooComplex(m facts.Measure, limits config.Health) bool {
	return m.Cognitive > limits.MaxCognitive || min(m.Cyclomatic, m.Cognitive) > limits.MaxCyclomatic
}

// DescribeComplexity gives a function's metrics beside the limits.
func DescribeComplexity(m facts.Measure, limits config.Health) string {
	return fmt.Sprintf("%s has cyclomatic complexity %d (limit %d), cognitive %d (limit %d), nesting %d",
		m.Name, m.Cyclomatic, limits.MaxCyclomatic, m.Cognitive, limits.MaxCognitive, m.Nesting)
}

// Complexity is a file's cognitive complexity: the sum of its functions'.
func Complexity(parsed *facts.Facts) (sum int) {
	for _, m := range parsed.Functions {
		sum += m.Cognitive
	}
	return sum
}

// Churn is how often files changed in the year up to the newest commit.
type Churn struct {
	files map[string]history.Activity
	// often is the count from which a file is among the most changed.
	often int
}

const (
	day  = 24 * 60 * 60
	year = 365 * day
	// minOften keeps a young project from being all hotspots.
	minOften = 3
)

// YearStart is a year before the newest commit, not before today, so that a checkout always gives the same figures.
func YearStart(log *history.Log) int64 {
	if len(log.Commits) == 0 {
		return 0
	}
	return log.Commits[0].Time - year
}

// ChurnOf takes a log that may be nil.
func ChurnOf(log *history.Log) Churn {
	churn := Churn{often: minOften}
	if log == nil || len(log.Commits) == 0 {
		return churn
	}
	churn.files = log.Activity(YearStart(log))
	counts := make([]int, 0, len(churn.files))
	for _, activity := range churn.files {
		counts = append(counts, activity.Changes)
	}
	if slices.Sort(counts); len(counts) > 0 {
		churn.often = max(minOften, counts[(len(counts)-1)*9/10])
	}
	return churn
}

// Changes counts a file's commits.
func (c Churn) Changes(path string) int { return c.files[path].Changes }

// isHotspot reports whether a file is among the tenth that changed most, and has a function past a limit.
func (c Churn) isHotspot(path string, parsed *facts.Facts, limits config.Health) bool {
	return c.Changes(path) >= c.often && hasComplexFunction(parsed, limits)
}

func hasComplexFunction(parsed *facts.Facts, limits config.Health) bool {
	return slices.ContainsFunc(parsed.Functions, func(m facts.Measure) bool { return TooComplex(m, limits) })
}

// Hotspot is a file with complex code that changes.
type Hotspot struct {
	File       string `json:"file"`
	Complexity int    `json:"complexity_score"`
	Changes    int    `json:"change_frequency"`
	Risk       string `json:"risk_level"`
}

// Hotspots ranks the changed files that have a function past a limit by complexity times changes.
func (p *Project) Hotspots() (hotspots []Hotspot) {
	for _, file := range p.Files {
		if file.Changes > 0 && hasComplexFunction(file.Facts, p.Settings.Health) {
			level := Low
			if file.Changes >= p.churn.often {
				level = High
			} else if 2*file.Changes >= p.churn.often {
				level = Medium
			}
			hotspots = append(hotspots, Hotspot{file.Path, Complexity(file.Facts), file.Changes, level})
		}
	}
	slices.SortStableFunc(hotspots, func(a, b Hotspot) int {
		return cmp.Compare(b.Complexity*b.Changes, a.Complexity*a.Changes)
	})
	return hotspots
}

// ShowPercent rounds, but never to none or all of something that is in between.
func ShowPercent(percent float64) string {
	if percent > 0 && percent < 100 {
		percent = min(99, max(1, percent))
	}
	return fmt.Sprintf("%.0f%%", percent)
}

// Risks names what is risky about a file.
func (p *Project) Risks(file *File) []string {
	var covered *float64
	if file.HasCoverage() {
		covered = file.Percent()
	}
	spared := file.Reached || file.Unjudged
	return risks(p.churn, file.File, file.Facts, p.Settings.Health, covered, spared, file.InCycle)
}

func risks(
	churn Churn, file *index.File, parsed *facts.Facts, limits config.Health, covered *float64, isReached, inCycle bool,
) (named []string) {
	if churn.isHotspot(file.Path, parsed, limits) {
		named = append(named,
			fmt.Sprintf("hotspot (%d changes in a year, complexity %d)", churn.Changes(file.Path), Complexity(parsed)))
	}
	switch {
	case len(parsed.Functions) == 0:
	case covered != nil && *covered < LowCoverage:
		named = append(named, fmt.Sprintf("untested (%s covered)", ShowPercent(*covered)))
	case covered == nil && seemsUntested(file, isReached):
		named = append(named, "untested (estimate: no test reaches it)")
	}
	if inCycle {
		named = append(named, "in a cycle")
	}
	return named
}
