package health

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"cairn/internal/source/history"
)

// often is the changes in a year, with fixes counted twice, from which a function is often worked on.
const often = 3

// Function is a function's place.
type Function struct{ Path, Name string }

// Suspects returns the too complex functions that have most likely been changed this year, by their share of
// their files' changes.
func (p *Project) Suspects(debts []Debt, n int) (suspects []Function) {
	likely := slices.DeleteFunc(slices.Clone(debts), func(d Debt) bool {
		return d.Function == "" || p.File(d.Path).Changes+p.File(d.Path).Fixes < often
	})
	guess := func(d Debt) float64 {
		file := p.File(d.Path)
		return p.trouble(d, file.Activity) * float64(d.measure.EndLine-d.measure.Line) / float64(file.Lines)
	}
	slices.SortStableFunc(likely, func(a, b Debt) int { return cmp.Compare(guess(b), guess(a)) })
	for _, debt := range likely[:min(len(likely), n)] {
		suspects = append(suspects, Function{debt.Path, debt.Function})
	}
	return suspects
}

// trouble grows with a function's changes and fixes, and more slowly with its complexity.
func (p *Project) trouble(d Debt, a history.Activity) float64 {
	hardness := float64(d.measure.Cognitive) / float64(p.Settings.Health.MaxCognitive)
	return float64(a.Changes+2*a.Fixes) * math.Log2(1+hardness)
}

// FixFirst picks n of the sorted debts, more than two from one file only if there is room. First come the hard
// functions that are often worked on.
// If there are any, those that nobody touches come last, as they cost nobody anything.
func (p *Project) FixFirst(debts []Debt, activity map[Function]history.Activity, n int) (first []Debt) {
	var busy, rest []Debt
	for _, debt := range debts {
		if a := activity[Function{debt.Path, debt.Function}]; a.Changes+a.Fixes >= often {
			debt.Changes = a.Changes
			debt.Fixes = a.Fixes
			debt.Description = fmt.Sprintf("%s was %s, and is hard (cognitive complexity %d, limit %d)", debt.Function,
				DescribeActivity(a), debt.measure.Cognitive, p.Settings.Health.MaxCognitive)
			busy = append(busy, debt)
		} else {
			rest = append(rest, debt)
		}
	}
	score := func(d Debt) float64 { return p.trouble(d, history.Activity{Changes: d.Changes, Fixes: d.Fixes}) }
	slices.SortStableFunc(busy, func(a, b Debt) int { return cmp.Compare(score(b), score(a)) })
	if len(busy) > 0 {
		idle := func(d Debt) int { return min(1, len(d.Function)) }
		slices.SortStableFunc(rest, func(a, b Debt) int { return idle(a) - idle(b) })
	}
	perFile := map[string]int{}
	var further []Debt
	for _, debt := range append(busy, rest...) {
		perFile[debt.Path]++
		if perFile[debt.Path] <= 2 {
			first = append(first, debt)
		} else {
			further = append(further, debt)
		}
	}
	first = append(first, further...)
	first = first[:min(n, len(first))]
	for i, debt := range first {
		first[i].Advice = p.advise(debt)
	}
	p.Quote(first)
	return first
}
