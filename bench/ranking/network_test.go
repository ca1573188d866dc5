package ranking

import (
	"math"
	"math/rand/v2"
	"testing"

	"cairn/internal/analysis/rank"
)

func TestGradientIsTheSlopeOfTheLoss(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	fill := func(values []float32) []float32 {
		for i := range values {
			values[i] = random.Float32()
		}
		return values
	}
	c := ranking{TermFeatures: make([]rank.TermFeatures, 3), Right: []int{1}, Weight: 1}
	for word := range c.TermFeatures {
		fill(c.TermFeatures[word][:])
		matches := []rank.WordMatch{{Word: int32(word)}, {Word: int32(word+1) % 3}}
		fill(matches[0].Features[:])
		fill(matches[1].Features[:])
		c.Candidates = append(c.Candidates, fill(make([]float32, rank.SignalCount)))
		c.Matches = append(c.Matches, matches)
	}
	r := fitOptions{inputs: rank.SignalNames[:], units: 6, wordUnits: 4}
	net, gradient := newNetwork(r), newNetwork(r)
	net.randomize(random)
	net.addGradient(gradient, c)

	lossWith := func(value *float32, change float32) float64 {
		defer func(old float32) { *value = old }(*value)
		*value += change
		candidates, _ := withFits(&net.words, c)
		return -math.Log(net.model.Probabilities(candidates)[1])
	}
	values, ownCount := net.parameters()
	slopes, _ := gradient.parameters()
	steep := 0
	for i, value := range values {
		const step = 1e-3
		want := (lossWith(value, step) - lossWith(value, -step)) / (2 * step)
		if math.Abs(want-float64(*slopes[i])) > 5e-4 {
			t.Errorf("weight %d: slope %v, measured %v", i, *slopes[i], want)
		}
		if i >= ownCount && math.Abs(want) > 5e-3 {
			steep++
		}
	}
	if steep < 50 {
		t.Errorf("only %d of the word model's weights bear on the loss", steep)
	}
}
