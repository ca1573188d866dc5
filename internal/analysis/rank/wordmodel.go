package rank

import "math"

const (
	// FitCount is how many signals the word model gives a file.
	FitCount = 12
	// WordMass is the most that a task's words weigh together.
	WordMass = 3
	// SpareWeight is added to their strengths, so that a task of weak words weighs less.
	SpareWeight = 0.5
)

// WordModel does what BM25's formula does, but is learned: how much each word of a task weighs, and
// which features of having it count. It sees only features, never the word itself.
type WordModel struct {
	TermFeatures []string `json:"term_features"`
	Features     []string `json:"match_features"`
	// Hidden reads a word's features. From what it gives, Weight and Leans make the word's Reading.
	Hidden []Row `json:"hidden"`
	Weight Row   `json:"weight"`
	Leans  []Row `json:"leans"`
	// Fits each read the features of one match.
	Fits []Row `json:"fits"`
}

// Row is a weighted sum.
type Row struct {
	In   []float32 `json:"in"`
	Bias float32   `json:"bias"`
}

// Sum applies the row to values.
func (r *Row) Sum(values []float32) float32 { return r.Bias + dot(r.In, values) }

// Reading is what the model makes of one word.
type Reading struct {
	Hidden []float32
	// Strength is the word's own; Weight is its part of WordMass.
	Strength, Weight float32
	// Leans shift each fit, so that a way can count for a name and not for an English word.
	Leans [FitCount]float32
}

// Read weighs a task's words.
func (m *WordModel) Read(features []TermFeatures) []Reading {
	readings := make([]Reading, len(features))
	hidden := make([]float32, len(features)*len(m.Hidden))
	sum := float32(SpareWeight)
	for i := range readings {
		r := &readings[i]
		r.Hidden = hidden[:len(m.Hidden)]
		hidden = hidden[len(m.Hidden):]
		for h := range m.Hidden {
			r.Hidden[h] = max(m.Hidden[h].Sum(features[i][:]), 0)
		}
		for k := range r.Leans {
			r.Leans[k] = m.Leans[k].Sum(r.Hidden)
		}
		r.Strength = float32(math.Log1p(math.Exp(float64(m.Weight.Sum(r.Hidden)))))
		sum += r.Strength
	}
	for i := range readings {
		readings[i].Weight = WordMass * readings[i].Strength / sum
	}
	return readings
}

// Gain is what one match adds to the kth fit, before its word's weight.
func (m *WordModel) Gain(k int, r *Reading, match *WordMatch) float32 {
	return max(m.Fits[k].Sum(match.Features[:])+r.Leans[k], 0)
}

// Fit sets a file's WordFit signals from its matches.
func (m *WordModel) Fit(readings []Reading, matches []WordMatch, signals []float32) {
	fits := signals[WordFit:][:FitCount]
	clear(fits)
	for i := range matches {
		r := &readings[matches[i].Word]
		for k := range fits {
			fits[k] += r.Weight * m.Gain(k, r, &matches[i])
		}
	}
}
