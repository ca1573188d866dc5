package rank

import (
	"math"
)

// The models are trained without vectors, so that one set serves with any embedding model or none. Meaning joins in
// after them. Likeness is in standard deviations above a project's mean.
const (
	// nearInMeaning is the likeness from which a file counts as a match, though it has no word of the task.
	nearInMeaning = 2
	// meaningWeight is the logarithm of the odds that a file gains for each standard deviation.
	meaningWeight = 0.4
)

// firstPassMeaning is what a file's likeness adds to its claim to be a candidate.
func (s *search) firstPassMeaning(fileID int) float32 {
	if s.meaning == nil {
		return 0
	}
	return 0.4 * max(s.meaning[fileID]-nearInMeaning, 0)
}

// weighMeaning multiplies each candidate's odds by its likeness.
func (s *search) weighMeaning(scores []float64) {
	if s.meaning == nil {
		return
	}
	var sum float64
	for i, c := range s.candidates {
		scores[i] *= math.Exp(meaningWeight * float64(max(s.meaning[c.fileID], 0)))
		sum += scores[i]
	}
	for i := range scores {
		scores[i] /= sum
	}
}
