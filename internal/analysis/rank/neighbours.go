package rank

import (
	"cmp"
	"math"
	"slices"

	"cairn/internal/source/lang/facts"
)

// A report names the code that its author called; the bug is often one step behind it. So the
// top matches, the few source files that match best so far, lend weight to their neighbours.
const (
	topMatchCount = 4
	// topMatchSharpness is how much a better match outweighs a worse one.
	topMatchSharpness = 3
	// followedSymbols is how many of a top match's symbols have their calls followed.
	followedSymbols = 3
)

type topMatch struct {
	*Candidate
	weight float32
}

func (s *search) topMatches() (topMatches []topMatch) {
	for _, c := range s.candidates {
		if v := &c.Signals; roleOf(c.File) == sourceRole {
			blend := v[Text] + v[Chunk] + 0.2*v[SimilarCommits] +
				0.3*(v[Names]+v[Path]+v[Mention]+v[LastFrame]+v[DefinesTitle]+v[CommitWords])
			topMatches = append(topMatches, topMatch{c, float32(math.Exp(topMatchSharpness * float64(blend)))})
		}
	}
	slices.SortStableFunc(topMatches, func(a, b topMatch) int { return cmp.Compare(b.weight, a.weight) })
	topMatches = topMatches[:min(len(topMatches), topMatchCount)]
	var sum float32
	for _, l := range topMatches {
		sum += l.weight
	}
	for i := range topMatches {
		topMatches[i].weight /= sum
	}
	return topMatches
}

func (s *search) setNeighbours() error {
	byPath := s.byPath()
	topMatches := s.topMatches()
	for _, l := range topMatches {
		edges, err := s.Index.EdgesFrom(l.File.Path)
		if err != nil {
			return err
		}
		for _, edge := range edges {
			if c := byPath[edge.To]; c != nil {
				c.Signals[UsedByTopMatch] += l.weight
			}
		}
		if err := s.followCalls(l); err != nil {
			return err
		}
		l.Signals[TopMatch] = l.weight
	}
	s.setChangesWithTopMatch(topMatches)
	return nil
}

// followCalls credits the files that define the names which a top match's best symbols call. It goes
// by name, since in a dynamic language most receivers have no known type.
func (s *search) followCalls(l topMatch) error {
	data, err := s.Index.EncodedFacts(l.File)
	if err != nil || data == nil {
		return err
	}
	parsed, err := facts.DecodeSections(data, facts.RefSection)
	if err != nil {
		return err
	}
	probabilities := models().Symbols.Probabilities(s.symbolSignals(l.Candidate))
	best := BestFirst(probabilities)
	best = best[:min(len(best), followedSymbols)]
	called := map[string]float32{}
	for _, ref := range parsed.Refs {
		if _, name := ref.Target.Cut(); (ref.Kind.Runs() || ref.Kind.IsBase()) &&
			slices.Contains(best, ref.From) {
			called[name] = max(called[name], float32(probabilities[ref.From]/probabilities[best[0]]))
		}
	}
	definers := map[string][]*Candidate{}
	for _, c := range s.candidates {
		for i := 0; i < len(c.symbols) && roleOf(c.File) == sourceRole; i++ {
			if _, own := splitName(&c.symbols[i]); called[own] > 0 && !slices.Contains(definers[own], c) {
				definers[own] = append(definers[own], c)
			}
		}
	}
	for name, among := range definers {
		for _, c := range among {
			if c != l.Candidate {
				c.Signals[CalledByTopMatch] = max(
					c.Signals[CalledByTopMatch],
					l.weight*called[name]/float32(len(among)),
				)
			}
		}
	}
	return nil
}

func (s *search) setChangesWithTopMatch(topMatches []topMatch) {
	for _, l := range topMatches {
		shared, commits := s.sharedCommits(l.Candidate)
		for file, n := range shared {
			if c := s.owners[file]; c != nil && c != l.Candidate {
				c.Signals[ChangesWithTopMatch] += l.weight * float32(math.Sqrt(float64(n)/float64(commits+3)))
			}
		}
	}
}
