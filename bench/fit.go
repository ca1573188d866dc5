package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"cairn/internal/rank"
)

// contest is one lesson: rivals with their signals, and which of them are right.
type contest struct {
	Rivals [][]float32
	Right  []int
	Weight float32
}

// recipe says how a model is fitted.
type recipe struct {
	inputs        []string
	units, epochs int
	decay         float32
	// vary, if set, gives the rivals as one lesson sees them.
	vary func([][]float32, *rand.Rand) [][]float32
}

const (
	batchSize    = 32
	learningRate = 0.015
)

// fit minimises the cross-entropy of the right rivals with Adam. The same contests give the same model.
func fit(contests []contest, r recipe) rank.Model {
	random := rand.New(rand.NewPCG(7, 11))
	model, gradient := blankModel(r), blankModel(r)
	for i := range model.Units {
		for j := range model.Units[i].In {
			model.Units[i].In[j] = float32(random.NormFloat64()) * 0.2
		}
		model.Units[i].Out = 0.3 * float32(1-2*(i%2))
	}
	values, slopes := parameters(&model), parameters(&gradient)
	means, squares := make([]float32, len(values)), make([]float32, len(values))
	contests = slices.DeleteFunc(slices.Clone(contests), func(c contest) bool { return len(c.Right) == 0 })
	step, steps := 0, r.epochs*(len(contests)/batchSize+1)
	for range r.epochs {
		random.Shuffle(len(contests), func(i, j int) { contests[i], contests[j] = contests[j], contests[i] })
		for batch := range slices.Chunk(contests, batchSize) {
			for _, c := range batch {
				if r.vary != nil {
					c.Rivals = r.vary(c.Rivals, random)
				}
				addGradient(&model, &gradient, c)
			}
			step++
			rate := learningRate * float32(steps-step) / float32(steps) * min(float32(step)/100, 1)
			for i, value := range values {
				slope := *slopes[i]/batchSize + r.decay**value
				means[i], squares[i] = 0.9*means[i]+0.1*slope, 0.99*squares[i]+0.01*slope*slope
				*value -= rate * means[i] / (float32(math.Sqrt(float64(squares[i]))) + 1e-6)
				*slopes[i] = 0
			}
		}
	}
	for _, value := range values {
		*value = float32(math.Round(float64(*value)*1000) / 1000)
	}
	return model
}

func blankModel(r recipe) rank.Model {
	model := rank.Model{Inputs: r.inputs, Weights: make([]float32, len(r.inputs)), Units: make([]rank.Unit, r.units)}
	for i := range model.Units {
		model.Units[i].In = make([]float32, len(r.inputs))
	}
	return model
}

func parameters(model *rank.Model) (all []*float32) {
	for i := range model.Weights {
		all = append(all, &model.Weights[i])
	}
	for i := range model.Units {
		unit := &model.Units[i]
		all = append(all, &unit.Bias, &unit.Out)
		for j := range unit.In {
			all = append(all, &unit.In[j])
		}
	}
	return all
}

func addGradient(model, gradient *rank.Model, c contest) {
	for i, chance := range model.Chances(c.Rivals) {
		if slices.Contains(c.Right, i) {
			chance -= 1 / float64(len(c.Right))
		}
		if math.Abs(chance) < 1e-3 {
			continue
		}
		slope, signals := c.Weight*float32(chance), c.Rivals[i]
		addScaled(gradient.Weights, signals, slope)
		for u := range model.Units {
			if active := model.Units[u].Activation(signals); active > 0 {
				into := &gradient.Units[u]
				into.Out += slope * active
				into.Bias += slope * model.Units[u].Out
				addScaled(into.In, signals, slope*model.Units[u].Out)
			}
		}
	}
}

func addScaled(sum, values []float32, factor float32) {
	for i, value := range values {
		sum[i] += factor * value
	}
}
