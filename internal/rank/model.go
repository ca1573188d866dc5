package rank

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"math"
	"slices"
	"strings"
	"sync"

	"cairn/internal/lang"
)

// Model weighs signals: a weight for each, plus a few hidden units for how they bear on one another.
type Model struct {
	// Inputs names the signals, in order.
	Inputs  []string  `json:"inputs"`
	Weights []float32 `json:"weights"`
	Units   []Unit    `json:"units"`
}

// Unit adds Out times its weighted sum of the signals, when that sum is above zero.
type Unit struct {
	In   []float32 `json:"in"`
	Bias float32   `json:"bias"`
	Out  float32   `json:"out"`
}

// Models are the two that a search uses. "go run ./bench train" writes them.
type Models struct {
	Files   Model `json:"files"`
	Symbols Model `json:"symbols"`
}

//go:embed model.json
var modelFile []byte

var models = sync.OnceValue(func() *Models {
	var m Models
	if err := json.Unmarshal(modelFile, &m); err != nil {
		panic("rank: model.json: " + err.Error())
	}
	return &m
})

// Score is the logarithm of a candidate's odds against the others.
func (m *Model) Score(signals []float32) float32 {
	score := dot(m.Weights, signals)
	for i := range m.Units {
		score += m.Units[i].Out * m.Units[i].Activation(signals)
	}
	return score
}

// Activation is the unit's weighted sum, or zero if that is negative.
func (u *Unit) Activation(signals []float32) float32 { return max(u.Bias+dot(u.In, signals), 0) }

func dot(weights, signals []float32) (sum float32) {
	signals = signals[:len(weights)]
	for i, weight := range weights {
		sum += weight * signals[i]
	}
	return sum
}

// Chances scores rivals and turns the scores into chances that add up to 1.
func (m *Model) Chances(rivals [][]float32) []float64 {
	chances, best, sum := make([]float64, len(rivals)), math.Inf(-1), 0.0
	for i, signals := range rivals {
		chances[i] = float64(m.Score(signals))
		best = max(best, chances[i])
	}
	for i := range chances {
		chances[i] = math.Exp(chances[i] - best)
		sum += chances[i]
	}
	for i := range chances {
		chances[i] /= sum
	}
	return chances
}

// FileChances is the model's verdict, with one rule above it: a test that merely repeats the
// task's words stands behind the best source file, unless the task is about tests.
func (m *Models) FileChances(rivals [][]float32) []float64 {
	chances := m.Files.Chances(rivals)
	unasked := func(v []float32) bool { return v[IsTest] > 0 && v[RoleWanted]+v[MentionInTitle] == 0 }
	var bestTest, bestSource, sum float64
	for i, v := range rivals {
		if unasked(v) {
			bestTest = max(bestTest, chances[i])
		} else if v[IsTest]+v[IsDoc]+v[IsConfig]+v[IsExample]+v[IsForeign] == 0 && v[Cover] >= leastCover {
			bestSource = max(bestSource, chances[i])
		}
	}
	for i, v := range rivals {
		if unasked(v) && bestSource > 0 {
			chances[i] *= min(bestSource/bestTest/2, 1)
		}
		sum += chances[i]
	}
	for i := range chances {
		chances[i] /= sum
	}
	return chances
}

// leastCover is the share of the title that a source file must have to be put before a test.
const leastCover = 0.25

// BestFirst returns the places of chances from the largest down; equal ones keep their order.
func BestFirst(chances []float64) []int {
	order := make([]int, len(chances))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(chances[b], chances[a]), a-b) })
	return order
}

// weigh scores the candidates and puts the best first.
func weigh(candidates []*Candidate) {
	rivals := make([][]float32, len(candidates))
	for i, c := range candidates {
		rivals[i] = c.Signals[:]
	}
	for i, chance := range models().FileChances(rivals) {
		candidates[i].score = chance
	}
	slices.SortStableFunc(candidates, func(a, b *Candidate) int { return cmp.Compare(b.score, a.score) })
}

// Sample is one file's signals and its symbols', for training.
type Sample struct {
	Path          string
	Signals       []float32
	Symbols       []lang.Symbol
	SymbolSignals [][]float32
}

// Samples returns a task's candidates, unweighed.
func Samples(source Source, task string, withSymbols bool) ([]Sample, error) {
	s, err := measure(source, Request{Task: task, Within: "."})
	if err != nil {
		return nil, err
	}
	samples := make([]Sample, len(s.candidates))
	for i, c := range s.candidates {
		samples[i] = Sample{Path: strings.Clone(c.File.Path), Signals: slices.Clone(c.Signals[:])}
		if withSymbols {
			samples[i].Symbols, samples[i].SymbolSignals = c.symbols, s.symbolSignals(c)
		}
	}
	return samples, nil
}
