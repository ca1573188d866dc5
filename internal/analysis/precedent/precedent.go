// Package precedent finds how a change like a task's was made before: the earlier commits, an attempt that was
// reverted, and the places that hold a sibling of what the task adds.
package precedent

import (
	"cmp"
	"math"
	"slices"

	"cairn/internal/analysis/rank"
	"cairn/internal/source/history"
	"cairn/internal/source/terms"
)

const (
	// maxPrecedents is how many commits are told.
	maxPrecedents = 2
	// minLikeness is how like the task a commit's words must be, and minStrength the same with its files. A commit
	// of one file names no other, so it must be likest.
	minLikeness      = 0.35
	minLikenessOfOne = 0.55
	minStrength      = 0.2
	// minRevertLikeness is for the subject of a revert, which must touch a file with minRevertScore.
	minRevertLikeness = 0.4
	minRevertScore    = 0.2
)

// candidate is a commit that changed one of the task's likeliest files.
type candidate struct {
	*history.Commit
	// likeness compares its message with the task, and fit is the share of its files that the task is expected to
	// change. best is the highest chance of any one of them.
	likeness, fit, best float64
	isRevert            bool
}

// strength favours a commit of a few files, which tells more than one of a single file.
func (c candidate) strength() float64 {
	const few = 5
	return c.likeness * c.fit * math.Sqrt(float64(min(len(c.Files), few)))
}

// choose returns the commits that are like the task, the likest first, and at most one revert.
func choose(log *history.Log, result rank.Result, sibling *Sibling) (precedents, reverts []candidate) {
	if sibling != nil && sibling.addedBy != nil {
		precedents = append(precedents, candidate{Commit: sibling.addedBy})
	}
	found := candidates(log, result)
	slices.SortStableFunc(found, func(a, b candidate) int { return cmp.Compare(b.strength(), a.strength()) })
	for _, c := range found {
		switch {
		case c.isRevert && reverts == nil && c.likeness >= minRevertLikeness && c.best >= minRevertScore:
			reverts = append(reverts, c)
		case c.isRevert,
			len(precedents) == maxPrecedents,
			precedents != nil && slices.Equal(precedents[0].Subject, c.Subject):
		case len(c.Files) == 1 && c.likeness < minLikenessOfOne:
		case c.likeness >= minLikeness && c.strength() >= minStrength:
			precedents = append(precedents, c)
		}
	}
	return precedents, reverts
}

func candidates(log *history.Log, result rank.Result) (found []candidate) {
	const minChance = 0.1
	chances := chancesOfChange(log, result.Matches)
	for i := range log.Commits {
		c := candidate{Commit: &log.Commits[i]}
		for _, file := range c.Files {
			c.fit += chances[file] / float64(len(c.Files))
			c.best = max(c.best, chances[file])
		}
		if c.best >= minChance {
			found = append(found, c)
		}
	}
	if found == nil {
		return nil
	}
	words := newWords(log, result.Query)
	revert := terms.Hash(terms.Stem("revert"))
	for i := range found {
		c := &found[i]
		c.isRevert = len(c.Subject) > 0 && slices.Contains(c.Subject[:min(len(c.Subject), 2)], revert)
		c.likeness = words.likeness(c.Commit, revert)
	}
	return found
}

// chancesOfChange gives, for each of the history's paths, the chance that the task changes it.
func chancesOfChange(log *history.Log, matches []rank.Match) []float64 {
	// testShare is how often a file's first test changes with it. Of any other file, nothing is known.
	const testShare, unknown = 0.6, 0.05
	byPath := map[string]float64{}
	for _, match := range matches {
		byPath[match.File.Path] += match.Score
		for position, test := range match.Tests {
			byPath[test] += testShare * match.Score / float64(position+1)
		}
	}
	chances := make([]float64, len(log.Paths))
	for i, path := range log.Paths {
		chances[i] = min(max(byPath[path], unknown), 1)
	}
	return chances
}

// words compares a task with commit messages. A word weighs by its rarity among their subjects.
type words struct {
	subjects    map[uint32]int
	commits     int
	title, body map[uint32]bool
	titleWeight float64
}

func newWords(log *history.Log, query rank.Query) *words {
	w := &words{
		subjects: make(map[uint32]int, len(log.Commits)), commits: len(log.Commits),
		title: map[uint32]bool{}, body: map[uint32]bool{},
	}
	for i := range log.Commits {
		for _, term := range log.Commits[i].Subject {
			w.subjects[term]++
		}
	}
	for _, term := range terms.Terms(query.Title) {
		if hash := terms.Hash(term); !terms.Stop(term) && !w.title[hash] {
			w.title[hash] = true
			w.titleWeight += w.weight(hash)
		}
	}
	for _, term := range query.Terms {
		w.body[terms.Hash(term.Stem)] = term.Prose
	}
	return w
}

// weight is low for a word that at most one subject has: that is a number, or what is new in this very change.
func (w *words) weight(term uint32) float64 {
	rarity := math.Log(float64(w.commits+2) / float64(w.subjects[term]+1))
	if w.subjects[term] == 0 || w.subjects[term] == 1 && !w.title[term] {
		return rarity / 3
	}
	return rarity
}

// likeness is the geometric mean of two shares: of the task's title in the message, and of the subject in the task.
func (w *words) likeness(commit *history.Commit, ignored uint32) float64 {
	const bodyShare = 0.4
	var inMessage, inTask, subjectWeight float64
	for _, term := range commit.Subject {
		weight := w.weight(term)
		switch {
		case term == ignored:
			continue
		case w.title[term]:
			inMessage += weight
			inTask += weight
		case w.body[term]:
			inTask += bodyShare * weight
		}
		subjectWeight += weight
	}
	for _, term := range commit.Body {
		if w.title[term] {
			inMessage += bodyShare * w.weight(term)
		}
	}
	if inTask == 0 || inMessage == 0 {
		return 0
	}
	return math.Sqrt(inMessage / w.titleWeight * inTask / subjectWeight)
}
