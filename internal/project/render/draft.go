package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cairn/internal/project/tokens"
)

// draft is all the lines that an answer could show, in the order of showing. Fitting it keeps the
// most urgent ones that the budget holds, and counts the rest.
type draft struct {
	lines []*line
}

// line is one or more lines of text that stay or go together.
type line struct {
	text string
	// urgency orders the lines for keeping; the lowest is kept first.
	urgency float64
	// under is the line that this one makes no sense without. A heading has no urgency of its
	// own: it is kept with the first line under it.
	under   *line
	heading bool
	// noun is what the line counts as when it is left out, or "" if that needs no saying.
	noun string
	// keep puts the line's content in the JSON form. Kept lines are called in the order of showing.
	keep func()

	kept bool
}

func (d *draft) add(l line) *line {
	d.lines = append(d.lines, &l)
	return &l
}

func (d *draft) heading(under *line, text string) *line {
	return d.add(line{text: text, under: under, heading: true})
}

// cost is the price of a line and of the headings that it would bring, or -1 if it hangs under a
// line that was left out.
func (l *line) cost() int {
	cost := tokens.Estimate(l.text) + 1
	switch {
	case l.under == nil || l.under.kept:
		return cost
	case !l.under.heading || l.under.cost() < 0:
		return -1
	}
	return cost + l.under.cost()
}

// fit returns the text, and how many of each noun are not in it. beyond counts what never became
// a line. A budget of 0 is none.
func (d *draft) fit(budget int, beyond map[string]int) (text string, omitted map[string]int) {
	queue := slices.DeleteFunc(slices.Clone(d.lines), func(l *line) bool { return l.heading })
	slices.SortStableFunc(queue, func(a, b *line) int { return cmp.Compare(a.urgency, b.urgency) })
	// The footer's size depends on what is left out, so make room for it until the whole fits.
	for room := budget; ; {
		d.keepWithin(queue, room, budget == 0)
		var out strings.Builder
		for _, l := range d.lines {
			if l.kept {
				out.WriteString(l.text + "\n")
			}
		}
		omitted = d.omitted(beyond)
		text = strings.TrimPrefix(out.String(), "\n") + footer(omitted, d.cutAny())
		over := tokens.Estimate(text) - budget
		if budget == 0 || over <= 0 {
			break
		}
		if out.Len() == 0 {
			text = "budget too small\n"
			if tokens.Estimate(text) > budget {
				text = ""
			}
			break
		}
		room -= over
	}
	for _, l := range d.lines {
		if l.kept && l.keep != nil {
			l.keep()
		}
	}
	return text, omitted
}

func (d *draft) keepWithin(queue []*line, room int, all bool) {
	for _, l := range d.lines {
		l.kept = false
	}
	type list struct {
		under *line
		noun  string
	}
	closed := map[list]bool{} // A list is shown from its start, with no holes.
	for _, l := range queue {
		if !all {
			if room <= 0 || closed[list{l.under, l.noun}] {
				continue
			}
			cost := l.cost()
			if cost < 0 || cost > room {
				closed[list{l.under, l.noun}] = l.noun != ""
				continue
			}
			room -= cost
		}
		for ; l != nil; l = l.under {
			l.kept = true
		}
	}
}

func (d *draft) cutAny() bool {
	return slices.ContainsFunc(d.lines, func(l *line) bool { return !l.kept && !l.heading })
}

// omitted does not count the details of something that is itself left out.
func (d *draft) omitted(beyond map[string]int) map[string]int {
	omitted := map[string]int{"files": 0, "symbols": 0}
	for noun, n := range beyond {
		omitted[plural(noun)] += n
	}
	for _, l := range d.lines {
		holder := l.under
		for holder != nil && holder.heading {
			holder = holder.under
		}
		if !l.kept && l.noun != "" && (holder == nil || holder.kept) {
			omitted[plural(l.noun)]++
		}
	}
	return omitted
}

func plural(noun string) string { return strings.ReplaceAll(noun, " ", "_") + "s" }

func footer(omitted map[string]int, forBudget bool) string {
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(omitted)) {
		if n := omitted[key]; n > 0 {
			parts = append(parts, Count(n, strings.ReplaceAll(strings.TrimSuffix(key, "s"), "_", " ")))
		}
	}
	switch {
	case forBudget:
		return fmt.Sprintf("\nLeft out: %s. Raise --budget for more.\n", cmp.Or(strings.Join(parts, ", "), "details"))
	case len(parts) > 0:
		return fmt.Sprintf("\nLeft out as less likely: %s.\n", strings.Join(parts, ", "))
	}
	return ""
}

// fraction rises with a place in a list but stays below 1, so that no line passes into the next urgency.
func fraction(place int) float64 { return float64(place) / float64(place+10) }
