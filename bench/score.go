package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

// outcome is how one task was answered.
type outcome struct {
	Task task `json:"task"`
	// Files and Symbols are in the order shown; a symbol is "path:name".
	Files   []string `json:"files"`
	Symbols []string `json:"symbols"`
	// InBudget holds the files of the answer at the default budget, or is nil where that was not asked.
	InBudget []string `json:"in_budget"`
	Sure     bool     `json:"high_confidence"`
}

func allWithin(gold, shown []string, k int) bool {
	return !slices.ContainsFunc(gold, func(item string) bool { return !slices.Contains(shown[:min(k, len(shown))], item) })
}

// reciprocalRank is 1/n when the first gold file is the nth of the first ten, else 0.
func (o outcome) reciprocalRank() float64 {
	place := slices.IndexFunc(o.Files, func(file string) bool { return slices.Contains(o.Task.GoldFiles, file) })
	if place < 0 || place >= 10 {
		return 0
	}
	return 1 / float64(place+1)
}

// mean gathers one column of the table.
type mean struct {
	sum float64
	n   int
}

func (m *mean) add(value float64) {
	m.sum = m.sum + value
	m.n = m.n + 1
}

func (m *mean) count(yes bool) {
	if m.n++; yes {
		m.sum++
	}
}

func (m mean) String() string {
	if m.n == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f", 100*m.sum/float64(m.n))
}

// printScores prints one row for each value of key, as a Markdown table.
func printScores(out io.Writer, heading string, outcomes []outcome, key func(outcome) string) {
	table := fmt.Sprintf("| %s | n | Hit@1 | Acc@5 | Acc@10 | MRR | function Acc@10 | in the default answer | `high` | Hit@1 when `high` |\n|%s\n", heading, strings.Repeat("---|", 10))
	keys, groups := groupBy(outcomes, key)
	for _, name := range keys {
		var hit, five, ten, mrr, functions, inBudget, sure, sureHit mean
		for _, o := range groups[name] {
			gold := o.Task.GoldFiles
			hit.count(o.reciprocalRank() == 1)
			five.count(allWithin(gold, o.Files, 5))
			ten.count(allWithin(gold, o.Files, 10))
			mrr.add(o.reciprocalRank())
			if len(o.Task.GoldSymbols) > 0 {
				functions.count(allWithin(o.Task.GoldSymbols, o.Symbols, 10))
			}
			if o.InBudget != nil {
				inBudget.count(allWithin(gold, o.InBudget, len(o.InBudget)))
			}
			if sure.count(o.Sure); o.Sure {
				sureHit.count(o.reciprocalRank() == 1)
			}
		}
		table += fmt.Sprintf("| %s | %d | %s | %s | %s | %s | %s | %s | %s | %s |\n", name, hit.n, hit, five, ten, mrr, functions, inBudget, sure, sureHit)
	}
	_, _ = fmt.Fprintln(out, table)
}

func bySet(o outcome) string  { return o.Task.Set }
func byRepo(o outcome) string { return o.Task.Set + ": " + o.Task.Repo }
