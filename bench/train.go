package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"cairn/internal/analysis/rank"
)

// folds is the number of groups of repositories; each is scored by a model that never saw it.
const folds = 5

// example is one task with its candidates.
type example struct {
	Task         task
	TermFeatures []rank.TermFeatures
	Samples      []rank.Sample
}

// A real task is worth several that are made from commits. Of those, one that came with a test is
// more like a bug report than one that tidied up.
const (
	realWeight     = 5
	testedWeight   = 1.5
	untestedWeight = 0.7
)

func (l example) ranking() ranking {
	c := ranking{TermFeatures: l.TermFeatures, Weight: realWeight}
	if l.Task.Tested {
		c.Weight = testedWeight
	} else if l.Task.Set == historySet {
		c.Weight = untestedWeight
	}
	for i, sample := range l.Samples {
		c.Candidates = append(c.Candidates, sample.Signals)
		c.Matches = append(c.Matches, sample.Matches)
		if slices.Contains(l.Task.GoldFiles, sample.Path) {
			c.Right = append(c.Right, i)
		}
	}
	return c
}

func trainCommand() *cobra.Command {
	var repos, snapshots, out string
	cmd := &cobra.Command{
		Use:   "train --repos DIR --snapshots DIR TASKS.jsonl...",
		Short: "Fit the ranker's model, and print its accuracy cross-validated by repository",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, files []string) error {
			return withCairn(func(cairn, _ string) error {
				examples, err := gatherExamples(cairn, files, repos, snapshots)
				if err != nil {
					return err
				}
				outcomes := crossValidate(examples)
				printScores(os.Stdout, "set, cross-validated", outcomes, bySet)
				return writeJSON(out, fitModels(examples))
			})
		},
	}
	cmd.Flags().StringVar(&repos, "repos", "", "the `DIR` that holds a clone of each repository, as OWNER+NAME")
	cmd.Flags().StringVar(&snapshots, "snapshots", "",
		"a `DIR` for an indexed copy of each commit, reused by later runs")
	cmd.Flags().StringVar(&out, "out", filepath.Join("internal", "rank", "model.json"), "where to write the model")
	_, _ = cmd.MarkFlagRequired("repos"), cmd.MarkFlagRequired("snapshots")
	return cmd
}

func gatherExamples(cairn string, files []string, clones, snapshots string) ([]example, error) {
	given, err := readTasks(files)
	if err == nil {
		snapshots, err = filepath.Abs(snapshots)
	}
	if err == nil {
		err = os.MkdirAll(snapshots, 0o755)
	}
	if err != nil {
		return nil, err
	}
	repos, byName := groupBy(given, func(t task) string { return t.Repo })
	examples := make([][]example, len(repos))
	var runs errgroup.Group
	runs.SetLimit(2)
	for i, repo := range repos {
		runs.Go(func() error {
			clone, err := findClone(clones, repo)
			if err != nil {
				return err
			}
			tasks, err := commitTasks(clone, repo)
			for _, t := range byName[repo] {
				tasks = append(tasks, t, t.firstLine())
			}
			if err == nil {
				err = makeSnapshots(cairn, clone, snapshots, tasks)
			}
			if err == nil {
				examples[i], err = measureTasks(snapshots, tasks)
			}
			fmt.Fprintf(os.Stderr, "%s: %d tasks\n", repo, len(examples[i]))
			return err
		})
	}
	err = runs.Wait()
	return slices.Concat(examples...), err
}

func measureTasks(snapshots string, tasks []task) (examples []example, err error) {
	tasks = slices.DeleteFunc(tasks, func(t task) bool { return !t.answerable(snapshotDir(snapshots, t)) })
	dirs, byDir := groupBy(tasks, func(t task) string { return snapshotDir(snapshots, t) })
	for _, dir := range dirs {
		err := withSnapshot(dir, func(source rank.Source) error {
			for _, t := range byDir[dir] {
				features, samples, err := rank.Samples(source, t.Query, len(t.GoldSymbols) > 0)
				if err != nil {
					return err
				}
				examples = append(examples, example{t, features, samples})
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return examples, nil
}

func fitModels(examples []example) *rank.Models {
	var files, symbols []ranking
	for _, l := range examples {
		c := l.ranking()
		files = append(files, c)
		for _, i := range c.Right {
			symbols = append(symbols, symbolRanking(l.Task, l.Samples[i]))
		}
	}
	net := fit(files, fitOptions{
		inputs: rank.SignalNames[:], units: 40, wordUnits: 16, epochs: 8, decay: 4e-4, vary: withGaps,
	})
	return &rank.Models{
		Words: net.words, Files: net.model,
		Symbols: fit(symbols, fitOptions{inputs: rank.SymbolSignalNames[:], units: 4, epochs: 120, decay: 1e-2}).model,
	}
}

func symbolRanking(t task, sample rank.Sample) ranking {
	c := ranking{Candidates: sample.SymbolSignals, Weight: 1}
	for i, symbol := range sample.Symbols {
		if slices.Contains(t.GoldSymbols, sample.Path+":"+symbol.Name) {
			c.Right = append(c.Right, i)
		}
	}
	return c
}

// One example in gapEvery lacks each signal, and as many lack all history.
const gapEvery = 10

// withGaps teaches the model to lean on no one signal, and to do without commits, as it must in a shallow clone.
func withGaps(c ranking, random *rand.Rand) ranking {
	var kept rank.Signals
	for i := range rank.WordFit {
		if random.IntN(gapEvery) > 0 {
			kept[i] = gapEvery / (gapEvery - 1.0)
		}
	}
	c.Candidates = cloneEach(c.Candidates)
	if random.IntN(gapEvery) == 0 {
		clear(kept[rank.SimilarCommits : rank.HasHistory+1])
		c = withoutCommitWords(c)
	}
	for _, signals := range c.Candidates {
		for i := range signals {
			signals[i] *= kept[i]
		}
	}
	return c
}

func withoutCommitWords(c ranking) ranking {
	c.TermFeatures = slices.Clone(c.TermFeatures)
	c.Matches = cloneEach(c.Matches)
	for i := range c.TermFeatures {
		clear(c.TermFeatures[i][rank.CommonInCommits:])
	}
	for i, matches := range c.Matches {
		for m := range matches {
			clear(matches[m].Features[rank.InCommits:])
		}
		c.Matches[i] = slices.DeleteFunc(matches, func(m rank.WordMatch) bool {
			return m == rank.WordMatch{Word: m.Word}
		})
	}
	return c
}

func cloneEach[T any](lists [][]T) [][]T {
	clones := make([][]T, len(lists))
	for i, list := range lists {
		clones[i] = slices.Clone(list)
	}
	return clones
}

// crossValidate deals the repositories into folds, those with the most real tasks first.
func crossValidate(examples []example) (outcomes []outcome) {
	given := slices.DeleteFunc(slices.Clone(examples), func(l example) bool { return l.Task.Set == historySet })
	repos, byName := groupBy(given, func(l example) string { return l.Task.Repo })
	slices.SortStableFunc(repos, func(a, b string) int { return len(byName[b]) - len(byName[a]) })
	results := make([][]outcome, folds)
	var runs errgroup.Group
	for fold := range folds {
		runs.Go(func() error {
			held := func(l example) bool { return slices.Index(repos, l.Task.Repo)%folds == fold }
			models := fitModels(slices.DeleteFunc(slices.Clone(examples), held))
			for _, l := range examples {
				if held(l) {
					results[fold] = append(results[fold], predict(models, l))
				}
			}
			return nil
		})
	}
	_ = runs.Wait() // No fold can fail.
	return slices.Concat(results...)
}

// predict orders files and symbols as a search would with these models.
func predict(models *rank.Models, l example) outcome {
	candidates, _ := withFits(&models.Words, l.ranking())
	probabilities := models.FileProbabilities(candidates)
	order := rank.BestFirst(probabilities)
	result := outcome{Task: l.Task, Sure: len(order) > 0 && probabilities[order[0]] >= rank.SureScore}
	var files []rank.FileSymbols
	for _, i := range order[:min(len(order), 10)] {
		sample := l.Samples[i]
		result.Files = append(result.Files, sample.Path)
		files = append(files, rank.FileSymbols{
			FileScore: probabilities[i], Symbols: sample.Symbols, Signals: sample.SymbolSignals,
		})
	}
	for i, matches := range models.PickSymbols(files) {
		for _, match := range matches {
			result.Symbols = append(result.Symbols, result.Files[i]+":"+match.Name)
		}
	}
	return result
}
