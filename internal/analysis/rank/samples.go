package rank

import (
	"slices"
	"strings"

	"cairn/internal/source/lang/facts"
)

// Sample is all that the models read of one file, for training. Its WordFit signals are not set.
type Sample struct {
	Path          string
	Signals       []float32
	Matches       []WordMatch
	Symbols       []facts.Symbol
	SymbolSignals [][]float32
}

// Samples returns the features of a task's words, and its candidates, unweighed.
func Samples(source Source, task string, withSymbols bool) ([]TermFeatures, []Sample, error) {
	s, err := measure(source, Request{Task: task, Within: "."})
	if err != nil {
		return nil, nil, err
	}
	samples := make([]Sample, len(s.candidates))
	for i, c := range s.candidates {
		samples[i] = Sample{Path: strings.Clone(c.File.Path), Signals: slices.Clone(c.Signals[:]), Matches: c.matches}
		if withSymbols {
			samples[i].Symbols = c.symbols
			samples[i].SymbolSignals = s.symbolSignals(c)
		}
	}
	return s.termFeatures, samples, nil
}
